"""The page of a campaign."""

import math
from collections.abc import Callable
from typing import NamedTuple, get_args

from m2000.campaigns.formats.report import CampaignReport, Rung, TrackResult
from m2000.reports.campaign import basis, reasons
from m2000.reports.pages.render import render

MAX_DOTS = 200


class Plot(NamedTuple):
    """Places from 0 to 100 across a track's chart, which reaches from `-reach` to `reach`."""

    reach: int
    dots: list[tuple[str, float, float, int]]
    mean: float
    interval: list[float]


def _plot(track: TrackResult) -> Plot:
    ends = [*track.differences.values(), *(track.interval or ())]
    reach = min(10 * math.ceil(max([1.0, *map(abs, ends)]) / 10), 100)

    def place(value: float) -> float:
        return round(50 + 47 * min(max(value / reach, -1), 1), 2)

    shown = list(track.differences.items())[:MAX_DOTS]
    dots = [
        (pair, difference, place(difference), 10 + index * 7 % 30) for index, (pair, difference) in enumerate(shown)
    ]
    return Plot(reach, dots, place(track.mean or 0), list(map(place, track.interval or ())))


def campaign_page(report: CampaignReport, link: Callable[[str, str], str], home: str | None = None) -> str:
    """`link` gives the address of the page of a pair's lane."""
    return render(
        "campaign",
        "sort.js",
        home=home,
        report=report,
        rungs=get_args(Rung),
        basis=basis(report),
        reasons=list(reasons(report)),
        plots={track.track: _plot(track) for track in report.tracks},
        link=link,
    )
