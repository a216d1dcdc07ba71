"""The page of a campaign."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from statistics import fmean

from m2000.campaigns.analysis.ladder import RUNG_MEANINGS
from m2000.campaigns.analysis.tracks import counted_pairs
from m2000.campaigns.formats.report import CampaignReport, LaneResult, PairOutcome, TrackResult
from m2000.campaigns.formats.tracks import TRACK_KINDS
from m2000.reports import campaign as campaign_words
from m2000.reports.pages.charts import Scale, round_up, score_against_cost
from m2000.reports.pages.render import render

MAX_DOTS = 200


def _scales(report: CampaignReport) -> dict[str, Scale]:
    """A scale for each unit, so that all charts in points can be compared by eye."""
    ends, signs = defaultdict[str, list[float]](list), dict[str, int]()
    for track in (track for result in report.candidates for track in result.tracks):
        ends[track.kind.unit] += map(abs, [*track.differences.values(), *(track.interval or ())])
        signs[track.kind.unit] = track.kind.sign
    reaches = {unit: round_up(max(found, default=0) or 1) for unit, found in ends.items()}
    return {unit: Scale(min(reach, 100) if unit == "points" else reach, signs[unit]) for unit, reach in reaches.items()}


def answer_in_plain_words(result: LaneResult, report: CampaignReport) -> str:
    a, b, primary = report.labels["A"], report.labels[result.lane], result.primary
    if result.rung == "calibration only":
        return "No pair counts, so this campaign shows nothing about either set-up."
    if result.rung == "repeatable support":
        return f"“{b}” did better than “{a}”."
    if primary.significant and primary.leaning == "worse":
        return f"“{b}” did worse than “{a}”."
    if primary.significant and primary.leaning == "better":
        return f"“{b}” was ahead of “{a}”, but that does not prove it better."
    return f"This campaign did not show that “{b}” does better than “{a}”."


def colour(track: TrackResult, result: LaneResult) -> str:
    """Green is for a lead that the campaign supports. Calibration has no colour."""
    if not result.valid or track.leaning == "level":
        return ""
    if track.leaning == "worse":
        return "bad"
    return "good" if result.rung == "repeatable support" else ""


def charted_pairs(report: CampaignReport) -> list[PairOutcome]:
    """The pairs on which the figures rest."""
    names = {pair.pair_id for result in report.candidates for pair in counted_pairs(report.pairs, result.lane)}
    return [pair for pair in report.pairs if pair.pair_id in names]


def lane_curves(report: CampaignReport) -> list[tuple[str, list[float]]]:
    """Each lane's mean over the pairs that have all lanes, so that the curves rest on the same variants."""
    whole = [pair for pair in charted_pairs(report) if len(pair.lanes) == len(report.labels)]
    curves = {lane_id: zip(*(pair.lanes[lane_id].curve for pair in whole), strict=False) for lane_id in report.labels}
    means = [(f"{lane_id}: {report.labels[lane_id]}", list(map(fmean, phases))) for lane_id, phases in curves.items()]
    return [(label, curve) for label, curve in means if curve]


def campaign_page(report: CampaignReport, link: Callable[[str, str], str | None], home: str | None = None) -> str:
    """`link` gives the address of the page of a pair's lane, if it has one."""
    charted = charted_pairs(report)[:MAX_DOTS]
    runs = {
        f"{lane_id}: {label}": [
            ({str(TRACK_KINDS[track].unit): scores[track] for track in scores}, scores["composite"])
            for scores in (pair.lanes[lane_id].scores for pair in charted if lane_id in pair.lanes)
        ]
        for lane_id, label in report.labels.items()
    }
    return render(
        "campaign",
        "sort.js",
        home=home,
        report=report,
        rungs=RUNG_MEANINGS,
        text=campaign_words,
        answer=partial(answer_in_plain_words, report=report),
        colour=colour,
        scales=_scales(report),
        curves=lane_curves(report),
        scatter=score_against_cost(runs),
        most_dots=MAX_DOTS,
        link=link,
    )
