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

_OUTPUT_OPTION = r"--(?:logs?|log-?file|log-?path|out|output|output-file)[= ] *"
_WRITES_TO = re.compile(rf"(?:>[>|]?[ \t]*|\btee(?: +-\S+)* +|{_OUTPUT_OPTION})({_WORD.pattern})")
_OWN_SCRIPT = r"(?:m2000|[\w./-]*python[\d.]* -m m2000) script [\w-]+"
_OWN_SCRIPTS = re.compile(rf"{_OWN_SCRIPT}|if \[ -[efd] [\w./-]+ \]; then {_OWN_SCRIPT}; else {_OWN_SCRIPT}; fi")


def paths_in(text: str) -> list[Path]:
    """The files and folders that a command names by absolute path."""
    found = []
    for groups in _ABSOLUTE_PATH.findall(text):
        if os.path.exists(path := "".join(groups).replace("\\", "")):
            found.append(Path(path))
        elif not groups[2] and len(words := path.split()) > 1:  # a command in quotes
            found += (Path(word) for word in words if os.path.isabs(word) and os.path.exists(word))
    return [path for path in found if not str(path).startswith("/dev/")]


def written_paths(command: str) -> list[Path]:
    """The files that a command writes to by absolute path, such as its log. They are found from its text alone."""
    named = [_plain(word) or "" for word in _WRITES_TO.findall(command)]
    named += (name for groups in _ABSOLUTE_PATH.findall(command) if (name := "".join(groups)).endswith(".log"))
    files = (name for name in named if os.path.isabs(name) and not re.search(r"^/(dev|proc)/|[$`*]", name))
    return [Path(name) for name in dict.fromkeys(files)]


def outputs_in(command: str) -> list[Path]:
    """The files of the operator's that a command writes to, or that it can create."""
    return [path for path in written_paths(command) if os.path.isfile(path) or _can_be_made(path)]


def _can_be_made(path: Path) -> bool:
    """A new file in /tmp, unless it is a log, is the command's own affair: its sandbox has a /tmp."""
    is_scratch = path.parent == Path("/tmp") and path.suffix != ".log"
    return not os.path.lexists(path) and os.path.isdir(path.parent) and not is_scratch


def require_writable_outputs(command: str, field: str) -> None:
    """Refuse a command whose outputs cannot be written. A sandbox must know them beforehand."""
    for word in _WRITES_TO.findall(command):
        if re.match(r"""["']?/(?!dev/|proc/|tmp/[^/]*$)""", word) and _plain(word) is None:
            remedy = "Name one file, or write into $M2000_ARTIFACTS, which is kept with each phase"
            raise bad_input("", f"writes to {quoted(word, 200)}, which lies outside its sandbox", remedy, field)


def is_own_script(command: str) -> bool:
    """Whether it starts nothing but m2000's scripts, as the README's rehearsal does."""
    return bool(_OWN_SCRIPTS.fullmatch(command.strip()))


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
