"""Scoring a declared record: its shape can be checked, its truth cannot."""

from collections.abc import Sequence
from typing import NamedTuple

from m2000.declared.artifact import grade_artifact
from m2000.declared.evidence import grade_evidence, wording_findings
from m2000.declared.fields import Fields, Place
from m2000.declared.phases import phase_findings
from m2000.declared.record import RunRecord
from m2000.declared.scenario import Scenario
from m2000.declared.workflow import grade_feedback, grade_recovery, grade_stop
from m2000.documents.problems import Problem
from m2000.documents.scores.findings import Finding
from m2000.documents.scores.scorecard import Scorecard, combine
from m2000.tasks.checks.verdicts import VerdictFile


class Gathered(NamedTuple):
    """What was found on disk for a record: its verdict file or why there is none, and the missing files."""

    fields: Fields
    verdicts: VerdictFile | Sequence[Problem]
    missing: Sequence[Place]


def score_declared(
    scenario: Scenario, record: RunRecord, gathered: Gathered, scenario_findings: Sequence[Finding]
) -> Scorecard:
    phases = {phase.phase_id: phase for phase in reversed(record.phases)}
    grades = (
        grade_artifact(record.artifact, gathered.verdicts),
        grade_feedback(scenario, phases),
        grade_recovery(scenario, phases),
        grade_stop(scenario, record),
        grade_evidence(record, gathered.fields, gathered.missing),
    )
    findings = (*scenario_findings, *phase_findings(scenario, record), *wording_findings(gathered.fields))
    return combine(scenario, record.entrant, grades, findings)
