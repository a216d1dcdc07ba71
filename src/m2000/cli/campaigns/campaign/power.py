"""`m2000 campaign power`."""

from pathlib import Path
from statistics import fmean, variance
from typing import Annotated

import typer

from m2000.campaigns.analysis.report import campaign_report
from m2000.campaigns.formats.campaign import MAX_PAIRS, Campaign
from m2000.campaigns.formats.report import CampaignReport
from m2000.campaigns.formats.tracks import TRACK_KINDS
from m2000.campaigns.stored.store import Store, campaign_file, default_out
from m2000.cli import lane_options
from m2000.documents.loader import load
from m2000.documents.problems import bad_input
from m2000.documents.scores.usage import dollars
from m2000.statistics.power import MOST_PAIRS, SPREAD, Design

POWER = 0.8


def power(
    file: Annotated[
        Path | None, typer.Argument(metavar="[CAMPAIGN]", help="For its design and, if it has runs, their figures.")
    ] = None,
    difference: Annotated[
        list[float] | None, typer.Option(metavar="D", min=1e-9, max=1e15, help="The true lead to find. Repeatable.")
    ] = None,
    spread: Annotated[
        float | None,
        typer.Option(
            metavar="S", min=0, max=1e15, help=f"The standard deviation of a pair's difference. Default: {SPREAD:g}."
        ),
    ] = None,
    pairs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MAX_PAIRS, help="Also give the power of so many pairs.")
    ] = None,
    looks: lane_options.Looks = None,
    lane_count: Annotated[int | None, typer.Option("--lanes", metavar="N", min=2, max=8, help="Default: 2.")] = None,
    hours_per_run: Annotated[float | None, typer.Option(metavar="H", min=0, max=1e6, help="For the totals.")] = None,
    cost_per_run: Annotated[float | None, typer.Option(metavar="USD", min=0, max=1e9, help="For the totals.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Its runs, if not in the usual place.")] = None,
) -> None:
    """Say how many pairs, hours and dollars it takes to find a real lead on the primary track.

    Example: m2000 campaign power --difference 3 --hours-per-run 2.5
    """
    campaign = load(file := campaign_file(file), Campaign) if file else None
    alpha = campaign.decision_rules.alpha if campaign else 0.05
    store = Store(out or default_out(file)) if file else None
    report = campaign_report(file, store) if file and store and (store.path / "runs").is_dir() else None
    kind = TRACK_KINDS[campaign.decision_rules.primary_track if campaign else "composite"]
    lane_count = lane_count or (len(campaign.lane_ids) if campaign else 2)
    plan = sorted({*lane_options.read_looks(looks), *filter(None, [pairs])}) or (campaign.looks if campaign else [])
    if report:
        measured, hours, cost = _measured(report)
        spread = measured if spread is None else spread
        hours_per_run, cost_per_run = hours_per_run or hours, cost_per_run or cost
    if kind.unit != "points" and (spread is None or not difference):
        raise bad_input("", f"the primary track is in {kind.unit}", "Give --difference and --spread in that unit")
    spread = SPREAD if spread is None else spread

    def totals(count: float) -> str:
        runs = count * lane_count
        hours = f"{runs * hours_per_run:,.1f} hours" if hours_per_run is not None else "hours unknown"
        return f"{runs:.0f} runs, {hours}, {'cost unknown' if cost_per_run is None else dollars(runs * cost_per_run)}"

    print(f"Paired permutation test at {alpha:g}, {lane_count} lanes, a spread of {kind.amount(spread)}.")
    for lead in difference or (3, 5, 10, 15):
        needed = (design := Design(lead, spread, alpha, lane_count - 1)).pairs_for(POWER)
        answer = f"{needed} pairs ({totals(needed)})" if needed else f"more than {MOST_PAIRS} pairs"
        print(f"A lead of {kind.amount(lead)}: {POWER:.0%} power needs {answer}.")
        if plan:
            chance, mean = design.outcome(plan)
            spent = f"on average {mean:.1f} pairs, {totals(mean)}" if len(plan) > 1 else totals(mean)
            print(f"  With {', '.join(map(str, plan))} pairs: power {chance:.1%} ({spent}).")
    if hours_per_run is None or cost_per_run is None:
        print("For what is unknown, name an earlier campaign, or give --hours-per-run and --cost-per-run.")


def _measured(report: CampaignReport) -> tuple[float | None, float | None, float | None]:
    """The spread of the primary track's differences, and the hours and dollars of a run."""
    columns = [list(result.primary.differences.values()) for result in report.candidates]
    variances = [variance(column) for column in columns if len(column) > 1]
    runs = [lane.scores for pair in report.pairs for lane in pair.lanes.values()]
    seconds, costs = [run["time"] for run in runs], [run["cost"] for run in runs if "cost" in run]
    return (
        fmean(variances) ** 0.5 if variances else None,
        fmean(seconds) / 3600 if seconds else None,
        fmean(costs) if costs else None,
    )
