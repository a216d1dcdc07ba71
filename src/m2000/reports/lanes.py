"""The top of a campaign's report: the answer, the lanes, what differed, and what to try."""

from collections.abc import Callable, Iterator, Mapping

from m2000.agents.loading import own_parts
from m2000.campaigns.analysis.answers import GateResult
from m2000.campaigns.formats.report import CampaignReport, LaneResult
from m2000.campaigns.formats.shared import LaneId
from m2000.campaigns.formats.tracks import TRACK_KINDS, Track
from m2000.conductor.task.lessons import KindCount
from m2000.documents.markdown import table

_ANSWERS = {
    "none": "No pair counts, so this campaign shows nothing about either set-up.",
    "better": "“{b}” did better than “{a}”.",
    "worse": "“{b}” did worse than “{a}”.",
    "as good, and cheaper": "“{b}” was as good as “{a}”, and cheaper.",
    "ahead": "“{b}” was ahead of “{a}”, but that does not prove it better.",
    "unclear": "This campaign did not show that “{b}” does better than “{a}”.",
}
BASIS = "Each figure is the mean for one run. It is unknown if one run did not report it."


def answer_in_plain_words(result: LaneResult, report: CampaignReport) -> str:
    return _ANSWERS[result.answer].format(a=report.labels["A"], b=report.labels[result.lane])


def columns(report: CampaignReport) -> list[Track]:
    has_marks = any("visual" in lane.means for lane in report.lanes.values())
    tracks: list[Track] = ["composite", report.candidates[0].primary.track, "visual" if has_marks else "composite"]
    tracks += ["cost", "tokens", "time"]
    return list(dict.fromkeys(tracks))


def mean_of(report: CampaignReport, lane_id: LaneId, track: Track) -> str:
    mean = report.lanes[lane_id].means.get(track)
    return "unknown" if mean is None else TRACK_KINDS[track].number(mean)


def whether_loaded(report: CampaignReport, lane_id: LaneId) -> str:
    """Whether what only this lane has reached the model."""
    if lane_id == "A":
        return "-"
    own, baseline = report.lane_loading(lane_id), report.lane_loading("A")
    reached = {part.reached for part in own_parts(own, baseline) or (own.parts if own else ())}
    return "unknown" if reached <= {None} else "yes" if reached == {True} else "in part" if True in reached else "no"


def kinds_by_lane(report: CampaignReport) -> dict[str, list[KindCount]]:
    """The kinds of situation, with those first in which the lanes lie furthest apart."""
    lanes = [lane.lessons.kinds for lane in report.lanes.values()]
    rows = {title: [kinds.get(title, KindCount()) for kinds in lanes] for each in lanes for title in each}
    return dict(sorted(rows.items(), key=lambda row: -_gap(row[1])))


def _gap(counts: list[KindCount]) -> int:
    return max(abs(one.right - other.right) + abs(one.wrong - other.wrong) for one in counts for other in counts)


def opening_blocks(
    report: CampaignReport, safe: Callable[[str], str], aligned: bool, gates: Mapping[LaneId, GateResult]
) -> Iterator[str]:
    """Paragraphs and tables for the terminal or for Markdown, which differ in what is `safe`."""
    tracks = columns(report)
    headings = ["Lane", "Runs:", *(f"{TRACK_KINDS[track].title}:" for track in tracks), "Change loaded"]
    rows = [
        [
            f"{lane_id}: {safe(report.labels[lane_id])}",
            str(lane.runs),
            *(safe(mean_of(report, lane_id, track)) for track in tracks),
            whether_loaded(report, lane_id),
        ]
        for lane_id, lane in report.lanes.items()
    ]
    yield table(headings, rows, aligned)
    yield BASIS
    for lane_id, result in gates.items():
        yield f"Lane {lane_id} {'passes' if result.passes else 'fails'} the gate: {result.words}."
    yield from dict.fromkeys(safe(answer_in_plain_words(result, report)) for result in report.candidates)
    if loads := [f"- In lane {each}, {safe(line)}." for each in report.labels for line in report.loading_of(each)]:
        yield "\n".join(loads)
    kinds = kinds_by_lane(report)
    if any(map(_gap, kinds.values())):
        yield "What differed, as right / undone / wrong:"
        cells = [
            [title, *(f"{each.right} / {each.undone} / {each.wrong}" for each in counts)]
            for title, counts in kinds.items()
        ]
        yield table(["Situation", *(f"{lane_id}:" for lane_id in report.lanes)], cells, aligned)
    for lane_id, lane in report.lanes.items():
        if lane.lessons.patterns:
            yield f"Where lane {lane_id} lost:"
            yield "\n".join(
                f"- {each.headline}.\n  - In {safe(each.pair_id)}: {safe(each.example)}\n  - To try: {each.advice}"
                for each in lane.lessons.patterns
            )
