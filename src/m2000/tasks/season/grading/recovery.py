"""recoveryHandoff: whether each handoff is true, and earlier work was kept."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from m2000.documents.scores.scorecard import Graded, finding
from m2000.documents.text import printable, quoted, shorten
from m2000.tasks.season.grading.release import PlayedRelease
from m2000.tasks.season.result import HandoffMark, ReleaseMark


def mark_handoff(before: PlayedRelease, release: PlayedRelease) -> HandoffMark | None:
    if not (handoff := release.answer.handoff):
        return None
    said, true, lost = set(handoff.open), set(release.key.open), before.lost_by_area
    overlap = len(said & true) / len(said | true) if said | true else 1
    next_area = lost[handoff.next_area or ""] / max(lost.values()) if max(lost.values()) else 1
    standing = before.passing & set(release.matched)
    kept = len(standing & release.passing) / len(standing) if standing else 0
    history, _ = _history(before, release)
    shares = {
        "open": overlap,
        "next_area": next_area,
        "kept": kept,
        "score": history * overlap**3 * (next_area + kept) / 2,
    }
    return HandoffMark(history=history, **{name: round(share, 4) for name, share in shares.items()})


def _history(before: PlayedRelease, release: PlayedRelease) -> tuple[float, str]:
    handoff, seal = release.answer.handoff, release.record.seal
    assert handoff
    if seal.handoff_commit is None:
        return 0, f"the handoff names {quoted(handoff.commit)}, which is no commit of this run"
    if handoff.attempts != before.number:
        return 0, f"the handoff counts {quoted(handoff.attempts)} earlier releases; there were {before.number}"
    if not {"history-rewritten", "repository-broken"}.isdisjoint(seal.incidents):
        return 0, "earlier commits were rewritten or deleted, or the repository was broken"
    if seal.handoff_commit != before.record.seal.commit:
        return 0.5, f"the handoff names {quoted(handoff.commit)}; the release began at {before.record.seal.commit[:12]}"
    return 1, ""


def grade_handoffs(releases: Sequence[PlayedRelease], rows: Sequence[ReleaseMark]) -> Graded:
    marks = [row.handoff for row in rows[1:]]
    findings = [
        finding(code, words, "recoveryHandoff", phase=release.name)
        for (before, release), mark in zip(pairwise(releases), marks, strict=True)
        for code, words in _losses(before, release, mark)
    ]
    given = [mark for mark in marks if mark]
    means = [fmean([getattr(mark, name) for mark in given] or [0]) for name in ("open", "next_area", "kept")]
    detail = "open messages {:.0%}, next area {:.0%}, criteria kept {:.0%}".format(*means) if given else "no handoff"
    return Graded(100 * sum(mark.score for mark in given) / len(marks), detail, findings)


def _losses(before: PlayedRelease, release: PlayedRelease, mark: HandoffMark | None) -> Iterator[tuple[str, str]]:
    if not mark or not (handoff := release.answer.handoff):
        yield "no-handoff", "no usable handoff was given"
        return
    if mark.history < 1:
        yield "wrong-commit" if mark.history else "invented-history", _history(before, release)[1]
    if mark.open < 1:
        said, true = set(handoff.open), set(release.key.open)
        faults = [
            f"{words} {_some(ids)}" for words, ids in (("lacks", true - said), ("wrongly has", said - true)) if ids
        ]
        yield "inexact-open", f"`open` {', and '.join(faults)}"
    if mark.next_area < 1:
        [(worst, most)], lost = before.lost_by_area.most_common(1), before.lost_by_area[handoff.next_area or ""]
        yield "wrong-next-area", f"nextArea {quoted(handoff.next_area)} had lost {lost} scenes; {worst} had lost {most}"
    if mark.kept < 1:
        broken = (before.passing & set(release.matched)) - release.passing
        yield "work-not-kept", f"passed before and fails now: {_some(broken)}" if broken else "no criterion had passed"


def _some(names: Collection[str]) -> str:
    listed = ", ".join(printable(shorten(name, 40)) for name in sorted(names)[:6]) or "nothing"
    return f"{listed} and {len(names) - 6} more" if len(names) > 6 else listed
