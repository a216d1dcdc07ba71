"""Every kind of document, by the name that `m2000 schema` takes, and validating a file of any kind."""

import os
from itertools import chain
from pathlib import Path
from typing import Any

from m2000.agents.recipe import Recipe, find_recipe
from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.formats.described import DescribedCampaign
from m2000.campaigns.formats.lock import Lock, Receipt
from m2000.campaigns.formats.report import CampaignReport
from m2000.campaigns.formats.review import LabelMap, Review
from m2000.conductor.answers import AnswerForm, AnswerProblems, answer_object
from m2000.conductor.folder import ANSWER_NAME
from m2000.conductor.record import CheckedRecord, StoredKey, Views
from m2000.conductor.task import PHASE_FILE, SHOWN
from m2000.conductor.verification import Verification
from m2000.declared.record import RunRecord
from m2000.declared.scenario import Scenario
from m2000.documents.base import Document
from m2000.documents.loader import load_as
from m2000.documents.nouns import BY_VERSION, noun_of
from m2000.documents.parsing import read_bytes
from m2000.documents.problems import InputError, Problem, StrPath, bad_input
from m2000.documents.result import Result
from m2000.documents.text import quoted
from m2000.documents.usage import Usage, read_usage
from m2000.results.index import ResultsIndex
from m2000.tasks.checks.answer import ANSWER_FORM, Answer, read_answer
from m2000.tasks.checks.bank import Bank
from m2000.tasks.checks.phase_file import PhaseFile
from m2000.tasks.checks.protocol.manifest import Manifest
from m2000.tasks.checks.result import CheckedResult
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.tasks.checks.verdicts import VerdictFile
from m2000.tasks.season.answer import SEASON_ANSWER_FORM, ReleaseFile, SeasonAnswer, read_season_answer
from m2000.tasks.season.driver import SceneManifest
from m2000.tasks.season.key import SeasonVerdicts
from m2000.tasks.season.result import SeasonResult
from m2000.tasks.season.scenario import SeasonScenario
from m2000.visual.plan import Capture

KINDS: dict[str, type[Document]] = {
    "scenario": Scenario,
    "run-record": RunRecord,
    "manifest": Manifest,
    "verdicts": VerdictFile,
    "result": Result,
    "results": ResultsIndex,
    "checked-scenario": CheckedScenario,
    "bank": Bank,
    "phase": PhaseFile,
    "answer": Answer,
    "checked-record": CheckedRecord,
    "key": StoredKey,
    "checked-result": CheckedResult,
    "season": SeasonScenario,
    "season-manifest": SceneManifest,
    "release": ReleaseFile,
    "season-answer": SeasonAnswer,
    "season-verdicts": SeasonVerdicts,
    "season-result": SeasonResult,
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


_BY_NOUN = {model.noun: model for model in KINDS.values()}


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
        if model := _BY_NOUN.get(noun_of(data) or ""):
            return model
        found = f"is {quoted(data['schemaVersion'])}" if "schemaVersion" in data else "is missing"
        raise bad_input(path, found, f"Use one of {', '.join(BY_VERSION)}", "schemaVersion")

    return load_as(content, path, choose)


def _entrants_document(content: bytes, file: str) -> tuple[Document, list[Problem]] | None:
    """An answer or a usage report, with its problems. An answer beside its packet is held to what the phase asks."""
    found: tuple[Document, AnswerProblems]
    packets = [Path(file).parent / name for name in (PHASE_FILE, SHOWN)]
    if Path(file).name == ANSWER_NAME and (shown := next(filter(Path.is_file, packets), None)):
        if isinstance(phase := load_any(shown), PhaseFile):
            found = read_answer(content, phase, file)
        else:
            found = read_season_answer(read_bytes(shown), content, file)
        return found[0], list(chain(*found[1]))
    try:
        data, _ = answer_object(content, file, ())
    except InputError:
        return None
    if (noun := noun_of(data)) == Usage.noun:
        return read_usage(content, file)
    if noun not in (Answer.noun, SeasonAnswer.noun):
        return None
    # The two tasks' answers share most of their parts, so the form that fits better is taken.
    forms: list[AnswerForm[Any]] = [ANSWER_FORM, SEASON_ANSWER_FORM] if noun == Answer.noun else [SEASON_ANSWER_FORM]
    readings = (form.read_alone(content, file) for form in forms)
    return min(((answer, list(chain(*problems))) for answer, problems in readings), key=lambda each: len(each[1]))


def validate(path: StrPath) -> str:
    """The kind of the document at `path`, as `m2000 schema` names it. Raises `InputError` if invalid."""
    document = load_any(path)
    return next(kind for kind, model in KINDS.items() if type(document) is model)
