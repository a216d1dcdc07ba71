"""Committing what an entrant left in its workspace.

git never runs with the entrant's `.git`, whose config and hooks could start programs. Its objects and refs are copied
into a repository of ours, and that one is handed back for the next phase.
"""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from m2000.conductor.stored.folder import MAX_EVIDENCE_BYTES
from m2000.conductor.stored.record import Incident
from m2000.conductor.workspace.history import EXCLUDED, MAX_GAME_BYTES, History
from m2000.conductor.workspace.listing import files_left_out, workspace_files
from m2000.system.git import Git, GitError
from m2000.system.scrub import Scrubber
from m2000.system.trees import remove

MAX_REPOSITORY_BYTES = 256 * 2**20
MAX_HISTORY_BYTES = MAX_EVIDENCE_BYTES - MAX_REPOSITORY_BYTES - MAX_GAME_BYTES  # so that one more phase fits the bundle
MAX_REPOSITORY_FILES = 200_000

_FIRST_EXCLUDED = b"/.m2000/\ntarget/\n__pycache__/\n"  # in workspaces that the first release made
_CARRIED = ("HEAD", "packed-refs", "info/exclude", "refs", "logs", "objects")
_NOT_CARRIED = ("objects/info", ".lock", ".promisor")


def commit_work(
    workspace: Path, history: History, phase: int, previous: str, folder: Path, scrubber: Scrubber
) -> tuple[str, list[Incident], list[str]]:
    """The phase's commit, now in `history`, and the files that it lacks.

    `folder` is left holding a repository whose HEAD it is.
    """
    incidents, left_out = list[Incident](), list[str]()

    def start_over(incident: Incident) -> Git:
        incidents.append(incident)
        remove(folder)
        return history.repository(previous, folder, workspace)

    remove(folder)
    if workspace.is_symlink() or not workspace.is_dir() or not os.access(workspace, os.R_OK | os.W_OK | os.X_OK):
        remove(workspace)
        workspace.mkdir(parents=True)
    git = _own_repository(workspace, folder, history) or start_over("repository-broken")
    try:
        if scrubber.has_secrets and scrubber.finds_secret(_all_objects(git)):
            git = start_over("secret-removed")
        files = workspace_files(git, workspace)
        if scrubber.has_secrets and _clean(files, workspace, scrubber):
            incidents.append("secret-removed")
        commit = _commit(git, files, "Work that was left uncommitted", git.text("rev-parse", "HEAD"))
        left_out = files_left_out(git, workspace)
        if history.size() > MAX_HISTORY_BYTES:
            raise GitError("the history is full")
        history.receive(git, phase)
    except GitError:
        history.receive(start_over("workspace-unusable"), phase)
        commit = previous
    if not history.descends(commit, previous):
        incidents.append("history-rewritten")
    return commit, list(dict.fromkeys(incidents)), left_out


def first_commit(files: Path, history: History, folder: Path, parent: str | None) -> tuple[str, list[str]]:
    """Make the commit that a run starts from, and return it with the names of its files."""
    git = history.repository(parent, folder, files) if parent else Git.create(folder, files)
    (folder / "info/exclude").write_bytes(os.fsencode(history.excluded))
    names = workspace_files(git, files, tracked=bool(parent))
    commit = _commit(git, names, "Add project files" if parent else "Start", parent)
    history.receive(git, 0)
    return commit, names


def clean_head(workspace: Path, folder: Path) -> str | None:
    """The HEAD of the repository in `workspace`, if the files are exactly that commit's."""
    with suppress(GitError):
        if git := _own_repository(workspace, folder):
            head = git.text("rev-parse", "HEAD")
            return head if _commit(git, workspace_files(git, workspace), "Changed", head) == head else None
    return None


def _own_repository(workspace: Path, folder: Path, history: History | None = None) -> Git | None:
    """A copy of the entrant's commits and refs, if they are sound."""
    excluded, signature = (history.excluded, history.git.signature) if history else (EXCLUDED, None)
    source, git = workspace / ".git", Git.create(folder, workspace, signature=signature)
    files, size = 0, 0
    for name, length in _plain_files(source):
        files, size = files + 1, size + length
        if files > MAX_REPOSITORY_FILES or size > MAX_REPOSITORY_BYTES:
            return None
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, folder / name)
        except (PermissionError, IsADirectoryError, FileExistsError, NotADirectoryError):
            return None
    if (folder / "info/exclude").is_dir():
        return None
    (exclude := folder / "info/exclude").touch()
    rules, ours = exclude.read_bytes().replace(_FIRST_EXCLUDED, b""), os.fsencode(excluded)
    exclude.write_bytes(rules if ours in rules else rules + b"\n" + ours)
    sound = git.succeeds("fsck", "--strict", "--no-dangling") and git.succeeds("rev-parse", "--verify", "HEAD^{commit}")
    return git if sound else None


def _plain_files(source: Path) -> Iterator[tuple[str, int]]:
    """The name and size of each file that is carried over. Links lead nowhere."""
    waiting = [] if source.is_symlink() or os.path.islink(source / "info") else list(_CARRIED)
    while waiting:
        name = waiting.pop()
        with suppress(OSError):
            status = os.lstat(source / name)
            if name.endswith(_NOT_CARRIED) or name.count("/") > 16:
                continue
            if stat.S_ISDIR(status.st_mode):
                waiting += (f"{name}/{entry}" for entry in os.listdir(source / name))
            elif stat.S_ISREG(status.st_mode):
                yield name, status.st_size


def _all_objects(git: Git) -> bytes:
    names = git("rev-list", "--objects", "--no-object-names", "HEAD")
    return git("cat-file", "--batch", stdin=names, limit=2 * MAX_REPOSITORY_BYTES)


def _clean(files: list[str], workspace: Path, scrubber: Scrubber) -> bool:
    """Take secrets out of the files, and drop a file that has one in its name. Returns whether there was any."""
    found = False
    for name in list(files):
        path = workspace / name
        if scrubber.finds_secret(os.fsencode(name + (os.readlink(path) if path.is_symlink() else ""))):
            files.remove(name)
            found = True
        elif not path.is_symlink() and scrubber.finds_secret(old := path.read_bytes()):
            path.chmod(path.stat().st_mode | stat.S_IWUSR)
            path.write_bytes(scrubber.without_secrets(old))
            found = True
    return found


def _commit(git: Git, files: list[str], message: str, parent: str | None) -> str:
    git("update-index", "--add", "-z", "--stdin", stdin=b"".join(os.fsencode(name) + b"\0" for name in files))
    tree = git.text("write-tree")
    if parent and tree == git.text("rev-parse", "HEAD^{tree}"):
        return parent
    commit = git.text("commit-tree", tree, "-m", message, *(["-p", parent] if parent else []))
    git("update-ref", "HEAD", commit)
    return commit
