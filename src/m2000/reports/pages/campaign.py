"""The page of a campaign."""

from collections.abc import Callable, Iterable
from statistics import fmean

from m2000.campaigns.analysis.ladder import RUNG_MEANINGS
from m2000.campaigns.analysis.tracks import counted_pairs
from m2000.campaigns.formats.report import CampaignReport, LaneResult, PairOutcome, TrackResult
from m2000.campaigns.formats.tracks import TRACK_KINDS
from m2000.campaigns.stored.store import Store
from m2000.conductor.stored.folder import PAGE
from m2000.reports import campaign as campaign_words
from m2000.reports import lanes as lane_words
from m2000.reports.pages.charts import Scale, round_up, score_against_cost
from m2000.reports.pages.render import render
from m2000.system.archives import archive_of

MAX_DOTS = 200


def scale_for(tracks: Iterable[TrackResult]) -> Scale:
    """A scale that just holds the means and intervals of `tracks`, and the differences of a primary one."""
    ends, kind = list[float](), TRACK_KINDS["composite"]
    for track in tracks:
        ends += [track.mean or 0, *(track.interval or ()), *(track.differences.values() if track.primary else ())]
        kind = track.kind
    reach = round_up(max(map(abs, ends), default=0) or 1)
    return Scale(min(reach, 100) if kind.unit == "points" else reach, kind.sign)


def is_too_small_to_show(track: TrackResult) -> bool:
    return track.kind.number(abs(track.mean or 0)) == track.kind.number(0)


def arrow(track: TrackResult) -> str:
    """It follows the sign of the difference. The colour says whether that is good."""
    return "=" if track.leaning == "level" or is_too_small_to_show(track) else "▲" if (track.mean or 0) > 0 else "▼"


def colour(track: TrackResult, result: LaneResult) -> str:
    """Green is for a lead that the campaign supports. Calibration has no colour."""
    if not result.valid or track.leaning == "level" or is_too_small_to_show(track):
        return ""
    if track.leaning == "worse":
        return "bad"
    return "good" if result.answer in ("better", "as good, and cheaper") else ""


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
        lanes=lane_words,
        track_kinds=TRACK_KINDS,
        arrow=arrow,
        colour=colour,
        scale_for=scale_for,
        curves=lane_curves(report),
        scatter=score_against_cost(runs),
        most_dots=MAX_DOTS,
        link=link,
        has_packed_runs=not all(link(pair.pair_id, lane_id) for pair in report.pairs for lane_id in pair.lanes),
    )


def write_campaign_page(report: CampaignReport, store: Store) -> None:
    def link(pair: str, lane_id: str) -> str | None:
        return None if archive_of(store.place(pair, lane_id)) else f"runs/{pair}/{lane_id}/{PAGE}"

    store.files.write(PAGE, campaign_page(report, link))
