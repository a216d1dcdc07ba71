"""Making teammates' commits in the benchmark's own copy of a history."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from m2000.conductor.stored.record import Start
from m2000.conductor.task.team import TeamCommit, changed_files
from m2000.system.git import Git, GitError

MAX_EDITED_BYTES = 2**20


class Tree(Mapping[str, str]):
    """The files of a commit. A text is read when it is asked for, and that of a link or a large file is empty."""

    def __init__(self, git: Git, commit: str | None) -> None:
        listing = git("ls-tree", "-r", "-z", "--long", commit) if commit else b""
        entries = (os.fsdecode(line).partition("\t") for line in listing.split(b"\0")[:-1])
        self._git, self._entries = git, {name: facts.split() for facts, _, name in entries}

    def __getitem__(self, name: str) -> str:
        mode, _, blob, size = self._entries[name]
        is_editable = mode.startswith("100") and int(size) <= MAX_EDITED_BYTES
        return os.fsdecode(self._git("cat-file", "blob", blob)) if is_editable else ""

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def mode_of(self, name: str) -> str:
        return self._entries[name][0] if name in self._entries else "100644"

    @property
    def size(self) -> int:
        return sum(int(size) for *_, size in self._entries.values() if size.isdigit())


def add_commits(git: Git, parent: str | None, commits: Sequence[TeamCommit], seconds_apart: int = 0) -> Start:
    """Put those commits that apply on top of `parent`. The last is dated now."""
    unapplied, now = [], int(time.time())
    for number, commit in enumerate(commits, start=1):
        date = now - seconds_apart * (len(commits) - number)
        try:
            parent = _add(replace(git, signature=(*commit.author, date)), parent, commit)
        except GitError:
            unapplied.append(commit.id)
    assert parent
    return Start(commit=parent, unapplied=unapplied)


def _add(git: Git, parent: str | None, commit: TeamCommit) -> str | None:
    tree = Tree(git, parent)
    if (changes := changed_files(tree, commit.edits)) is None:
        raise GitError("an edit does not apply")
    entries = []
    for name, text in changes.items():
        if text is None and name in tree:
            entries.append(f"0 {'0' * 40}\t{name}\0")
        elif text is not None and tree.get(name) != text:
            blob = git("hash-object", "-w", "--stdin", stdin=os.fsencode(text)).decode().strip()
            entries.append(f"{tree.mode_of(name)} {blob}\t{name}\0")
    if not entries:
        return parent
    git("read-tree", parent or "--empty")
    git("update-index", "-z", "--index-info", stdin=os.fsencode("".join(entries)))
    return git.text("commit-tree", git.text("write-tree"), "-m", commit.subject, *(["-p", parent] if parent else []))
