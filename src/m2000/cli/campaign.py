"""`m2000 campaign`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from m2000.campaigns.draft import new_campaign
from m2000.campaigns.formats.campaign import MAX_PAIRS, Campaign, Track
from m2000.campaigns.formats.shared import SIDES
from m2000.campaigns.inputs import Inputs, lock_path
from m2000.campaigns.lock import freeze as freeze_inputs
from m2000.campaigns.lock import read_lock
from m2000.campaigns.pools import cluster_pool, local_pool
from m2000.campaigns.report import campaign_report
from m2000.campaigns.schedule import Coordinator
from m2000.campaigns.statistics import MOST_PAIRS, Power
from m2000.campaigns.store import Store, default_out
from m2000.cli.conducting import JsonOut
from m2000.cli.isolation import SandboxOption, sandbox_if_present
from m2000.cli.output import STDOUT, deliver, note
from m2000.conductor.command import anchored, require_program
from m2000.conductor.environment import passed_values
from m2000.conductor.folder import PAGE
from m2000.documents.loader import load
from m2000.documents.problems import bad_input
from m2000.documents.text import counted, printable
from m2000.reports.campaign import campaign_csv, campaign_markdown, campaign_text
from m2000.reports.pages.campaign import campaign_page
from m2000.reports.pages.run import write_run_page
from m2000.system.files import refuse_to_overwrite, write_atomic
from m2000.tasks.table import SCENARIO_NAMES, TASKS, find_scenario

command = typer.Typer(
    help="Compare two set-ups in paired runs.\n\nExample: m2000 campaign power --win-rate 0.8", no_args_is_help=True
)

PAIRS = 20

File = Annotated[Path, typer.Argument(metavar="CAMPAIGN", help="The campaign file.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Its runs. Default: the file's name, ending in .out.")]


@command.command()
def init(
    file: File,
    baseline: Annotated[str, typer.Option(metavar="CMD", help="Lane A's entrant command.")],
    candidate: Annotated[str, typer.Option(metavar="CMD", help="Lane B's entrant command.")],
    baseline_label: Annotated[str, typer.Option(metavar="TEXT", help="Lane A's name.")] = "baseline",
    candidate_label: Annotated[str, typer.Option(metavar="TEXT", help="Lane B's name.")] = "candidate",
    scenario: Annotated[str, typer.Option(metavar="NAME|FILE", help="What both lanes do.")] = "pilot",
    pairs: Annotated[int, typer.Option(metavar="N", min=1, max=MAX_PAIRS, help="See `campaign power`.")] = PAIRS,
    primary: Annotated[Track, typer.Option(help="The track that decides.")] = "mechanical",
    model: Annotated[str, typer.Option(metavar="TEXT", help="The model of both lanes.")] = "not stated",
    runtime: Annotated[str, typer.Option(metavar="TEXT", help="The runtime of both lanes.")] = "not stated",
    phase_timeout: Annotated[float | None, typer.Option(metavar="SECONDS", min=0.01, help="For both lanes.")] = None,
    pass_env: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A secret for both lanes.")] = None,
    visual: Annotated[bool, typer.Option(help="Capture each game for a blind review.")] = True,
) -> None:
    """Write a campaign file that is ready to freeze.

    Example: m2000 campaign init ab.json --baseline ./plain.sh --candidate ./with-notes.sh
    """
    if os.path.lexists(file):
        raise bad_input(file, "already exists", "Choose a new name")
    reference = scenario if scenario in SCENARIO_NAMES else os.path.relpath(scenario, file.parent)
    controls = {"model": model, "runtime": runtime, "phaseSeconds": phase_timeout, "passEnv": pass_env}
    a, b = (baseline_label, anchored(baseline)), (candidate_label, anchored(candidate))
    campaign = new_campaign(
        file, (reference, find_scenario(scenario)), {"A": a, "B": b}, pairs, controls, primary, visual
    )
    write_atomic(file, campaign.to_json())
    print(printable(f"Wrote {file} with {counted(pairs, 'pair')}. Read it, then: m2000 campaign freeze {file}"))
    if not Power(1, 0, campaign.decision_rules.alpha, len(campaign.tracks)).of(pairs):
        note(f"warning: {counted(pairs, 'pair')} can never be significant. See `m2000 campaign power`.")


@command.command()
def freeze(file: File, out: Out = None) -> None:
    """Lock the campaign, its inputs and the rules of scoring. No entrant is started.

    Example: m2000 campaign freeze examples/campaign/smoke.json
    """
    frozen = freeze_inputs(file, out or default_out(file))
    print(printable(f"Frozen in {lock_path(file)}. To preregister it, publish only this digest:"))
    print(frozen.digest)


@command.command()
def run(
    file: File,
    out: Out = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", min=1, max=256, help="Runs at once. Default: 1.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use a dask cluster's workers.")] = None,
    sandbox: SandboxOption = True,
) -> None:
    """Run every lane of every pair, then report. The same command resumes.

    Example: m2000 campaign run examples/campaign/smoke.json --jobs 2
    """
    inputs = Inputs.read(file, read_lock(file).lock)
    if not scheduler:
        passed_values(inputs.campaign.controls.pass_env)
        for side in SIDES:
            command_line, start = inputs.campaign.lane(side).entrant or "", inputs.folders(side).get("startingFiles")
            require_program(command_line, start, f"{file}: lane {side}")
        sandbox = sandbox_if_present(sandbox)
    coordinator = Coordinator(file, Store(out or default_out(file)), sandbox, note, write_run_page)
    module = TASKS[inputs.scenario.schema_version]
    with cluster_pool(scheduler, jobs, module) if scheduler else local_pool(jobs or 1) as pool:
        coordinator.run(pool)
    report(file, out)


@command.command()
def report(file: File, out: Out = None, json_out: JsonOut = None) -> None:
    """Compare the lanes, and write report.json, .csv, .md and .html beside the runs.

    Example: m2000 campaign report examples/campaign/smoke.json
    """
    store = Store(out or default_out(file))
    if json_out and json_out != STDOUT:
        refuse_to_overwrite(json_out, [file, lock_path(file)])
    found = campaign_report(file, store)
    texts = {"report.json": found.to_json(), "report.csv": campaign_csv(found), "report.md": campaign_markdown(found)}
    for name, text in {**texts, PAGE: campaign_page(found, lambda pair, side: f"runs/{pair}/{side}/{PAGE}")}.items():
        store.files.write(name, text)
    deliver(campaign_text(found), texts["report.json"], json_out)
    if left := sum(pair.status == "unfinished" for pair in found.pairs):
        note(f"Unfinished: {counted(left, 'pair')}. `m2000 campaign run` goes on with them.")
    note(f"Page: {store.path / PAGE}")


@command.command()
def power(
    file: Annotated[Path | None, typer.Argument(metavar="[CAMPAIGN]", help="For its pairs, tracks and alpha.")] = None,
    win_rate: Annotated[
        list[float] | None, typer.Option(metavar="P", min=0, max=1, help="How often B wins a pair. Repeatable.")
    ] = None,
    tie_rate: Annotated[float, typer.Option(metavar="P", min=0, max=0.99, help="How often a pair is tied.")] = 0,
    pairs: Annotated[int | None, typer.Option(metavar="N", min=1, max=MAX_PAIRS, help=f"Default: {PAIRS}.")] = None,
    tracks: Annotated[int | None, typer.Option(metavar="N", min=1, max=4, help="Tested tracks. Default: 4.")] = None,
) -> None:
    """Say how likely a real lead on the primary track is to come out significant, and how many pairs it needs.

    Example: m2000 campaign power --win-rate 0.8 --tie-rate 0.1 --pairs 20
    """
    campaign = load(file, Campaign) if file else None
    pairs = pairs or (len(campaign.pairs) if campaign else PAIRS)
    tracks, alpha = (
        tracks or (len(campaign.tracks) if campaign else 4),
        campaign.decision_rules.alpha if campaign else 0.05,
    )
    rates = win_rate or [share * (1 - tie_rate) for share in (0.6, 0.7, 0.8, 0.9, 1)]
    if not all(rate + tie_rate <= 1 + 1e-9 for rate in rates):
        raise bad_input("", "and --tie-rate add up to more than 1", "Lower one of them", "--win-rate")
    print(f"Exact sign test at {alpha:g}, corrected for {counted(tracks, 'track')}; {tie_rate:.0%} of pairs tie.")
    for rate in rates:
        model = Power(rate, tie_rate, alpha, tracks)
        needed = model.pairs_for(0.8) or f"more than {MOST_PAIRS}"
        print(f"If B wins {rate:.0%} of pairs: power {model.of(pairs):.1%} with {pairs} pairs; 80% needs {needed}.")
