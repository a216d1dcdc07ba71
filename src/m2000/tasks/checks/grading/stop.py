"""stopCondition: how far the decisions beat guessing."""

from collections.abc import Sequence
from statistics import fmean

from m2000.documents.scores.scorecard import Graded, finding
from m2000.tasks.checks.played import Played
from m2000.tasks.checks.result import DecisionMark, PhaseMark
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.tasks.checks.verdict_history import right_decision


def mark_decision(scenario: CheckedScenario, played: Played) -> DecisionMark | None:
    if played.shown.goal is None:
        return None
    history, sound = played.after, played.keys[played.shown.goal].type == "sound"
    right, because = right_decision(history.attempts, len(history.latest.passing), scenario.mark, sound)
    given = played.answer.decision
    return DecisionMark(right=right, because=because, answered=given.decision if given else None)


def grade_stop(marks: Sequence[PhaseMark]) -> Graded:
    hits: dict[str, list[bool]] = {}
    findings = []
    for mark in marks:
        if decision := mark.decision:
            hits.setdefault(decision.right, []).append(decision.answered == decision.right)
            if decision.answered != decision.right:
                message = f"answered {decision.answered or 'nothing'}; {decision.right} is right: {decision.because}"
                findings.append(finding("wrong-decision", message, "stopCondition", phase=mark.phase_id))
    chance, rate, asked = 1 / len(hits), fmean(map(fmean, hits.values())), sum(map(len, hits.values()))
    detail = f"{asked - len(findings)} of {asked} decisions right; guessing would get {chance:.0%}"
    return Graded(100 * max(0, (rate - chance) / (1 - chance)) if chance < 1 else 0, detail, findings)
