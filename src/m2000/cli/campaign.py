"""`m2000 campaign`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from m2000.campaigns.agenda import Agenda, RunOptions
from m2000.campaigns.by_hand import hand_out, take_back
from m2000.campaigns.inputs import CHANGED, UNDO, Inputs, lock_path
from m2000.campaigns.lock import freeze as freeze_inputs
from m2000.campaigns.lock import read_lock
from m2000.campaigns.pools import cluster_pool, local_pool
from m2000.campaigns.progress import CampaignProgress, read_progress
from m2000.campaigns.report import campaign_report
from m2000.campaigns.schedule import Coordinator
from m2000.campaigns.store import Store, campaign_file, default_out
from m2000.campaigns.verify import REPORT
from m2000.cli import entrants
from m2000.cli.campaign_init import init
from m2000.cli.campaign_power import power
from m2000.cli.conducting import JsonOut
from m2000.cli.isolation import SandboxOption, sandbox_for_entrants, sandbox_if_present
from m2000.cli.lanes import warn_of_commands, warn_of_twins
from m2000.cli.output import STDOUT, deliver, note, status_line
from m2000.conductor.checkup import check_agent, check_machine
from m2000.conductor.command import require_writable_outputs
from m2000.conductor.environment import passed_values
from m2000.conductor.folder import PAGE
from m2000.conductor.limits import RETRIES
from m2000.conductor.setup import Host
from m2000.documents.problems import InputError
from m2000.documents.text import counted, printable, typed
from m2000.reports.campaign import campaign_csv, campaign_markdown, campaign_text
from m2000.reports.pages.campaign import campaign_page
from m2000.reports.pages.run import write_lane_page
from m2000.system.archives import archive_of
from m2000.system.files import refuse_to_overwrite
from m2000.tasks.table import TASKS

command = typer.Typer(
    help="Compare set-ups in paired runs, step by step.\n\nExample: m2000 campaign power --difference 10",
    no_args_is_help=True,
)
command.command()(init)

_LASTING_STEPS = ("phase", "waiting", "the provider", "warning", "capturing")

File = Annotated[
    Path, typer.Argument(metavar="CAMPAIGN", help="The campaign's file, or its folder.", callback=campaign_file)
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Its runs. Default: the file's name, ending in .out.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", min=1, max=256, help="Runs at once.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use a dask cluster's workers.")]
Pictures = Annotated[bool, typer.Option("--capture/--no-capture", help="Give each run's page a picture of its game.")]


@command.command()
def freeze(file: File, out: Out = None) -> None:
    """Lock the campaign, its inputs and the rules of scoring. No entrant is started.

    Example: m2000 campaign freeze examples/campaign/smoke.json
    """
    frozen = freeze_inputs(file, out or default_out(file))
    warn_of_twins(inputs := Inputs.read(file, frozen.lock))
    warn_of_commands(inputs)
    for folder, names in (frozen.lock.private_files or {}).items():
        entrants.tell_private(file.parent / folder, names)
    print(printable(f"Frozen in {lock_path(file)}. Keep both files private until the last run has ended."))
    print("To preregister the campaign, publish this digest now:")
    print(frozen.digest)


@command.command()
def run(
    file: File,
    out: Out = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    retries: entrants.Retries = RETRIES,
    max_cost: entrants.MaxCost = None,
    home_from: entrants.HomeFrom = None,
    show: entrants.Show = None,
    reach: entrants.Reach = None,
    capture: Pictures = False,
    sandbox: SandboxOption = True,
    json_out: JsonOut = None,
) -> None:
    """Run every lane of every pair, then report. The same command resumes.

    Example: m2000 campaign run examples/campaign/smoke.json --jobs 2
    """
    inputs = Inputs.read(file, read_lock(file).lock)
    store, module = Store(out or default_out(file)), TASKS[inputs.scenario.schema_version]
    if not scheduler:
        sandbox = sandbox_for_entrants(sandbox, filter(None, map(inputs.command, inputs.campaign.sides)))
    options = RunOptions(sandbox, retries, max_cost, home_from, capture, show or (), entrants.chosen_servers(reach))
    if not scheduler:
        _check_lanes(inputs, store, options)
    with status_line() as (say, show_status):
        agenda = Agenda(file, store, options, say, write_lane_page)
        with cluster_pool(scheduler, jobs, module, sandbox) if scheduler else local_pool(jobs or 1) as pool:
            Coordinator(agenda, pool, _shown(say, show_status)).run()
    if agenda.due():
        next_workspace(file, out, capture=capture, sandbox=sandbox, json_out=json_out)
    else:
        report(file, out, json_out)


def _check_lanes(inputs: Inputs, store: Store, options: RunOptions) -> None:
    """What `m2000 doctor` can find out for free."""
    check_machine(inputs.task, inputs.scenario, options.sandboxed)
    inputs.require_private_parts()
    if problems := list(inputs.command_problems()):
        raise InputError(problems)
    for side in inputs.campaign.sides:
        lane, folders, agent = inputs.lane(side), inputs.folders(side), inputs.agent(side)
        if lane.by_hand:
            continue
        host = Host(
            sandboxed=options.sandboxed,
            command=inputs.command(side),
            agent=agent,
            settings=lane.env,
            passed=passed_values(inputs.campaign.controls.pass_env, agent),
            home_from=folders.get("homeFrom", options.home_from),
            given=list(folders.values()),
            hidden=inputs.hidden(store.path),
            shown=options.shown,
            servers=options.servers,
        )
        if host.sandboxed:
            require_writable_outputs(host.command, f"lane {side}")
        entrants.tell_access(host, f"Lane {side}")
        if agent:
            check_agent(agent, host)


def _shown(say: Callable[[str], None], show: Callable[[object], None]) -> Callable[[CampaignProgress], None]:
    """Each run's new phase or wait gets a line that stays."""
    said: dict[str, str] = {}

    def tell(progress: CampaignProgress) -> None:
        for name, lane in progress.working.items():
            if said.get(name) != lane.step and lane.step.startswith(_LASTING_STEPS):
                say(f"{name}: {lane.step}")
            said[name] = lane.step
        show(
            "; ".join(
                [progress.headline(), *(f"{name} {lane.pulse[:5]}".rstrip() for name, lane in progress.working.items())]
            )
        )

    return tell


