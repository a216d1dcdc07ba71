"""Copies of an entrant's context as a phase finds it, from which the phase can begin again."""

import shutil
from contextlib import suppress
from pathlib import Path

from m2000.conductor.entrant.context import Context
from m2000.conductor.workspace.state import RunState
from m2000.system.faults import BenchmarkFault
from m2000.system.files import is_inside
from m2000.system.trees import copy_entries, remove

_USAGE = "usage-*.json"


class Checkpoints:
    """The saved copies.

    They lie beside the run's secrets, so that they outlast the work folder. Each step can be done again.
    """

    def __init__(self, state: RunState) -> None:
        self._folder, self._work = state.path / "checkpoints", state.work

    def has(self, number: int) -> bool:
        return (self._folder / str(number)).exists()

    def save(self, number: int, context: Context, repository: Path | None = None, whole: bool = False) -> None:
        """`repository` takes the place of the workspace's own. A folder that cannot be read is left out.

        So is what cargo built, unless the copy is to be `whole`.
        """
        remove((draft := Context(self._folder / "draft")).folder)
        draft.folder.mkdir(parents=True)
        for folder in (context.workspace, context.home, context.temp):
            is_copied = False
            with suppress(OSError):
                left_out = ["target"] if folder == context.workspace and not whole else []
                is_copied = copy_entries(folder, draft.folder / folder.name, left_out)
            if not is_copied:
                remove(draft.folder / folder.name)
        for file in context.folder.glob(_USAGE):
            shutil.copy(file, draft.folder)
        if repository and draft.workspace.exists():
            _copy(repository, draft.folder / "git")
            replace_repository(draft.workspace, draft.folder / "git")
        remove(self._folder / str(number))
        draft.folder.rename(self._folder / str(number))

    def restore(self, number: int, context: Context) -> None:
        """Put the context back, with the ignored files and the agent's chat if they could be saved."""
        saved = self._folder / str(number)
        for folder in (context.workspace, context.home, context.temp):
            if (saved / folder.name).exists():
                remove(folder)
                _copy(saved / folder.name, folder)
        for file in saved.glob(_USAGE):
            shutil.copy(file, context.folder)

    def keep_only(self, number: int) -> None:
        for saved in self._folder.glob("*"):
            if saved.name != str(number):
                remove(saved)

    def adopt_earlier(self, number: int) -> None:
        """Take over the open phase's checkpoint from the work folder, where the first two releases kept it."""
        saved = Context(self._folder / str(number))
        places = {"checkpoint": saved.workspace, "checkpoint-home": saved.home, "checkpoint-temp": saved.temp}
        for name, place in places.items():
            if (self._work / name).exists():
                if not place.exists():
                    _copy(self._work / name, place)
                remove(self._work / name)


def replace_repository(workspace: Path, repository: Path) -> None:
    for name in ("worktrees", "modules"):  # m2000's git never reads them, but the entrant's needs them
        if is_inside(linked := workspace / ".git" / name, workspace) and linked.is_dir():
            with suppress(OSError):
                linked.rename(repository / name)
    remove(workspace / ".git")
    repository.rename(workspace / ".git")


def _copy(source: Path, target: Path) -> None:
    if not copy_entries(source, target):
        raise BenchmarkFault(f"{target} cannot be written; check the free space")
