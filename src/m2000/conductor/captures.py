"""Capture packages: of a run's last commit, or of a game's folder."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from m2000.conductor.stored.folder import CAPTURE, SCENARIO, RunFolder
from m2000.conductor.task.parts import Task
from m2000.conductor.workspace.commits import clean_head
from m2000.conductor.workspace.history import History
from m2000.documents.digests import digest
from m2000.documents.loader import load
from m2000.documents.problems import InputError, bad_input
from m2000.games.build import GameFolder, scrubber_for
from m2000.games.errors import BuildError, DriverError
from m2000.games.manifest import MANIFEST_NAME
from m2000.games.source import GameSource
from m2000.system.locks import judging_lock
from m2000.system.places import scratch_folder
from m2000.system.trees import copy_entries, scratch
from m2000.visual.plan import CAPTURE_NAME, Capture, CapturePlan
from m2000.visual.playthrough import Play

NO_CAPTURE = f"{CAPTURE}/failure.txt"


class CaptureError(Exception):
    """The game could not be captured. That is its own result, not a fault of the benchmark."""


def _capture(
    source: GameSource, build: Callable[[GameFolder], Play], plan: CapturePlan, commit: str | None, twice: bool
) -> dict[str, bytes]:
    with judging_lock(shared=True), source.checkout() as game:
        try:
            play = build(game)
            from m2000.games.capture import capture

            files = capture(game, play, plan, commit)
            if twice and capture(game, play, plan, commit) != files:
                raise CaptureError("the capture does not regenerate: a second one gave other bytes")
        except (BuildError, DriverError) as error:
            raise CaptureError(scrubber_for(game).log(str(error).encode(errors="replace"))) from None
    return files


def capture_folder(game: Path, task: Task, plan: CapturePlan, sandboxed: bool) -> dict[str, bytes]:
    def export(target: Path) -> None:
        starts_built = "target/" in load(game / MANIFEST_NAME, task.manifest).to_json()
        if not copy_entries(game, target, but=[".git"] if starts_built else [".git", "target"]):
            raise bad_input(game, "could not be copied", "Check its permissions and the free space")

    with scratch(scratch_folder()) as place:
        commit, source = clean_head(game.resolve(), place / "game.git"), GameSource(export, sandboxed, place)
        return _capture(source, partial(task.presenter.player, None), plan, commit, twice=False)


def capture_run(folder: RunFolder, task: Task, plan: CapturePlan, sandboxed: bool, twice: bool = False) -> None:
    """Put a package of the last commit, or the reason why there is none, into the run folder. It is done once."""
    if any(folder.digest_of(name) for name in (f"{CAPTURE}/{CAPTURE_NAME}", NO_CAPTURE)):
        return
    commit = folder.finished_record().phases[-1].seal.commit
    build = partial(task.presenter.player, folder.load(SCENARIO, task.scenario))
    with scratch(scratch_folder()) as place:
        history = History.create(place / "history.git", folder.bundle())
        source = GameSource(partial(history.export, commit), sandboxed, place, [folder.path.resolve(), *task.hidden])
        try:
            files = _capture(source, build, plan, commit, twice)
        except (CaptureError, BuildError) as error:
            folder.add_views({NO_CAPTURE: str(error).encode()})
        else:
            folder.add_views({f"{CAPTURE}/{name}": content for name, content in files.items()})


def package_of(folder: RunFolder) -> Capture | str:
    """A run's intact package, or why it has none."""
    try:
        if folder.digest_of(NO_CAPTURE):
            return folder.read(NO_CAPTURE).decode(errors="replace").partition("\n")[0].rstrip(":")
        if not folder.digest_of(f"{CAPTURE}/{CAPTURE_NAME}"):
            return "the game was not captured"
        package = folder.load(f"{CAPTURE}/{CAPTURE_NAME}", Capture)
        changed = (name for name, known in package.files.items() if folder.digest_of(f"{CAPTURE}/{name}") != known)
        return next((f"{name} is missing or was changed" for name in changed), package)
    except InputError as error:
        return f"its package is damaged: {error.problems[0].message}"


def differing(stored: RunFolder, package: Capture, fresh: Mapping[str, bytes]) -> Iterator[str]:
    """The files of a package that a new capture does not give again. Another commit of the same game may give them."""
    again = Capture.model_validate_json(fresh[CAPTURE_NAME])
    for name in sorted({*package.files, *again.files}):
        if not package.files.get(name) == stored.digest_of(name) == digest(fresh.get(name, b"")):
            yield name
    if (package.diagnostics, package.label) != (again.diagnostics, again.label):
        yield CAPTURE_NAME
