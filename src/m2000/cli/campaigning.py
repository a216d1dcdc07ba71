"""What `compare` and the steps of `campaign` share: playing the runs, handing them out, and writing the report."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from m2000.campaigns.analysis.answers import gate
from m2000.campaigns.analysis.report import campaign_report
from m2000.campaigns.analysis.verify import REPORT
from m2000.campaigns.planning.inputs import UNDO, Inputs, lock_path
from m2000.campaigns.planning.lock import read_lock
from m2000.campaigns.running.agenda import Agenda
from m2000.campaigns.running.by_hand import HandedOut, hand_out
from m2000.campaigns.running.pools import cluster_pool, local_pool
from m2000.campaigns.running.progress import CampaignProgress
from m2000.campaigns.running.schedule import Coordinator
from m2000.campaigns.stored.store import Store, campaign_file, default_out
from m2000.cli.entrant_options import sandbox_for_entrants, tell_access
from m2000.conductor.checkup import check_entrant, check_machine
from m2000.conductor.entrant.spec import RunSpec
from m2000.conductor.stored.folder import PAGE
from m2000.conductor.task.parts import Task
from m2000.documents.problems import InputError, bad_input
from m2000.documents.text import counted, printable, typed
from m2000.reports.campaign import campaign_csv, campaign_markdown, campaign_summary, campaign_text
from m2000.reports.pages.campaign import write_campaign_page
from m2000.reports.pages.run import write_lane_page
from m2000.reports.status import chat_lines
from m2000.system.files import is_inside, refuse_to_overwrite, write_atomic
from m2000.terminal.isolation import sandbox_if_present
from m2000.terminal.output import STDOUT, deliver, note, status_line

File = Annotated[
    Path, typer.Argument(metavar="CAMPAIGN", help="The campaign's file, or its folder.", callback=campaign_file)
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Its runs. Default: the file's name, ending in .out.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", min=1, max=256, help="Runs at once.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use a dask cluster's workers.")]
GATE_HELP = "Exit with 1 unless the interval rules out a loss of more than so many points."
AllowedLoss = Annotated[float | None, typer.Option("--fail-if-worse", metavar="POINTS", min=0, max=100, help=GATE_HELP)]
Summary = Annotated[
    Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write the answer as Markdown, for a pull request.")
]
Pictures = Annotated[bool, typer.Option("--capture/--no-capture", help="Give each run's page a picture of its game.")]


JOBS_THAT_WAIT = 12
JOBS_THAT_COMPUTE = 2


def usual_jobs(task: Task, shared: RunSpec) -> int:
    """A sprint's agents mostly wait for their provider. Other tasks build games, and a local model needs the cores."""
    return JOBS_THAT_WAIT if task.in_chats and not shared.isolation.servers else JOBS_THAT_COMPUTE


@dataclass(frozen=True)
class NamedCampaign:
    """A frozen campaign as a command names it. `out` is given only if its runs are not in the usual place."""

    file: Path
    out: Path | None = None
    json_out: str | None = None
    allowed_loss: float | None = None
    """The points of a gate."""
    summary: Path | None = None

    @property
    def store(self) -> Store:
        return Store(self.out or default_out(self.file))

    def typed(self, step: str, *words: str) -> str:
        return typed("campaign", step, self.file, *words, *(["--out", self.out] if self.out else []))


def begin_summary(summary: Path, inputs: Iterable[Path | None], out: Path) -> None:
    """Until there is an answer, the summary says so. A new folder `out` has to stay empty."""
    if any(is_inside(summary, each) for each in inputs if each):
        raise bad_input(summary, "belongs to a set-up that is compared", "Choose another file", "--summary")
    if not is_inside(summary, out):
        write_atomic(summary, "The comparison stopped before it had an answer. Its log says why.\n")


def play(campaign: NamedCampaign, shared: RunSpec, jobs: int | None, scheduler: str | None, pictures: bool) -> None:
    """Play every lane that has a command, then hand out the others or report. `shared` holds for all lanes."""
    inputs = Inputs.read(campaign.file, read_lock(campaign.file).lock)
    if not scheduler:
        commands = filter(None, map(inputs.command, inputs.campaign.lane_ids))
        shared = _with_sandbox(shared, sandbox_for_entrants(shared.isolation.sandboxed, commands))
        _check_lanes(inputs, campaign.store, shared)
    kind, sandboxed = inputs.scenario.schema_version, shared.isolation.sandboxed
    usual = usual_jobs(inputs.task, shared) if inputs.task.in_chats else 1
    with status_line() as (say, show):
        agenda = _agenda(campaign, shared, pictures, say)
        with cluster_pool(scheduler, jobs, kind, sandboxed) if scheduler else local_pool(jobs or usual) as pool:
            Coordinator(agenda, pool, _progress_teller(say, show)).run()
    if agenda.due():
        play_by_hand(campaign, shared, None, pictures)
    else:
        write_report(campaign)