@command.command("next")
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
    _by_hand(file, out, jobs, RunOptions(sandbox_if_present(sandbox), pictures=capture), json_out, lambda agenda: None)


@command.command()
def submit(
    file: File,
    name: Annotated[str | None, typer.Argument(metavar="[PAIR/LANE]", help="Needed if several runs are open.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Hand in a missing or malformed answer as it is.")] = False,
    out: Out = None,
    jobs: Jobs = None,
    capture: Pictures = False,
    sandbox: SandboxOption = True,
    json_out: JsonOut = None,
) -> None:
    """Take back a workspace that was played by hand, and hand out the next.

    Example: m2000 campaign submit ab.json pair-1/A
    """
    options = RunOptions(sandbox_if_present(sandbox), pictures=capture)
    _by_hand(file, out, jobs, options, json_out, lambda agenda: take_back(agenda, name, force))


def _by_hand(
    file: Path,
    out: Path | None,
    jobs: int | None,
    options: RunOptions,
    json_out: str | None,
    first: Callable[[Agenda], None],
) -> None:
    file, out = file.absolute(), out and out.absolute()  # a wipe deletes the workspace, which may be the current folder
    with (agenda := Agenda(file, Store(out or default_out(file)), options, note, write_lane_page)).held():
        first(agenda)
        handed, due = hand_out(agenda, jobs or 1), agenda.due()
    elsewhere = ["--out", out] if out else []
    lines, facts = [], []
    for lane_run, state in handed:
        name, workspace = f"{lane_run.pair.pair_id}/{lane_run.side}", state.workspace
        facts.append({"run": name, "phasesDone": len(state.record.phases), "workspace": str(workspace)})
        lines += [f"{lane_run} ({state.record.entrant.label}): phase {len(state.record.phases) + 1} of {state.phases}"]
        lines += ["  Use a new chat, and bring nothing along."] * (state.wiped or not state.record.phases)
        lines += [f"  Workspace: {workspace}", "  Read .m2000/prompt.md in it, and do what it asks."]
        lines += [f"  Then: {typed('campaign', 'submit', file, name, *elsewhere)}"]
    if due and not handed:
        lines = [f"No run by hand is due. The others go on with: {typed('campaign', 'run', file, *elsewhere)}"]
    if due or json_out:
        text = json.dumps({"finished": not due, "open": facts}, indent=2) + "\n"
        deliver("\n".join(map(printable, lines)), text, json_out)
    if not due:
        _write_report(file, Store(out or default_out(file)), None, quiet=json_out == STDOUT)


@command.command()
def status(file: File, out: Out = None, json_out: JsonOut = None) -> None:
    """Say how far a campaign has come. It shows no score, so that nobody stops at a lucky moment.

    Example: m2000 campaign status examples/campaign/smoke.json
    """
    progress, at_work = read_progress(frozen := read_lock(file), Store(out or default_out(file)))
    by_hand = all(frozen.campaign.lane(side).by_hand for side in frozen.campaign.sides)
    step = "report" if progress.finished == progress.runs else "next" if by_hand else "run"
    hint = [f"Next: {typed('campaign', step, file, *['--out', out] if out else [])}"] * (not at_work)
    text = "\n".join(map(printable, [*progress.lines(), *hint]))
    deliver(text, progress.model_dump_json(indent=2) + "\n", json_out)


@command.command()
def report(file: File, out: Out = None, json_out: JsonOut = None) -> None:
    """Compare the lanes, and write report.json, .csv, .md and .html beside the runs.

    Example: m2000 campaign report examples/campaign/smoke.json
    """
    _write_report(file, Store(out or default_out(file)), json_out)


def _write_report(file: Path, store: Store, json_out: str | None, quiet: bool = False) -> None:
    if json_out and json_out != STDOUT:
        refuse_to_overwrite(json_out, [file, lock_path(file)])
    found = campaign_report(file, store)
    texts = {REPORT: found.to_json(), "report.csv": campaign_csv(found), "report.md": campaign_markdown(found)}

    def link(pair: str, side: str) -> str:
        archive = archive_of(store.place(pair, side))
        return f"runs/{pair}/{archive.name}" if archive else f"runs/{pair}/{side}/{PAGE}"

    for name, text in {**texts, PAGE: campaign_page(found, link)}.items():
        store.files.write(name, text)
    if not quiet:
        deliver(campaign_text(found), texts[REPORT], json_out)
    if left := sum(pair.status == "unfinished" for pair in found.pairs):
        note(f"Unfinished: {counted(left, 'pair')}. `m2000 campaign run` goes on with them.")
    if any(reason.endswith(CHANGED) for pair in found.pairs for reason in pair.reasons):
        note(f"No finished run is played again. {UNDO}.")
    note(f"Page: {store.path / PAGE}")


command.command()(power)
