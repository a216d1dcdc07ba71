"""The commits that a task's made-up teammates make in the entrant's project."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple


class Person(NamedTuple):
    name: str
    email: str


class Edit(NamedTuple):
    """A change to one file.

    With a `pattern`, `text` replaces the one match that there must be in the files that `path` names as a glob.
    Without one, `text` is a new file at `path`, and None deletes that file.
    """

    path: str
    pattern: str | None
    text: str | None


class TeamCommit(NamedTuple):
    id: str
    author: Person
    subject: str
    edits: Sequence[Edit]


def changed_files(files: Mapping[str, str], edits: Sequence[Edit]) -> dict[str, str | None] | None:
    """The new texts, with None for a deleted file. There are none if an edit cannot apply."""
    changes: dict[str, str | None] = {}
    for edit in edits:
        if edit.pattern is None:
            if edit.text is not None and any(_clash(name, edit.path) for name in files):
                return None
            changes[edit.path] = edit.text
            continue
        texts = {name: changes.get(name, files[name]) or "" for name in files if fnmatchcase(name, edit.path)}
        found = [name for name, text in texts.items() for _ in re.finditer(edit.pattern, text)]
        if len(found) != 1:
            return None
        changes[found[0]] = re.sub(edit.pattern, edit.text or "", texts[found[0]])
    return changes


def apply_edits(files: dict[str, str], edits: Sequence[Edit]) -> bool:
    """Make all the edits, or none. Returns which."""
    changes = changed_files(files, edits)
    for name, text in (changes or {}).items():
        if text is None:
            files.pop(name, None)
        else:
            files[name] = text
    return changes is not None


def _clash(one: str, other: str) -> bool:
    return f"{one}/".startswith(f"{other}/") or other.startswith(f"{one}/")
