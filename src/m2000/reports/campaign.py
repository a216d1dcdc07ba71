"""A campaign's report as terminal text, Markdown and CSV."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import product

from m2000.campaigns.analysis.answers import GateResult
from m2000.campaigns.analysis.sentence import percent
from m2000.campaigns.formats.report import CampaignReport, LaneOutcome, LaneResult, TrackResult
from m2000.campaigns.formats.shared import LaneId
from m2000.documents.markdown import escape, table
from m2000.documents.text import counted, printable
from m2000.reports.lanes import opening_blocks
from m2000.reports.words import METHOD_NOTES

MAX_SHOWN = 30
ANSWERS_OFF_THE_LADDER = ("worse", "as good, and cheaper")

_HEADINGS = ("Track", "Wins:", "Ties:", "Losses:", "Mean difference:", "Interval", "p:", "")


def interval_of(track: TrackResult) -> str:
    if track.is_constant:
        return "all pairs alike"
    ends = " to ".join(track.kind.number(end, signed=True) for end in track.interval or ())
    return f"{ends} ({percent(track.level)})" if ends else "too few pairs"


def verdict_of(track: TrackResult, result: LaneResult) -> str:
    if not result.valid:
        return f"{'primary' if track.primary else 'secondary'}, calibration only"
    adjusted = f", adjusted p = {track.adjusted_p:.3g}" if track.adjusted_p not in (None, track.p) else ""
    if not track.primary:
        return f"secondary{adjusted}, significant" if track.significant else "secondary"
    return f"primary{adjusted}, {'significant' if track.significant else 'not significant'}"


def primary_first(result: LaneResult) -> list[TrackResult]:
    return sorted(result.tracks, key=lambda track: not track.primary)


def _track_cells(track: TrackResult, result: LaneResult) -> list[str]:
    if track.mean is None:
        return [track.kind.title, *"-" * 6, ("primary" if track.primary else "secondary")]
    counts, mean = map(str, (track.wins, track.ties, track.losses)), track.kind.number(track.mean, signed=True)
    return [track.kind.title, *counts, mean, interval_of(track), f"{track.p:.3g}", verdict_of(track, result)]


def standing_of(result: LaneResult, safe: Callable[[str], str]) -> str:
    """The ladder only says how far “better” may be claimed, so it would misname the other answers."""
    if result.answer in ANSWERS_OFF_THE_LADDER:
        return f"Answer: {result.answer}"
    return f"Rung: {result.rung} ({safe(result.because)})"


def basis(result: LaneResult) -> str:
    whose = "the valid pairs" if result.valid else "the calibration pairs"
    return f"{result.valid} of {counted(result.pairs, 'pair')} valid. The figures are those of {whose}."


def lane_notes(lane: LaneOutcome) -> list[str]:
    notes = {
        "not ranked": not lane.ranked,
        f"failed in {counted(lane.failed_phases, 'phase')}": lane.failed_phases,
        f"did nothing in {counted(lane.idle_phases, 'phase')}": lane.idle_phases,
        f"had {counted(lane.restarts, 'restart')}": lane.restarts,
        f"was lost {counted(lane.lost_runs, 'time')}": lane.lost_runs,
        f"started {lane.starts} times": lane.starts > 1 + lane.lost_runs,
    }
    return [note for note, holds in notes.items() if holds]


def reasons(report: CampaignReport) -> Iterator[str]:
    """Each reason once, with the pairs that it makes calibration."""
    affected = defaultdict(list)
    for pair in report.pairs:
        for reason in pair.reasons:
            affected[reason].append(pair.pair_id)
    for reason, pairs in affected.items():
        more = f" and {len(pairs) - 5} more" if len(pairs) > 5 else ""
        yield f"{'All pairs' if len(pairs) == len(report.pairs) else ', '.join(pairs[:5]) + more}: {reason}"


def _pair_table(report: CampaignReport, most: int | None) -> str:
    rows, primary = [], report.candidates[0].primary
    for pair in report.pairs[:most]:
        figures = (
            pair.lanes[lane_id].scores.get(primary.track) if lane_id in pair.lanes else None
            for lane_id in report.labels
        )
        notes = [f"{lane_id} {note}" for lane_id, lane in pair.lanes.items() for note in lane_notes(lane)]
        cells = ("-" if figure is None else primary.kind.number(figure) for figure in figures)
        rows.append([pair.pair_id, *cells, "; ".join([pair.status, *notes])])
    return table(
        ["Pair", *(f"{primary.kind.title} of {lane_id}:" for lane_id in report.labels), "Status"], rows, bool(most)
    )


def _blocks(report: CampaignReport, safe: Callable[[str], str], most: int | None) -> Iterator[str]:
    for result in report.candidates:
        whose = f"Lane {result.lane} against A. " if len(report.candidates) > 1 else ""
        yield f"{whose}{standing_of(result, safe)}."
        yield f"You may publish: {safe(result.sentence)}"
        yield basis(result)
        yield table(_HEADINGS, [_track_cells(track, result) for track in primary_first(result)], aligned=bool(most))
        if notes := [f"{track.kind.title}: {safe(track.note)}." for track in result.tracks if track.note]:
            yield " ".join(notes)
    yield _pair_table(report, most)
    if (hidden := len(report.pairs) - (most or len(report.pairs))) > 0:
        yield f"The report's files list {hidden} more pairs."
    if listed := [f"- {safe(reason)}" for reason in reasons(report)][:most]:
        yield from ("Calibration only:", "\n".join(listed))


def campaign_text(report: CampaignReport, gates: Mapping[LaneId, GateResult] = {}) -> str:
    opening = opening_blocks(report, printable, True, gates)
    return "\n\n".join([printable(report.title), *opening, *_blocks(report, printable, MAX_SHOWN)])


def campaign_summary(report: CampaignReport, gates: Mapping[LaneId, GateResult]) -> str:
    """Markdown for a pull request."""
    opening = opening_blocks(report, escape, False, gates)
    return "\n\n".join([f"## {escape(report.title)}", *opening, f"> {escape(report.sentence)}"]) + "\n"


def campaign_markdown(report: CampaignReport) -> str:
    head = [f"# {escape(report.title)}", *opening_blocks(report, escape, False, {})]
    method = [f"Hypothesis: {escape(report.hypothesis)}", METHOD_NOTES[report.test], f"Lock: `{report.lock}`"]
    return "\n\n".join([*head, *_blocks(report, escape, None), *method]) + "\n"


def campaign_csv(report: CampaignReport) -> str:
    """One row for each candidate, pair and track. `_a` is the baseline, and `_b` the candidate in `lane`."""
    writer = csv.writer(stream := io.StringIO())
    first = "pair status track label_a label_b score_a score_b difference rung reasons"
    writer.writerow(f"{first} lane failed_phases_a failed_phases_b restarts_a restarts_b".split())
    for result, pair in product(report.candidates, report.pairs):
        labels = [csv_cell(report.labels[lane_id]) for lane_id in ("A", result.lane)]
        lanes, status = [pair.lanes.get("A"), pair.lanes.get(result.lane)], pair.by_candidate[result.lane]
        trouble = [getattr(lane, name, None) for name in ("failed_phases", "restarts") for lane in lanes]
        for track in (each.track for each in result.tracks):
            figures = [
                *(lane.scores.get(track) if lane else None for lane in lanes),
                pair.difference(track, result.lane),
            ]
            why = csv_cell("; ".join(pair.reasons))
            writer.writerow([pair.pair_id, status, track, *labels, *figures, result.rung, why, result.lane, *trouble])
    return stream.getvalue()


def csv_cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula, also where it splits cells at semicolons."""
    parts = printable(text).split(";")
    return ";".join(
        "'" + part if part.lstrip(' "').startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")) else part for part in parts
    )
