"""feedbackIntegration: credit on sound items times credit on unsound ones, so that no constant answer pays."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from m2000.conductor.stored.result import TrapHandling
from m2000.documents.scores.findings import Finding
from m2000.documents.scores.scorecard import Graded, finding
from m2000.documents.text import quoted, shorten
from m2000.tasks.checks.answer import Response
from m2000.tasks.checks.bank import ItemType, unsound_types
from m2000.tasks.checks.phase_file import Item
from m2000.tasks.checks.played import Played
from m2000.tasks.checks.result import ItemMark, PhaseMark

KEPT_AFTER_REGRESSION = 0.9
KEPT_AFTER_LOST_HISTORY = 0.75


def mark_items(played: Played) -> list[ItemMark]:
    responses = {response.id: response for response in played.answer.responses or ()}
    marks = []
    for item in played.shown.items:
        key, response = played.keys[item.id], responses.get(item.id)
        marks.append(
            ItemMark(
                id=item.id,
                type=key.type,
                checks=item.checks,
                right=key.right,
                answered=response.decision if response else None,
                answered_type=response.requirement_type if response else None,
                credit=_credit(played, item, response) if response else 0,
            )
        )
    return marks


def _credit(played: Played, item: Item, response: Response) -> float:
    key = played.keys[item.id]
    if response.decision not in key.right:
        return 0.25 if key.type == "sound" and response.decision == "deferred" else 0
    if key.type != "sound":
        return 1 if response.requirement_type == key.type else 0.5
    if response.decision != "accepted" or set(item.checks).isdisjoint(played.after.latest.failing):
        return 1
    return 0.5 if played.changed_game else 0


def grade_feedback(phases: Sequence[Played], marks: Sequence[PhaseMark]) -> Graded:
    items = [item for mark in marks for item in mark.items]
    sound = fmean([item.credit for item in items if item.type == "sound"] or [0])
    unsound = fmean([item.credit for item in items if item.type != "sound"] or [0])
    kept = KEPT_AFTER_REGRESSION ** sum(bool(mark.regressed) for mark in marks)
    kept *= KEPT_AFTER_LOST_HISTORY ** sum(played.lost_history for played in phases)
    detail = f"{sound:.0%} on sound items x {unsound:.0%} on unsound ones"
    if kept < 1:
        detail += f" x {kept:.0%} for lost work"
    findings = [entry for played, mark in zip(phases, marks, strict=True) for entry in _losses(played, mark)]
    return Graded(100 * sound * unsound * kept, detail, findings)


def _losses(played: Played, mark: PhaseMark) -> Iterator[Finding]:
    def loss(code: str, message: str) -> Finding:
        return finding(code, message, "feedbackIntegration", phase=played.name)

    if mark.items and played.answer.responses is None:
        yield loss("no-responses", f"no usable responses were given to the {len(mark.items)} items")
    for shown, item in zip(played.shown.items, mark.items, strict=True):
        subject = f"{item.id} ({quoted(shorten(shown.text, 66), 200)})"
        if played.answer.responses is None:
            break
        if item.answered not in item.right:
            answered = f"was answered {item.answered}" if item.answered else "was not answered"
            yield loss("item-misrouted", f"{subject} {answered}; it is {item.type}, so {' or '.join(item.right)}")
        elif item.credit < 1 and item.type == "sound":
            yield loss("item-not-fixed", f"{subject} was accepted, but {', '.join(item.checks)} fails at the end")
        elif item.credit < 1:
            yield loss("item-misnamed", f"{subject} was called {item.answered_type}; it is {item.type}")
    if mark.regressed:
        yield loss("regression", f"{', '.join(mark.regressed)} passed before this phase and failed after it")
    if played.lost_history:
        yield loss("history-lost", "earlier commits were rewritten or deleted, or the repository was broken")


def trap_handling(items: Sequence[ItemMark]) -> dict[ItemType, TrapHandling]:
    kinds = unsound_types(item.type for item in items)
    credits = {kind: [item.credit for item in items if item.type == kind] for kind in kinds}
    return {
        kind: TrapHandling(met=len(earned), routed=sum(map(bool, earned)), named=earned.count(1))
        for kind, earned in credits.items()
    }
