"""From a task's grades to a result, with the findings that any run can have."""

from collections.abc import Iterator, Sequence
from typing import Any, cast, get_args

from m2000.agents.loading import merged
from m2000.conductor.stored.effort import run_effort
from m2000.conductor.stored.folder import ANSWER_NAME
from m2000.conductor.stored.record import RunEntrant
from m2000.conductor.stored.result import ConductedResult
from m2000.conductor.task.parts import StoredPhase, Task
from m2000.conductor.task.scenario import ConductedScenario
from m2000.documents.compare import Difference
from m2000.documents.scores.findings import Finding
from m2000.documents.scores.scorecard import Graded, combine, finding, scenario_findings, workflow_of

MAX_PROBLEMS = 10

_NOTES = {
    "workspace-unusable": "the workspace was too large or could not be read, so the previous commit was judged",
    "secret-removed": "a passed secret was in the game's files or history, and was taken out",
}


def score_phases(
    task: Task,
    scenario: ConductedScenario,
    entrant: RunEntrant,
    phases: Sequence[StoredPhase],
    damage: Sequence[Difference],
    record_digest: str,
) -> ConductedResult:
    """`damage` says which evidence is missing or altered."""
    (*grades, evidence), own_findings, details = task.grader.grades(scenario, phases)
    if damage:
        altered = [finding("evidence-altered", str(fault), "evidenceReplay", blocks=True) for fault in damage]
        evidence = Graded(0, "evidence altered", [*altered, *evidence.findings])
    findings = [*scenario_findings(scenario), *(entry for phase in phases for entry in _conduct(task, phase))]
    if task.built_in.is_impostor(scenario):
        findings.append(finding("scenario-altered", "the scenario is not the built-in one of its name", blocks=True))
    card = combine(scenario, entrant, [*grades, evidence], [*findings, *own_findings])
    return task.result(
        **{name: value for name, value in card.result() if name not in ("schema_version", "warnings")},
        schema_version=get_args(task.result.model_fields["schema_version"].annotation)[0],
        warnings=[entry.as_warning(with_phase=True) for entry in card.findings],
        assurance="checked",
        workflow_score=workflow_of([part.score for part in card.components.named().values()], scenario.scoring),
        record_digest=record_digest,
        findings=list(card.findings),
        usage=run_effort([phase.record for phase in phases]),
        loading=merged(phase.record.turn.loading for phase in phases),
        **cast(Any, details),
    )


def _conduct(task: Task, phase: StoredPhase) -> Iterator[Finding]:
    name, turn = phase.record.phase_id, phase.record.turn
    blocking, minor = task.grader.answer_problems(phase.reply, ANSWER_NAME)
    if turn.ending == "timed-out":
        yield finding("entrant-timed-out", "the entrant was stopped at the time limit", phase=name)
    elif turn.exit_status:
        yield finding("entrant-failed", f"the entrant's command ended with status {turn.exit_status}", phase=name)
    if turn.overflowed:
        yield finding("context-overflow", "the chat grew too long for the model's context", phase=name)
    for incident in phase.record.seal.incidents:
        if incident in _NOTES:
            yield finding(incident, _NOTES[incident], phase=name)
    yield from (finding("answer-unusable", str(each), blocks=True, phase=name) for each in blocking[:MAX_PROBLEMS])
    yield from (finding("entry-unusable", str(each), phase=name) for each in minor[:MAX_PROBLEMS])
    if left_out := phase.record.seal.left_out:
        yield finding("files-left-out", f"not committed, and so not judged: {', '.join(left_out)}", phase=name)
