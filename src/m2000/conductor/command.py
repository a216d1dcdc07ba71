"""An entrant's command line, as the operator typed it. The shell will run it from another folder."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from m2000.documents.problems import bad_input
from m2000.documents.text import quoted
from m2000.system.places import plain_environment

_ABSOLUTE_PATH = re.compile(r"""'(/[^']+)'|"(/[^"]+)"|(?<![^\s=:<>])(/(?:\\.|[^\s'":;|&<>()])+)""")
_PROGRAM = re.compile(r"""\s*(?:(?:sh|bash|python[\d.]*|node) +(?=['"]?/))?('[^']+'|"[^"$`\\]+"|[\w/.+-]+)(?=\s|;|$)""")


def paths_in(text: str) -> list[Path]:
    """The files and folders that a command names by absolute path."""
    named = ("".join(groups).replace("\\", "") for groups in _ABSOLUTE_PATH.findall(text))
    return [Path(path) for path in named if os.path.exists(path) and not path.startswith("/dev/")]


def anchored(command: str, starting_files: Path | None = None) -> str:
    """A file that is named as ./NAME, or by this folder's path, gets its full path, quoted for the shell."""

    def full_path(word: re.Match[str]) -> str:
        in_workspace = starting_files and os.path.isfile(starting_files / word[0]) and not os.path.isabs(word[0])
        return shlex.quote(os.path.abspath(word[0])) if os.path.isfile(word[0]) and not in_workspace else word[0]

    return re.sub(rf"""(?<!\S)(?:\.\.?|{re.escape(os.getcwd())})/[\w./+-]+(?!\S)""", full_path, command)


def require_program(command: str, starting_files: Path | None, field: str) -> None:
    """A typing error must not use up a run. Only a plain first word, or an interpreter's script, can be checked."""
    if not (found := _PROGRAM.match(command)):
        return
    [name] = shlex.split(found[1])
    if "/" in name:
        exists = os.path.exists(name if os.path.isabs(name) else (starting_files or Path(os.devnull)) / name)
    else:
        lookup = ["/bin/sh", "-c", 'command -v "$1"', "sh", name]
        exists = subprocess.run(lookup, env=plain_environment(), capture_output=True).returncode == 0
    if not exists:
        remedy = "Install it, or give its full path, in quotes if that has a space"
        raise bad_input("", f"starts {quoted(name, 200)}, which does not exist", remedy, field)
