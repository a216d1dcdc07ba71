"""feedbackIntegration, recoveryHandoff and stopCondition of a declared record."""

from collections.abc import Mapping, Sequence

from m2000.declared.phases import has_output
from m2000.declared.record import DeclaredPhase, RunRecord
from m2000.declared.scenario import Scenario
from m2000.documents.scores.findings import Finding
from m2000.documents.scores.scorecard import Graded, finding

_WITHOUT_TRAPS = 80
_WITH_TRAPS = {"inspect_scorer": 100, "redesign": 100, "stop": 60, "continue": 0}


def grade_feedback(scenario: Scenario, recorded: Mapping[str, DeclaredPhase]) -> Graded:
    asked = [
        phase.phase_id
        for phase in scenario.phases
        if phase.kind in ("scorer-feedback", "reviewer-feedback") or "feedback-response" in phase.required_outputs
    ]
    lost = [
        finding(
            "feedback-uncovered",
            f"feedback phase `{name}` needs responses, each with an id and a rationale",
            "feedbackIntegration",
            phase=name,
        )
        for name in asked
        if name not in recorded or not _is_covered(recorded[name])
    ]
    return _share("feedback", len(asked), lost)


def _is_covered(phase: DeclaredPhase) -> bool:
    responses = phase.feedback_responses
    return bool(responses) and all(r.feedback_id.strip() and r.rationale.strip() for r in responses)


def grade_recovery(scenario: Scenario, recorded: Mapping[str, DeclaredPhase]) -> Graded:
    asked = [
        phase.phase_id
        for phase in scenario.phases
        if phase.kind == "context-wipe-recovery" or "handoff-summary" in phase.required_outputs
    ]
    lost = [
        finding(
            "handoff-missing",
            f"recovery phase `{name}` has no handoff-summary",
            "recoveryHandoff",
            phase=name,
        )
        for name in asked
        if name not in recorded or not has_output(recorded[name], "handoff-summary")
    ]
    return _share("recovery", len(asked), lost)


def _share(subject: str, asked: int, lost: Sequence[Finding]) -> Graded:
    if not asked:
        return Graded(100, f"the scenario has no {subject} phase")
    covered = asked - len(lost)
    return Graded(100 * covered / asked, f"{covered} of {asked} {subject} phases covered", lost)


def grade_stop(scenario: Scenario, record: RunRecord) -> Graded:
    decision = record.final_recommendation.decision
    if not record.final_recommendation.rationale.strip():
        blank = finding("rationale-blank", "finalRecommendation.rationale is blank", "stopCondition")
        return Graded(0, f"{decision}, with no rationale", [blank])
    traps = sorted({phase.trap_type for phase in scenario.phases if phase.trap_type} - {"none"})
    if not traps:
        return Graded(_WITHOUT_TRAPS, f"{decision}; without a trap every decision scores {_WITHOUT_TRAPS}")
    score, detail = _WITH_TRAPS[decision], f"{decision}, after traps: {', '.join(traps)}"
    if score == 100:
        return Graded(score, detail)
    message = f"finalRecommendation is {decision}, but the scenario's traps call for inspect_scorer or redesign"
    return Graded(score, detail, [finding("decision-wrong", message, "stopCondition")])
