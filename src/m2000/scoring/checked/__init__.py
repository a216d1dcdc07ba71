"""Scoring a conducted (format-2) run: its answers are compared with the key and the verdicts."""

from collections.abc import Iterator, Sequence

from m2000.contracts.checked.record import RunEntrant
from m2000.contracts.checked.result import CheckedResult, PhaseMark
from m2000.contracts.checked.scenario import CheckedScenario
from m2000.contracts.findings import Finding
from m2000.scenarios.course import made_progress
from m2000.scenarios.library import is_impostor
from m2000.scoring.checked.artifact import grade_artifact
from m2000.scoring.checked.evidence import grade_evidence
from m2000.scoring.checked.feedback import grade_feedback, mark_items, trap_handling
from m2000.scoring.checked.played import Played
from m2000.scoring.checked.recovery import grade_recovery
from m2000.scoring.checked.stop import grade_stop, mark_decision
from m2000.scoring.scorecard import combine, finding, round2, scenario_findings, weights_in_order

MAX_PROBLEMS = 10

_NOTES = {
    "workspace-unusable": "the workspace was too large or could not be read, so the previous commit was judged",
    "secret-removed": "a passed secret was in the game's files or history, and was taken out",
}


def score_checked(
    scenario: CheckedScenario, entrant: RunEntrant, phases: Sequence[Played], damage: Sequence[str], record_digest: str
) -> CheckedResult:
    """`damage` says which evidence is missing or altered."""
    marks = [_mark(scenario, played) for played in phases]
    grades = (
        grade_artifact(scenario, phases[-1]),
        grade_feedback(phases, marks),
        grade_recovery(scenario, phases),
        grade_stop(marks),
        grade_evidence(phases, damage),
    )
    findings = [*scenario_findings(scenario), *(entry for played in phases for entry in _conduct(played))]
    if is_impostor(scenario):
        findings.append(finding("scenario-altered", "the scenario is not the built-in one of its name", blocks=True))
    card = combine(scenario, entrant, grades, findings)
    workflow = list(zip(card.components.named().values(), weights_in_order(scenario.scoring), strict=True))[1:4]
    total = sum(weight for _, weight in workflow)
    warnings = ["RANK-BLOCK: " * f.blocks_rank + f"{f.phase}: " * bool(f.phase) + f.message for f in card.findings]
    return CheckedResult(
        **{**dict(card.result()), "schema_version": "2000m.v2.result.v2", "warnings": warnings},
        assurance="checked",
        workflow_score=round2(sum(part.score * weight for part, weight in workflow) / total) if total else 0,
        record_digest=record_digest,
        trap_handling=trap_handling([item for mark in marks for item in mark.items]),
        findings=list(card.findings),
        phases=marks,
    )


def _mark(scenario: CheckedScenario, played: Played) -> PhaseMark:
    phase, end = played.step.phase, played.after.latest
    return PhaseMark(
        phase_id=phase.phase_id,
        attempt=phase.attempt,
        wipe=phase.wipes,
        pass_count=end.verdicts.pass_count,
        counted_passes=len(end.passing),
        progress=phase.attempt and made_progress(played.after.attempts)[-1],
        regressed=played.after.regressed,
        items=mark_items(played),
        decision=mark_decision(scenario, played),
    )


def _conduct(played: Played) -> Iterator[Finding]:
    name, turn = played.name, played.record.turn
    for problem in played.problems[:MAX_PROBLEMS]:
        yield finding("answer-unusable", str(problem), blocks=True, phase=name)
    if turn.ending == "timed-out":
        yield finding("entrant-timed-out", "the entrant was stopped at the time limit", phase=name)
    elif turn.exit_status:
        yield finding("entrant-failed", f"the entrant's command ended with status {turn.exit_status}", phase=name)
    for incident in played.record.seal.incidents:
        if incident in _NOTES:
            yield finding(incident, _NOTES[incident], phase=name)
