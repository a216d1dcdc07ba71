"""Loading declared records and their evidence, and handing them to the scorer."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from m2000.declared.components import Gathered, score_declared
from m2000.declared.fields import VERDICT_FIELD, Fields, Place, sort_fields
from m2000.declared.record import RunRecord
from m2000.declared.references import Surroundings
from m2000.declared.scenario import Scenario
from m2000.documents.loader import load, load_bytes
from m2000.documents.parsing import read_bytes
from m2000.documents.problems import Fault, InputError, Problem, RefusedError, StrPath, field_path
from m2000.documents.scores.result import Result
from m2000.documents.scores.scorecard import Scorecard, scenario_findings
from m2000.documents.text import quoted
from m2000.tasks.checks.verdicts import VerdictFile


class DeclaredScorer:
    """Scores any number of records against one scenario."""

    def __init__(self, scenario_path: StrPath) -> None:
        self.scenario = load(scenario_path, Scenario)
        self._findings = tuple(scenario_findings(self.scenario))

    def score(self, record_path: StrPath) -> Scorecard:
        record = load(record_path, RunRecord, self._other_scenario)
        return score_declared(self.scenario, record, gather(record, os.fspath(record_path)), self._findings)

    def attempt(self, record_path: StrPath) -> Result | InputError:
        try:
            return self.score(record_path).result()
        except InputError as error:
            return error

    def _other_scenario(self, data: dict[str, Any]) -> Iterator[Fault]:
        expected = {
            "scenarioId": self.scenario.scenario_id,
            "scenarioVersion": self.scenario.scenario_version,
        }
        for key, value in expected.items():
            if type(data.get(key)) is type(value) and data[key] != value:
                message = f"is {quoted(data[key])}, but the scenario has {quoted(value)}"
                yield Fault((key,), message, "Score the record against the scenario that it was run on")


def score_one(scenario_path: StrPath, record_path: StrPath) -> Scorecard:
    """Score one record. When both files are bad, the error holds the problems of both."""
    try:
        scorer = DeclaredScorer(scenario_path)
    except InputError as scenario_error:
        try:
            load(record_path, RunRecord)
        except InputError as record_error:
            raise InputError(scenario_error.problems + record_error.problems) from None
        raise
    return scorer.score(record_path)


def gather(record: RunRecord, record_path: str) -> Gathered:
    fields, around = sort_fields(record), Surroundings(record_path)
    missing: list[Place] = []
    refusals: list[Problem] = []
    for place in fields.files:
        try:
            if not around.anywhere(place):
                missing.append(place)
        except RefusedError as error:
            refusals += error.problems
    if refusals:
        raise RefusedError(refusals)
    return Gathered(fields, _verdicts(fields, around), missing)


def _verdicts(fields: Fields, around: Surroundings) -> VerdictFile | Sequence[Problem]:
    """The record's verdict file, or its problems under a name that can be published."""
    named = next((place for place in fields.files if place.location == VERDICT_FIELD), None)
    path = named and around.beside(named)
    if not path:
        remedy = "Save the judge's output in the record's folder and give its relative path"
        return [Problem("", field_path(VERDICT_FIELD), "names no verdict file beside the record", remedy)]
    try:
        return _load_verdicts(read_bytes(path))
    except RefusedError as error:
        raise RefusedError(replace(problem, file=path) for problem in error.problems) from None
    except InputError as error:
        return [replace(problem, file="the verdict file") for problem in error.problems]


@lru_cache(maxsize=1)
def _load_verdicts(content: bytes) -> VerdictFile:
    """Neighbours in a batch often share a verdict file."""
    return load_bytes(content, "", VerdictFile)
