"""A campaign's report as terminal text, Markdown and CSV."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable, Iterator

from m2000.campaigns.formats.report import CampaignReport, TrackResult
from m2000.campaigns.formats.shared import SIDES
from m2000.documents.markdown import escape, table
from m2000.documents.text import counted, printable
from m2000.reports.words import METHOD_NOTE, TRACK_TITLES, interval_words

MAX_SHOWN = 30

_HEADINGS = ("Track", "B wins:", "Ties:", "B loses:", "Mean B-A:", "95% interval", "p:", "Adjusted p:")


def track_cells(track: TrackResult) -> list[str]:
    title = TRACK_TITLES[track.track] + " (primary)" * track.primary
    if track.mean is None:
        return [title, *"-" * 7]
    counts = map(str, (track.wins, track.ties, track.losses))
    return [
        title,
        *counts,
        f"{track.mean:+.2f}",
        interval_words(track.interval),
        f"{track.p:.3g}",
        f"{track.adjusted_p:.3g}",
    ]


def basis(report: CampaignReport) -> str:
    valid = sum(pair.status == "valid" for pair in report.pairs)
    whose = "the valid pairs" if valid else "the calibration pairs"
    return f"{valid} of {counted(len(report.pairs), 'pair')} valid. The figures are those of {whose}."


def reasons(report: CampaignReport) -> Iterator[str]:
    """Each reason once, with the pairs that it makes calibration."""
    affected = defaultdict(list)
    for pair in report.pairs:
        for reason in pair.reasons:
            affected[reason].append(pair.pair_id)
    for reason, pairs in affected.items():
        more = f" and {len(pairs) - 5} more" * (len(pairs) > 5)
        yield f"{'All pairs' if len(pairs) == len(report.pairs) else ', '.join(pairs[:5]) + more}: {reason}"


def _pair_table(report: CampaignReport, most: int | None, aligned: bool) -> str:
    rows = []
    for pair in report.pairs[:most]:
        differences = (pair.difference(track.track) for track in report.tracks)
        notes = [f"{side} not ranked" for side, lane in pair.lanes.items() if not lane.ranked]
        notes += [f"{s} failed in {counted(n, 'phase')}" for s, lane in pair.lanes.items() if (n := lane.failed_phases)]
        notes += [f"{side} started {lane.starts} times" for side, lane in pair.lanes.items() if lane.starts > 1]
        rows.append(
            [pair.pair_id, *("-" if d is None else f"{d:+.2f}" for d in differences), "; ".join([pair.status, *notes])]
        )
    return table(["Pair", *(f"{TRACK_TITLES[track.track]}:" for track in report.tracks), "Status"], rows, aligned)


def _blocks(report: CampaignReport, safe: Callable[[str], str], most: int | None) -> list[str]:
    listed = [f"- {safe(reason)}" for reason in reasons(report)][:most]
    hidden = len(report.pairs) - (most or len(report.pairs))
    return [
        "\n".join(f"- Lane {side}: {safe(report.labels[side])}" for side in SIDES),
        f"Rung: {report.rung} ({safe(report.because)}).",
        f"You may publish: {safe(report.sentence)}",
        basis(report),
        table(_HEADINGS, map(track_cells, report.tracks), aligned=bool(most)),
        *(f"{TRACK_TITLES[track.track]}: {safe(track.note)}." for track in report.tracks if track.note),
        _pair_table(report, most, bool(most)),
        *[f"The report's files list {hidden} more pairs."] * (hidden > 0),
        *(["Calibration only:", "\n".join(listed)] if listed else []),
    ]


def campaign_text(report: CampaignReport) -> str:
    return "\n\n".join([printable(report.title), *_blocks(report, printable, MAX_SHOWN)])


def campaign_markdown(report: CampaignReport) -> str:
    head = [f"# {escape(report.title)}", f"Hypothesis: {escape(report.hypothesis)}"]
    return "\n\n".join([*head, *_blocks(report, escape, None), METHOD_NOTE, f"Lock: `{report.lock}`"]) + "\n"


def campaign_csv(report: CampaignReport) -> str:
    """One row for each pair and track."""
    writer = csv.writer(stream := io.StringIO())
    writer.writerow(
        ["pair", "status", "track", "label_a", "label_b", "score_a", "score_b", "difference", "rung", "reasons"]
    )
    labels = [_cell(report.labels[side]) for side in SIDES]
    for pair in report.pairs:
        for track in (result.track for result in report.tracks):
            scores = [pair.lanes[side].scores.get(track) if side in pair.lanes else None for side in SIDES]
            figures = [*scores, pair.difference(track)]
            writer.writerow(
                [pair.pair_id, pair.status, track, *labels, *figures, report.rung, _cell("; ".join(pair.reasons))]
            )
    return stream.getvalue()


def _cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula, also where it splits cells at semicolons."""
    parts = printable(text).split(";")
    return ";".join(
        "'" + part if part.lstrip(' "').startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")) else part for part in parts
    )
