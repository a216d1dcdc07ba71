"""Finding tasks. A package names each in the entry points `m2000.tasks`, by the `schemaVersion` of its scenarios.

A task's module is imported only when it is needed.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from m2000.conductor.stored.folder import SCENARIO, RunFolder
from m2000.conductor.stored.result import ConductedResult
from m2000.conductor.task.parts import Task
from m2000.conductor.task.reading import StoredRun, read_run
from m2000.conductor.task.scenario import ConductedScenario, load_built_in
from m2000.documents import kinds
from m2000.documents.base import Document
from m2000.documents.loader import load_as
from m2000.documents.parsing import read_bytes
from m2000.documents.problems import StrPath, bad_input
from m2000.documents.text import a, quoted
from m2000.games.manifest import MANIFEST_NAME
from m2000.system.faults import BenchmarkFault

GROUP = "m2000.tasks"


@cache
def _entry_points() -> dict[str, EntryPoint]:
    """m2000's own come first, and no other package can take their place."""
    found: dict[str, EntryPoint] = {}
    for entry in sorted(entry_points(group=GROUP), key=lambda each: (not each.module.startswith("m2000."), each.name)):
        found.setdefault(entry.name, entry)
    return found


def task_kinds() -> list[str]:
    return list(_entry_points())


def task_for(kind: str) -> Task:
    if not (entry := _entry_points().get(kind)):
        raise bad_input("", f"no installed task has scenarios of the kind {quoted(kind)}", "Install its package")
    try:
        task = entry.load()
    except Exception as error:  # another package's code can fail in any way
        raise BenchmarkFault(f"the task {entry.value} cannot be loaded ({error!r}); mend or uninstall it") from None
    if not isinstance(task, Task):
        raise BenchmarkFault(f"{entry.value} is no Task; mend or uninstall its package")
    return task


def all_tasks() -> Iterator[Task]:
    return map(task_for, task_kinds())


def built_in_files() -> dict[str, Path]:
    """Every task's own scenarios, by their names."""
    return {name: file for task in all_tasks() for name, file in task.built_in.files.items()}


def _task_with_built_in(name: str) -> Task | None:
    if not re.fullmatch(r"[a-z0-9-]+", name):
        return None
    return next((task for task in all_tasks() if name in task.built_in.files), None)


def is_built_in(name: str) -> bool:
    return _task_with_built_in(name) is not None


def read_scenario(content: bytes, file: StrPath) -> ConductedScenario:
    def choose(data: dict[str, Any]) -> type[ConductedScenario]:
        if (kind := str(data.get("schemaVersion"))) in task_kinds():
            return task_for(kind).scenario
        if noun := kinds.noun_of(data):
            raise bad_input(file, f"is {a(noun)}, not a scenario that can be run", "Check the file's name")
        found = f"is {quoted(data['schemaVersion'])}" if "schemaVersion" in data else "is missing"
        raise bad_input(file, found, f"Use one of {', '.join(task_kinds())}, or install that task", "schemaVersion")

    return load_as(content, file, choose)


def find_scenario(name: str, beside: Path = Path()) -> ConductedScenario:
    """A built-in scenario by its name, or the user's file."""
    if task := _task_with_built_in(name):
        return load_built_in(task.built_in.files[name], task.scenario)
    if not (path := beside / name).exists():
        raise bad_input(path, "is no scenario", f"Name a file, or one of {', '.join(built_in_files())}")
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


def task_of_game(game: Path) -> Task:
    """The task whose kind of manifest fits the game's best. The manifest must be valid."""
    tasks = {task.manifest: task for task in reversed(list(all_tasks())) if task.manifest is not Document}
    file = game / MANIFEST_NAME
    return tasks[type(load_as(read_bytes(file), file, lambda data: min(tasks, key=lambda model: model.misfit(data))))]


def load_run(folder: RunFolder) -> StoredRun:
    folder.finished_record()
    return read_run(folder, task_of(folder))


def score_run(folder: StrPath) -> ConductedResult:
    """Score a finished run from its folder alone. Raises `InputError` for bad input."""
    return load_run(RunFolder.at(Path(folder))).result
