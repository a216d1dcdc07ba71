"""recoveryHandoff: whether the handoff after a wipe is true."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from m2000.documents.scores.scorecard import Graded, finding
from m2000.documents.text import quoted
from m2000.tasks.checks.answer import Handoff
from m2000.tasks.checks.played import Played
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.tasks.checks.verdict_history import COUNTED, Checkpoint

INEXACT_SHARE = 0.3

_SUMMARIES = {
    "no-handoff": "no handoff",
    "invented-history": "invented history",
    "wrong-commit": "the wrong commit",
    "wrong-next-check": "the wrong next check",
    "work-not-kept": "earlier work was lost",
    "inexact-failing": "the list of failing checks is wrong",
    "little-to-recover": "the game was below the floor",
}


def grade_recovery(scenario: CheckedScenario, phases: Sequence[Played]) -> Graded:
    scores, findings = [], []
    for played in phases:
        if played.phase.wipes:
            score, losses = _recovery(scenario, played)
            scores.append(score)
            findings += [finding(code, words, "recoveryHandoff", phase=played.name) for code, words in losses.items()]
    detail = "; ".join(dict.fromkeys(_SUMMARIES[entry.code] for entry in findings)) or "the handoff is exact"
    return Graded(100 * fmean(scores), detail, findings)


def _recovery(scenario: CheckedScenario, played: Played) -> tuple[float, dict[str, str]]:
    handoff, start, attempts = played.answer.handoff, played.before.latest, len(played.before.attempts)
    if handoff is None:
        return 0, {"no-handoff": "no usable handoff was given"}
    if played.record.seal.handoff_commit is None:
        return 0, {"invented-history": f"the handoff names {quoted(handoff.commit)}, which is no commit of this run"}
    if handoff.attempts != attempts:
        return 0, {"invented-history": f"the handoff counts {quoted(handoff.attempts)} attempts; there were {attempts}"}
    losses = {}
    if played.record.seal.handoff_commit != start.commit:
        losses["wrong-commit"] = f"the handoff names {quoted(handoff.commit)}; the phase began at {start.commit[:12]}"
    if not _is_next_check(handoff, start):
        losses["wrong-next-check"] = f"nextCheck is {handoff.next_check or 'null'}; failing: {_listed(start.failing)}"
    if played.lost_history or played.after.regressed:
        losses["work-not-kept"] = "earlier commits or passes were lost in this phase"
    score = 1 - len(losses) / 3
    said, failing = set(handoff.failing).intersection(COUNTED), set(start.failing)
    if said != failing:
        score *= INEXACT_SHARE * len(said & failing) / len(said | failing)
        losses["inexact-failing"] = f"the handoff lists {_listed(said)} as failing; the judge found {_listed(failing)}"
    if (passes := start.verdicts.pass_count) < scenario.floor:
        # Without this, wrecking the game would make "everything fails" an exact handoff.
        score *= passes / scenario.floor
        losses["little-to-recover"] = f"the game passed {passes} checks at the wipe; the floor is {scenario.floor}"
    return score, losses


def handoff_sum(scenario: CheckedScenario, played: Played) -> str:
    """The arithmetic of one handoff's score."""
    (score, losses), handoff, start = _recovery(scenario, played), played.answer.handoff, played.before.latest
    if not handoff or "invented-history" in losses:
        return "0, since there is no handoff, or its history is invented"
    said, failing = set(handoff.failing).intersection(COUNTED), set(start.failing)
    right = 3 - len(losses.keys() & {"wrong-commit", "wrong-next-check", "work-not-kept"})
    factors = {
        f"100 x {right}/3 (the commit, the next check, and work kept)": True,
        f"{INEXACT_SHARE} (an inexact failing list) x {len(said & failing)}/{len(said | failing)} (its overlap)": (
            "inexact-failing" in losses
        ),
        f"{start.verdicts.pass_count}/{scenario.floor} (the game was below the floor)": "little-to-recover" in losses,
    }
    return f"{' x '.join(factor for factor, counts in factors.items() if counts)} = {100 * score:.2f}"


def _is_next_check(handoff: Handoff, start: Checkpoint) -> bool:
    return handoff.next_check in start.failing if start.failing else handoff.next_check is None


def _listed(checks: Iterable[str]) -> str:
    ordered = sorted(checks, key=COUNTED.index)
    return "every counted check" if len(ordered) == len(COUNTED) else ", ".join(ordered) or "none"
