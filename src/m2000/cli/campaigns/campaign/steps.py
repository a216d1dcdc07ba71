"""The steps of `m2000 campaign`, from the freeze to the report."""

from typing import Annotated

import typer

from m2000.campaigns.planning.inputs import Inputs, lock_path
from m2000.campaigns.planning.lock import freeze as freeze_inputs
from m2000.campaigns.planning.lock import read_lock
from m2000.campaigns.running.by_hand import take_back
from m2000.campaigns.running.progress import read_progress
from m2000.cli import entrant_options, set_up_options
from m2000.cli.campaigning import (
    AllowedLoss,
    File,
    Jobs,
    NamedCampaign,
    Out,
    Pictures,
    Scheduler,
    Summary,
    play,
    play_by_hand,
    write_report,
)
from m2000.cli.conducting import Force, JsonOut
from m2000.cli.lane_options import warn_of_commands, warn_of_twins
from m2000.conductor.entrant.spec import RETRIES, Entrant, Isolation, RunLimits, RunSpec, SetUp
from m2000.documents.text import printable
from m2000.terminal.isolation import SandboxOption
from m2000.terminal.output import deliver


def freeze(file: File, out: Out = None) -> None:
    """Lock the campaign, its inputs and the rules of scoring. No entrant is started.

    Example: m2000 campaign freeze examples/campaign/smoke.json
    """
    frozen = freeze_inputs(file, NamedCampaign(file, out).store.path)
    warn_of_twins(inputs := Inputs.read(file, frozen.lock))
    warn_of_commands(inputs)
    for folder, names in (frozen.lock.private_files or {}).items():
        entrant_options.tell_private(file.parent / folder, names)
    print(printable(f"Frozen in {lock_path(file)}. Keep both files private until the last run has ended."))
    print("To preregister the campaign, publish this digest now:")
    print(frozen.digest)


def run(
    file: File,
    out: Out = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    retries: entrant_options.Retries = RETRIES,
    max_cost: entrant_options.MaxCost = None,
    home_from: entrant_options.HomeFrom = None,
    show: entrant_options.Show = None,
    reach: entrant_options.Reach = None,
    meter: set_up_options.Meter = True,
    capture: Pictures = False,
    sandbox: SandboxOption = True,
    json_out: JsonOut = None,
) -> None:
    """Run every lane of every pair, then report. The same command resumes.

    Example: m2000 campaign run examples/campaign/smoke.json --jobs 2
    """
    shared = RunSpec(
        entrant=Entrant(wants_meter=meter),
        set_up=SetUp(home_from=home_from),
        limits=RunLimits(retries=retries, max_cost=max_cost),
        isolation=entrant_options.chosen_isolation(sandbox, show, reach),
    )
    play(NamedCampaign(file, out, json_out), shared, jobs, scheduler, capture)


def next_workspace(
    file: File,
    out: Out = None,
    jobs: Jobs = None,
    capture: Pictures = False,
    sandbox: SandboxOption = True,
    json_out: JsonOut = None,
) -> None:
    """Hand out the next workspace of the lanes that are played by hand.

    Example: m2000 campaign next ab.json
    """
    play_by_hand(NamedCampaign(file, out, json_out), RunSpec(isolation=Isolation(sandbox)), jobs, capture)


def submit(
    file: File,
    name: Annotated[str | None, typer.Argument(metavar="[PAIR/LANE]", help="Needed if several runs are open.")] = None,
    force: Force = False,
    out: Out = None,
    jobs: Jobs = None,
    capture: Pictures = False,
    sandbox: SandboxOption = True,
    json_out: JsonOut = None,
) -> None:
    """Take back a workspace that was played by hand, and hand out the next.

    Example: m2000 campaign submit ab.json pair-1/A
    """
    campaign, shared = NamedCampaign(file, out, json_out), RunSpec(isolation=Isolation(sandbox))
    play_by_hand(campaign, shared, jobs, capture, first=lambda agenda: take_back(agenda, name, force))


def status(file: File, out: Out = None, json_out: JsonOut = None) -> None:
    """Say how far a campaign has come. It shows no score, so that nobody stops at a lucky moment.

    Example: m2000 campaign status examples/campaign/smoke.json
    """
    campaign, frozen = NamedCampaign(file, out), read_lock(file)
    progress, at_work = read_progress(frozen, campaign.store)
    lines = progress.lines()
    if not at_work:
        by_hand = all(frozen.campaign.lane(lane_id).by_hand for lane_id in frozen.campaign.lane_ids)
        next_step = "next" if by_hand else "run"
        lines.append(f"Next: {campaign.typed('report' if progress.finished == progress.runs else next_step)}")
    deliver("\n".join(map(printable, lines)), progress.model_dump_json(indent=2) + "\n", json_out)


def report(
    file: File, out: Out = None, json_out: JsonOut = None, fail_if_worse: AllowedLoss = None, summary: Summary = None
) -> None:
    """Compare the lanes, and write report.json, .csv, .md and .html beside the runs.

    Example: m2000 campaign report examples/campaign/smoke.json
    """
    write_report(NamedCampaign(file, out, json_out, fail_if_worse, summary))