def _agenda(campaign: NamedCampaign, shared: RunSpec, pictures: bool, say: Callable[[str], None]) -> Agenda:
    write_page = partial(write_lane_page, lane_ids=read_lock(campaign.file).campaign.lane_ids)
    return Agenda(campaign.file, campaign.store, shared, pictures, say, write_page)


def _with_sandbox(spec: RunSpec, sandboxed: bool) -> RunSpec:
    return replace(spec, isolation=replace(spec.isolation, sandboxed=sandboxed))


def _check_lanes(inputs: Inputs, store: Store, shared: RunSpec) -> None:
    """What `m2000 doctor` can find out for free."""
    check_machine(inputs.task, inputs.scenario, shared.isolation.sandboxed)
    inputs.require_private_parts()
    if problems := list(inputs.command_problems()):
        raise InputError(problems)
    for lane_id in filter(inputs.command, inputs.campaign.lane_ids):
        spec = inputs.spec(lane_id, shared, store.path)
        tell_access(spec, f"Lane {lane_id}")
        check_entrant(spec)


def _progress_teller(say: Callable[[str], None], show: Callable[[str], None]) -> Callable[[CampaignProgress], None]:
    """Each new step of a run gets a line that stays."""
    said: dict[str, str] = {}

    def tell(progress: CampaignProgress) -> None:
        for name, lane in progress.working.items():
            if lane.step and said.get(name) != lane.step:
                say(f"{name}: {lane.step}")
            said[name] = lane.step
        clocks = [f"{name} {lane.clock}".rstrip() for name, lane in progress.working.items()]
        show("; ".join([progress.headline(), *clocks]))

    return tell


def play_by_hand(
    campaign: NamedCampaign,
    shared: RunSpec,
    jobs: int | None,
    pictures: bool,
    first: Callable[[Agenda], None] = lambda agenda: None,
) -> None:
    """Do `first`, then hand out the next workspaces, or report if there are none."""
    # A wipe deletes the workspace, which may be the current folder.
    campaign = replace(campaign, file=campaign.file.absolute(), out=campaign.out and campaign.out.absolute())
    shared = _with_sandbox(shared, sandbox_if_present(shared.isolation.sandboxed))
    with (agenda := _agenda(campaign, shared, pictures, note)).held():
        first(agenda)
        handed, due = hand_out(agenda, jobs or 1), agenda.due()
    lines = [line for each in handed for line in _instructions(campaign, each)]
    if due and not handed:
        lines = [f"No run by hand is due. The others go on with: {campaign.typed('run')}"]
    if due or campaign.json_out:
        facts = [
            {
                "run": run.name,
                "phasesDone": len(status.record.phases),
                "workspace": str(status.workspace),
                "message": str(status.message) if status.message else None,
            }
            for run, status in handed
        ]
        text = json.dumps({"finished": not due, "open": facts}, indent=2) + "\n"
        deliver("\n".join(map(printable, lines)), text, campaign.json_out)
    if not due:
        write_report(replace(campaign, json_out=None), quiet=campaign.json_out == STDOUT)


def _instructions(campaign: NamedCampaign, handed: HandedOut) -> list[str]:
    run, status = handed
    lines = [f"{run} ({status.record.entrant.label}): phase {len(status.record.phases) + 1} of {status.phases}"]
    if status.message:
        lines += (f"  {line}" for line in chat_lines(status))
    else:
        if status.wiped or not status.record.phases:
            lines.append("  Use a new chat, and bring nothing along.")
        lines += [f"  Workspace: {status.workspace}", "  Read .m2000/prompt.md in it, and do what it asks."]
    return [*lines, f"  Then: {campaign.typed('submit', run.name)}"]


def write_report(campaign: NamedCampaign, quiet: bool = False) -> None:
    file, store, json_out = campaign.file, campaign.store, campaign.json_out
    if json_out and json_out != STDOUT:
        refuse_to_overwrite(json_out, [file, lock_path(file)])
    if campaign.summary:
        refuse_to_overwrite(campaign.summary, [file, lock_path(file)])
    found, points = campaign_report(file, store), campaign.allowed_loss
    gates = {result.lane: gate(found, result, points) for result in found.candidates if points is not None}
    texts = {REPORT: found.to_json(), "report.csv": campaign_csv(found), "report.md": campaign_markdown(found)}
    for name, text in texts.items():
        store.files.write(name, text)
    write_campaign_page(found, store)
    if campaign.summary:
        write_atomic(campaign.summary, campaign_summary(found, gates))
    if not quiet:
        deliver(campaign_text(found, gates), texts[REPORT], json_out)
    if left := sum(pair.status == "unfinished" for pair in found.pairs):
        note(f"Unfinished: {counted(left, 'pair')}. `m2000 campaign run` goes on with them.")
    if found.differs_from_lock:
        note(f"No finished run is played again. {UNDO}.")
    note(f"Page: {store.path / PAGE}")
    if failed := {lane_id: result for lane_id, result in gates.items() if not result.passes}:
        for lane_id, result in failed.items():
            note(f"Lane {lane_id} fails the gate: {result.words}.")
        raise typer.Exit(1)
