"""The benchmark's own copy of a game's history. The entrant never touches it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from m2000.conductor.entrant.context import PACKET_FOLDER
from m2000.conductor.stored.folder import MAX_EVIDENCE_BYTES
from m2000.documents.problems import bad_input
from m2000.system.git import Git, GitError
from m2000.system.trees import remove

MAX_FILES = 20_000
MAX_GAME_BYTES = 64 * 2**20

_BUILT = ("debug/", "release/", "tmp/", "CACHEDIR.TAG", ".rustc_info.json")
BUILT_FILES = "/target/\n__pycache__/\n" + "".join(f"**/target/{name}\n" for name in _BUILT)
EXCLUDED = f"/{PACKET_FOLDER}/\n{BUILT_FILES}"


@dataclass(frozen=True)
class History:
    git: Git
    excluded: str = EXCLUDED
    """The rules for what a workspace leaves out of its commits."""

    @classmethod
    def create(cls, folder: Path, bundle: Path | None = None, sha256: bool = False) -> "History":
        git = Git.create(folder, sha256=sha256)
        if bundle:
            try:
                git("bundle", "verify", "--quiet", bundle.absolute())  # or `fetch` might take it for a repository
                git.fetch(bundle.absolute(), "+refs/*:refs/*")
                git("fsck", "--strict", "--no-dangling")
            except GitError as error:
                raise bad_input(bundle, f"is no sound git bundle ({error})", "Copy it again") from None
        return cls(git)

    def receive(self, source: Git, phase: int) -> None:
        """A tag keeps each phase's commit, whatever later phases do to the branch."""
        self.git.fetch(source.folder, "+HEAD:refs/heads/main", f"+HEAD:refs/tags/phase-{phase:02}")

    def bundle(self) -> bytes:
        return self.git("bundle", "create", "--quiet", "-", "HEAD", "main", "--tags", limit=MAX_EVIDENCE_BYTES)

    def pack(self, revisions: str) -> bytes:
        """The objects of the `revisions`, which are lines that `git rev-list` takes."""
        return self.git(
            "pack-objects", "--revs", "--stdout", "--quiet", stdin=revisions.encode(), limit=MAX_EVIDENCE_BYTES
        )

    def holds(self, commit: str, text: str) -> bool:
        """Whether a file, a file's name or a message has the text, in `commit` or in one of its ancestors."""
        names = self.git("rev-list", "--objects", "--no-object-names", commit)
        return text.encode() in self.git("cat-file", "--batch", stdin=names, limit=MAX_EVIDENCE_BYTES)

    def size(self) -> int:
        return sum(path.stat().st_size for path in (self.git.folder / "objects").glob("*/*"))

    def tree_of(self, commit: str) -> str:
        return self.git.text("rev-parse", "--verify", f"{commit}^{{tree}}")

    def find(self, abbreviation: str) -> str | None:
        """The commit whose id starts so."""
        if not re.fullmatch("[0-9a-f]{6,64}", name := abbreviation.strip().lower()):
            return None
        try:
            return self.git.text("rev-parse", "--verify", f"{name}^{{commit}}")
        except GitError:
            return None

    def descends(self, commit: str, ancestor: str) -> bool:
        return self.git.succeeds("merge-base", "--is-ancestor", ancestor, commit)

    def repository(self, commit: str, folder: Path, work_tree: Path) -> Git:
        """A new repository with `commit` and its ancestors, and nothing else."""
        git = Git.create(folder, work_tree, signature=self.git.signature)
        (folder / "info/exclude").write_bytes(os.fsencode(self.excluded))
        git.fetch(self.git.folder, f"{commit}:refs/heads/main")
        remove(folder / "logs")  # they would name the benchmark's own copy
        git("read-tree", "HEAD")
        return git

    def clone(self, commit: str, workspace: Path) -> None:
        self.repository(commit, workspace / ".git", workspace)("checkout-index", "--all", "--index")

    def export(self, commit: str, target: Path) -> None:
        """The files of `commit`, without a repository."""
        listing = self.git("ls-tree", "-r", "-z", "--long", commit, limit=MAX_FILES * 1000).split(b"\0")[:-1]
        sizes = [int(size) for line in listing if (size := line.split()[3]).isdigit()]
        if len(sizes) > MAX_FILES or sum(sizes) > MAX_GAME_BYTES:
            raise GitError(f"the commit has over {MAX_FILES:,} files or {MAX_GAME_BYTES // 2**20} MiB")
        target.mkdir(parents=True)
        git = Git(self.git.folder, target)
        git("read-tree", commit)
        git("checkout-index", "--all")
