"""From a scenario's kind to its task. A task's module is imported only when it is needed."""

from importlib import import_module
from pathlib import Path
from typing import Any, cast

from m2000.conductor.folder import SCENARIO, RunFolder
from m2000.conductor.result import ConductedResult
from m2000.conductor.scenario import ConductedScenario, load_built_in
from m2000.conductor.stored import StoredRun, read_run
from m2000.conductor.task import Task
from m2000.documents.base import Document
from m2000.documents.loader import load, load_as
from m2000.documents.parsing import parse, read_bytes
from m2000.documents.problems import StrPath, bad_input
from m2000.system.manifest import MANIFEST_NAME

TASKS = {"2000m.v2.scenario.v2": "m2000.tasks.checks.task", "2000m.v2.season.v1": "m2000.tasks.season.task"}
"""The module that holds `TASK`, by the `schemaVersion` of its scenarios."""

SCENARIO_NAMES = {
    **dict.fromkeys(("season-green", "season-blue", "season-black"), "2000m.v2.season.v1"),
    **dict.fromkeys(("pilot", "practice", "smoke"), "2000m.v2.scenario.v2"),
}


PROTOCOLS = {"2000m.scenes.v1": "2000m.v2.season.v1"}


def task_for(kind: str) -> Task:
    return cast(Task, import_module(TASKS[kind]).TASK)


def read_scenario(content: bytes, file: StrPath) -> ConductedScenario:
    """A file of no known kind is read as the first, which names what is wrong with it."""

    def choose(data: dict[str, Any]) -> type[ConductedScenario]:
        kind = str(data.get("schemaVersion"))
        return task_for(kind if kind in TASKS else next(iter(TASKS))).scenario

    return load_as(content, file, choose)


def find_scenario(name: str, beside: Path = Path()) -> ConductedScenario:
    """A built-in scenario by its name, or the user's file."""
    if name in SCENARIO_NAMES:
        task = task_for(SCENARIO_NAMES[name])
        return load_built_in(task.built_in.files[name], task.scenario)
    if not (path := beside / name).exists():
        raise bad_input(path, "is no scenario", f"Name a file, or one of {', '.join(SCENARIO_NAMES)}")
    scenario = read_scenario(read_bytes(path), path)
    if task_for(scenario.schema_version).built_in.is_impostor(scenario):
        raise bad_input(path, "is the id of a built-in scenario that differs", "Choose an id of its own", "scenarioId")
    return scenario


def bank_for(task: Task, path: StrPath | None) -> Document | None:
    if path and not task.bank:
        raise bad_input(path, "is an item bank, and this scenario takes none", "Leave it out")
    return task.find_bank(path)


def task_of(folder: RunFolder) -> Task:
    folder.record()
    return task_for(read_scenario(folder.read(SCENARIO), folder.path / SCENARIO).schema_version)


def protocol_of(game: Path) -> str:
    data, _ = parse(read_bytes(game / MANIFEST_NAME), game / MANIFEST_NAME)
    return str(data.get("protocolVersion")) if isinstance(data, dict) else ""


def task_of_game(game: Path) -> Task:
    """By the protocol that the game's manifest names. The manifest must be valid."""
    task = task_for(PROTOCOLS.get(protocol_of(game), next(iter(TASKS))))
    load(game / MANIFEST_NAME, task.manifest)
    return task


def load_run(folder: RunFolder) -> StoredRun:
    folder.finished_record()
    return read_run(folder, task_of(folder))


def score_run(folder: StrPath) -> ConductedResult:
    """Score a finished run from its folder alone. Raises `InputError` for bad input."""
    return load_run(RunFolder.at(Path(folder))).result
