"""Every kind of document, by the name that `m2000 schema` takes, and validating a file of any kind."""

import os
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from m2000.agents.recipe import Recipe, find_recipe
from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.formats.described import DescribedCampaign
from m2000.campaigns.formats.lock import Lock, Receipt
from m2000.campaigns.formats.report import CampaignReport
from m2000.campaigns.formats.review import LabelMap, Review
from m2000.conductor.stored.folder import ANSWER_NAME
from m2000.conductor.stored.record import CheckedRecord, StoredKey, Views
from m2000.conductor.stored.result import ConductedResult
from m2000.conductor.stored.verification import Verification
from m2000.conductor.task.answers import answer_object
from m2000.conductor.task.parts import PHASE_FILE, SHOWN, Reply
from m2000.conductor.task.registry import all_tasks, task_for, task_kinds
from m2000.declared.record import RunRecord
from m2000.declared.scenario import Scenario
from m2000.documents.base import Document
from m2000.documents.loader import load_as
from m2000.documents.parsing import read_bytes
from m2000.documents.problems import InputError, Problem, StrPath, bad_input
from m2000.documents.scores.result import Result
from m2000.documents.scores.usage import Usage, read_usage
from m2000.documents.text import quoted
from m2000.results.index import ResultsIndex
from m2000.visual.plan import Capture

_SHARED: dict[str, type[Document]] = {
    "scenario": Scenario,
    "run-record": RunRecord,
    "result": Result,
    "results": ResultsIndex,
    "checked-record": CheckedRecord,
    "key": StoredKey,
    "task-result": ConductedResult,
    "verification": Verification,
    "described-campaign": DescribedCampaign,
    "campaign": Campaign,
    "campaign-lock": Lock,
    "receipt": Receipt,
    "campaign-report": CampaignReport,
    "capture": Capture,
    "review": Review,
    "label-map": LabelMap,
    "views": Views,
    "agent": Recipe,
    "usage": Usage,
}


@cache
def document_kinds() -> dict[str, type[Document]]:
    """A task that gives its scenario or its result no name has them under that of its entry point."""
    found = dict(_SHARED)
    for kind in task_kinds():
        task = task_for(kind)
        found = {**found, **task.documents, **found}
        for name, model in ((kind, task.scenario), (f"{kind}-result", task.result)):
            if model not in found.values():
                found[name] = model
    return found


def _likeliest_models(data: dict[str, Any]) -> list[type[Document]]:
    """The kinds of document that the data fits best."""
    if (kind := str(data.get("schemaVersion"))) in task_kinds():
        return [task_for(kind).scenario]
    misfits = {model: model.misfit(data) for model in document_kinds().values() if model.may_be(data)}
    return [model for model, misfit in misfits.items() if misfit == min(misfits.values())]


def noun_of(data: dict[str, Any]) -> str | None:
    return next((model.noun for model in _likeliest_models(data)), None)


def load_any(path: StrPath) -> Document:
    """What an entrant writes is read as a run reads it."""
    file = os.fspath(path)
    if file.lower().endswith(".toml"):
        return find_recipe(file)
    if entrants_own := _entrants_document(content := read_bytes(path), file):
        document, problems = entrants_own
        if problems:
            raise InputError(problems)
        return document

    def choose(data: dict[str, Any]) -> type[Document]:
        if models := _likeliest_models(data):
            return models[0]
        versions = (value for model in document_kinds().values() for value in model.fixed_values("schema_version"))
        found = f"is {quoted(data['schemaVersion'])}" if "schemaVersion" in data else "is missing"
        raise bad_input(path, found, f"Use one of {', '.join(dict.fromkeys(map(str, versions)))}", "schemaVersion")

    return load_as(content, path, choose)


def _entrants_document(content: bytes, file: str) -> tuple[Document, list[Problem]] | None:
    """An answer or a usage report, with its problems. An answer beside its packet is held to what the phase asks."""
    packets = [Path(file).parent / name for name in (PHASE_FILE, SHOWN)]
    if Path(file).name == ANSWER_NAME and (shown := next(filter(Path.is_file, packets), None)):
        phase_file = type(load_any(shown))
        for task in all_tasks():
            if task.phase_file is phase_file and task.answer_form:
                reply = Reply(read_bytes(shown), content, task.versions.scoring)
                return task.answer_form.model(), list(chain(*task.grader.answer_problems(reply, file)))
    try:
        models = _likeliest_models(answer_object(content, file, ())[0])
    except InputError:
        return None
    if Usage in models:
        return read_usage(content, file)
    # The tasks' answers share most of their parts, so the form that finds the fewest problems is taken.
    forms = [task.answer_form for task in all_tasks() if task.answer_form and task.answer_form.model in models]
    readings = [(answer, list(chain(*problems))) for answer, problems in (f.read_alone(content, file) for f in forms)]
    return min(readings, key=lambda reading: len(reading[1]), default=None)


def validate(path: StrPath) -> str:
    """The kind of the document at `path`, as `m2000 schema` names it. Raises `InputError` if invalid."""
    document = load_any(path)
    return next(kind for kind, model in document_kinds().items() if type(document) is model)
