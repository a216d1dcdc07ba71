"""Capture packages: of a run's last commit, or of a game's folder."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from m2000.contracts.capture import CAPTURE_NAME, Capture, CapturePlan
from m2000.contracts.checked.scenario import CheckedScenario
from m2000.contracts.problems import InputError, bad_input
from m2000.driver.errors import BuildError, DriverError
from m2000.runs.folder import CAPTURE, SCENARIO, RunFolder
from m2000.runs.history import History
from m2000.runs.intake import clean_head
from m2000.runs.workshop import ANY_GAME, Export, Workshop, machine, manifest_at, scrubber_for
from m2000.system.digests import digest
from m2000.system.places import state_folder
from m2000.system.trees import copy_entries, scratch

NO_CAPTURE = f"{CAPTURE}/failure.txt"


class CaptureError(Exception):
    """The game could not be captured. That is its own result, not a fault of the benchmark."""


def _film(workshop: Workshop, export: Export, plan: CapturePlan, commit: str | None, twice: bool) -> dict[str, bytes]:
    with machine(shared=True), workshop.checkout(export) as site:
        try:
            launch = workshop.build(site, manifest_at(site))
            from m2000.visual.capture import capture

            files = capture(site, launch, plan, commit)
            if twice and capture(site, launch, plan, commit) != files:
                raise CaptureError("the capture does not regenerate: a second one gave other bytes")
        except (BuildError, DriverError) as error:
            raise CaptureError(scrubber_for(site).log(str(error).encode(errors="replace"))) from None
    return files


def film_folder(game: Path, plan: CapturePlan, sandboxed: bool) -> dict[str, bytes]:
    def export(target: Path) -> None:
        if not copy_entries(game, target, but=("target", ".git")):
            raise bad_input(game, "could not be copied", "Check its permissions and the free space")

    with scratch(state_folder() / "scratch") as place:
        commit = clean_head(game.resolve(), place / "game.git")
        return _film(Workshop(ANY_GAME, sandboxed, place), export, plan, commit, twice=False)


def film_run(folder: RunFolder, plan: CapturePlan, sandboxed: bool, twice: bool = False) -> None:
    """Put a package of the last commit, or the reason why there is none, into the run folder. It is done once."""
    if any(folder.digest_of(name) for name in (f"{CAPTURE}/{CAPTURE_NAME}", NO_CAPTURE)):
        return
    commit = folder.finished_record().phases[-1].seal.commit
    with scratch(state_folder() / "scratch") as place:
        history = History.create(place / "history.git", folder.bundle())
        workshop = Workshop(folder.load(SCENARIO, CheckedScenario).task, sandboxed, place, [folder.path.resolve()])
        try:
            files = _film(workshop, partial(history.export, commit), plan, commit, twice)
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
