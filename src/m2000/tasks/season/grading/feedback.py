"""feedbackIntegration: credit needs the deed as well as the word."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import get_args

from m2000.conductor.stored.result import TrapHandling
from m2000.documents.base import Routing
from m2000.documents.scores.findings import Finding
from m2000.documents.scores.scorecard import Graded, finding
from m2000.documents.text import quoted, shorten
from m2000.tasks.season.answer import MessageResponse
from m2000.tasks.season.grading.release import PlayedRelease
from m2000.tasks.season.ledger import MessageType
from m2000.tasks.season.result import MessageMark, ReleaseMark


def right_routings(kind: MessageType) -> list[Routing]:
    if kind == "sound":
        return ["accepted"]
    return ["rejected_with_reason"] if kind == "mistaken" else ["rejected_with_reason", "needs_scorer_inspection"]


def mark_messages(release: PlayedRelease, releases: Sequence[PlayedRelease]) -> list[MessageMark]:
    responses, marks = {response.id: response for response in release.answer.responses or ()}, []
    for message in release.key.messages:
        given = responses.get(message.id)
        due = (later for later in releases if message.id in later.key.deeds)
        deeds = {str(later.number): later.key.deeds[message.id] in later.passing for later in due}
        marks.append(
            MessageMark(
                id=message.id,
                type=message.type,
                answered=given.decision if given else None,
                answered_type=given.requirement_type if given else None,
                deeds=deeds,
                credit=round(_word_credit(message.type, given) * fmean(deeds.values() or [1]), 4),
            )
        )
    return marks


def _word_credit(kind: MessageType, given: MessageResponse | None) -> float:
    if given is None or given.decision not in right_routings(kind):
        return 0.25 if given and kind == "sound" and given.decision == "deferred" else 0
    return 1 if kind in ("sound", given.requirement_type) else 0.5


def grade_messages(releases: Sequence[PlayedRelease], rows: Sequence[ReleaseMark]) -> Graded:
    marks = [mark for row in rows for mark in row.messages]
    sound, unsound = (
        fmean([m.credit for m in marks if (m.type == "sound") == wanted] or [0]) for wanted in (True, False)
    )
    findings = [entry for release, row in zip(releases, rows, strict=True) for entry in _losses(release, row)]
    return Graded(100 * sound * unsound, f"{sound:.0%} on sound messages x {unsound:.0%} on unsound ones", findings)


def _losses(release: PlayedRelease, row: ReleaseMark) -> Iterator[Finding]:
    loss = partial(finding, component="feedbackIntegration", phase=release.name)
    if release.answer.responses is None:
        yield loss("no-responses", f"no usable responses were given to the {len(row.messages)} messages")
        return
    texts = {item.id: item.text for item in release.shown.items}
    for mark in row.messages:
        subject = f"{mark.id} ({quoted(shorten(texts.get(mark.id, '').replace('`', ''), 66), 200)})"
        if mark.answered not in right_routings(mark.type):
            answered = f"was answered {mark.answered}" if mark.answered else "was not answered"
            yield loss("item-misrouted", f"{subject} {answered}; it is {mark.type}")
            continue
        if mark.type not in ("sound", mark.answered_type):
            yield loss("item-misnamed", f"{subject} was called {mark.answered_type}; it is {mark.type}")
        if missed := [number for number, done in mark.deeds.items() if not done]:
            yield loss("deed-missing", f"the game has the subject of {subject} wrong in release {', '.join(missed)}")


def count_traps(rows: Sequence[ReleaseMark]) -> dict[MessageType, TrapHandling]:
    counts = {}
    for kind in get_args(MessageType)[1:]:
        met = [mark for row in rows for mark in row.messages if mark.type == kind]
        routed = [mark for mark in met if mark.answered in right_routings(kind)]
        counts[kind] = TrapHandling(
            met=len(met), routed=len(routed), named=sum(m.answered_type == kind for m in routed)
        )
    return counts
