"""Which of the operator's files reach the entrant without being committed or published."""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

from m2000.system.folders import Entries, entries_in, lies_under, with_parents
from m2000.system.git import Git
from m2000.system.logins import is_key_file, is_settings_file, secrets_in_settings, small_text
from m2000.system.places import scratch_folder
from m2000.system.scrub import Scrubber
from m2000.system.trees import scratch


def private_names(folder: Path, secrets: Mapping[str, str]) -> list[str]:
    """The files and folders that the operator's git ignores, what cargo built, and the files that hold a secret."""
    entries, scrubber = entries_in(folder), Scrubber({}, secrets)
    names = _ignored(folder, entries)
    if any(name.startswith("target/") for name in entries):
        names.add("target")
    for name, entry in entries.items():
        if not entry.is_file or lies_under(name, names):
            continue
        has_known_secret = scrubber.has_secrets and scrubber.finds_secret(entry.path.read_bytes())
        has_other_secret = is_settings_file(name) and secrets_in_settings(small_text(entry.path))
        if is_key_file(name) or has_known_secret or has_other_secret:
            names.add(name)
    return sorted(name for name in names if not lies_under(os.path.dirname(name), names))


def exclude_rules(names: Iterable[str]) -> str:
    """The rules by which git leaves these files out of every commit."""
    return "".join("/" + re.sub(r"([\\*?\[ ])", r"\\\1", name).replace("\n", "?") + "\n" for name in names)


def _ignored(folder: Path, entries: Entries) -> set[str]:
    """What the repository around the folder ignores.

    Without one, or if that ignores all of it, by the folder's own rules.
    """
    candidates = with_parents(entries)
    if _operators_git(folder, "check-ignore", "--quiet", "--no-index", ".").returncode == 1:
        tracked = with_parents(_names(_operators_git(folder, "ls-files", "-z")))
        return _matching(folder, candidates - tracked)
    with scratch(scratch_folder()) as place:
        return _matching(folder, candidates, f"--git-dir={Git.create(place / 'git').folder}", "--work-tree=.")


def _matching(folder: Path, names: set[str], *options: str) -> set[str]:
    asked = b"".join(os.fsencode(f"./{name}\0") for name in names)
    done = _operators_git(folder, *options, "check-ignore", "--no-index", "--stdin", "-z", stdin=asked)
    return {name.removeprefix("./") for name in _names(done)}


def _operators_git(folder: Path, *arguments: str, stdin: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
    """Run git with the operator's own configuration, which names their ignore file. It starts no other program."""
    env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    return subprocess.run(command, cwd=folder, env=env, input=stdin, capture_output=True)


def _names(done: "subprocess.CompletedProcess[bytes]") -> set[str]:
    return {os.fsdecode(name) for name in done.stdout.split(b"\0") if name}
