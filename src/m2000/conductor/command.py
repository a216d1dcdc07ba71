"""An entrant's command line, as the operator typed it. The shell will run it from another folder."""

import os
import re
import shlex
import subprocess
from itertools import takewhile
from pathlib import Path

from m2000.documents.problems import bad_input
from m2000.documents.text import quoted
from m2000.system.places import plain_environment

_ABSOLUTE_PATH = re.compile(r"""'(/[^']+)'|"(/[^"]+)"|(?<![^\s=:<>])(/(?:\\.|[^\s'":;|&<>()])+)""")
_WORD = re.compile(r"""(?:[^\s'"\\;|&<>()]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+""")
_INTERPRETER = re.compile(r"(ba|da|z)?sh|python[\d.]*|node|ruby|perl")


def paths_in(text: str) -> list[Path]:
    """The files and folders that a command names by absolute path."""
    named = ("".join(groups).replace("\\", "") for groups in _ABSOLUTE_PATH.findall(text))
    return [Path(path) for path in named if os.path.exists(path) and not path.startswith("/dev/")]


def _plain(word: str) -> str | None:
    """What the shell makes of a word, if that depends on nothing else."""
    return None if re.search(r"[$`*?~]", re.sub(r"'[^']*'|\\.", "", word)) else shlex.split(word)[0]


def anchored(command: str, starting_files: Path | None = None) -> str:
    """A file that is named as ./NAME, or by this folder's path, gets its full path, quoted for the shell."""

    def full_path(name: str, word: str) -> str:
        in_workspace = starting_files and os.path.isfile(starting_files / name) and not os.path.isabs(name)
        return shlex.quote(os.path.abspath(name)) if os.path.isfile(name) and not in_workspace else word

    def relative(word: re.Match[str]) -> str:
        name = _plain(word[0]) or ""
        return full_path(name, word[0]) if name.startswith(("./", "../")) else word[0]

    bare = rf"""(?<!\S)(?:\.\.?|{re.escape(os.getcwd())})/[\w./+-]+(?!\S)"""
    return _WORD.sub(relative, re.sub(bare, lambda word: full_path(word[0], word[0]), command))


def require_program(command: str, starting_files: Path | None, field: str) -> None:
    """A typing error must not use up a run. The first program is checked, and the script of an interpreter."""
    parsed = subprocess.run(["/bin/sh", "-n", "-c", command], capture_output=True, text=True, errors="replace")
    if parsed.returncode:
        raise bad_input("", f"is no shell command ({parsed.stderr.strip()})", "Check its quotes", field)
    first = re.match(rf"(?:[ \t]*{_WORD.pattern})*+(?![ \t]*\()", command.lstrip())
    words = [word for word in _WORD.findall(first[0] if first else "") if not re.match(r"\w+=", word)]
    if not (names := list(takewhile(bool, (_plain(word) or "" for word in words)))) or names[0][0] == "#":
        return
    files = [names[0]] if "/" in names[0] else []
    lookup = ["/bin/sh", "-c", 'command -v "$1"', "sh", names[0]]
    if not files and subprocess.run(lookup, env=plain_environment(), capture_output=True).returncode:
        remedy = "Install it, or give its full path, in quotes if that has a space"
        raise bad_input("", f"starts {quoted(names[0], 200)}, which does not exist", remedy, field)
    if _INTERPRETER.fullmatch(os.path.basename(names[0])):
        rest = [name for name in names[1:] if name not in ("-u", "-B", "-S", "-x")]
        files += [name for name in rest[:1] if not name.startswith("-") and not name.isdigit()]
    for name in files:
        if not os.path.exists(name if os.path.isabs(name) else (starting_files or Path(os.devnull)) / name):
            full_path = shlex.quote(os.path.abspath(name))
            remedy = f"It runs in its own workspace. For this folder's {name}, write {full_path}"
            remedy = remedy if os.path.isfile(name) else "Check the path, and put it in quotes if it has a space"
            raise bad_input("", f"starts {quoted(name, 200)}, which does not exist", remedy, field)
