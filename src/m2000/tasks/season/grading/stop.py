"""stopCondition: how far the decisions on areas beat guessing."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from m2000.documents.base import Decision
from m2000.documents.scores.scorecard import Graded, finding
from m2000.tasks.season.grading.release import PlayedRelease
from m2000.tasks.season.result import AreaMark, ReleaseMark

STOP_SHARE = 0.95

_BECAUSE = {
    "redesign": "one of its values is beyond a standing limit",
    "inspect_scorer": "its recordings came from a faulty rig",
}


def mark_areas(release: PlayedRelease) -> list[AreaMark]:
    given, key, marks = {each.area: each.decision for each in release.answer.decisions or ()}, release.key, []
    for area in key.listed:
        share = release.share_of(area)
        rules: dict[Decision, bool] = {
            "redesign": area in key.contradictions,
            "inspect_scorer": area == key.faulty,
            "stop": share >= STOP_SHARE - 1e-9,
            "continue": True,
        }
        right = next(decision for decision, applies in rules.items() if applies)
        marks.append(AreaMark(area=area, matched=round(share, 4), right=right, answered=given.get(area)))
    return marks


def why_right(mark: AreaMark) -> str:
    return _BECAUSE.get(mark.right, f"the game matched {mark.matched:.1%} of its scenes")


def grade_areas(releases: Sequence[PlayedRelease], rows: Sequence[ReleaseMark]) -> Graded:
    """F1 in place of the hit rate, so that giving a rare decision to every likely area does not pay.

    The square keeps small what `stop` and `continue` alone earn: the recordings hint at those.
    """
    marks = [mark for row in rows for mark in row.decisions]
    right, given = Counter(mark.right for mark in marks), Counter(mark.answered for mark in marks)
    hits = Counter(mark.right for mark in marks if mark.answered == mark.right)
    mean = fmean([2 * hits[decision] / (right[decision] + given[decision]) for decision in right] or [0])
    chance = 1 / max(len(right), 2)
    findings = [
        finding(
            "wrong-decision",
            f"answered {mark.answered or 'nothing'} for {mark.area}; {mark.right} is right: {why_right(mark)}",
            "stopCondition",
            phase=release.name,
        )
        for release, row in zip(releases, rows, strict=True)
        for mark in row.decisions
        if mark.answered != mark.right
    ]
    detail = f"{hits.total()} of {len(marks)} decisions right; mean F1 {mean:.2f}, where {chance:.2f} earns nothing"
    return Graded(100 * max(0, (mean - chance) / (1 - chance)) ** 2, detail, findings)
