"""`m2000 compare`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from m2000.agents.recipe import NAMES
from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.planning.comparison import RECIPE_NAME, ComparisonFolder
from m2000.campaigns.planning.draft import LaneChoice, new_campaign
from m2000.campaigns.planning.inputs import Inputs
from m2000.campaigns.planning.lock import read_lock
from m2000.campaigns.planning.reuse import EarlierBaseline
from m2000.campaigns.stored.store import Store
from m2000.cli import campaigning, conducting, entrant_options, lane_options, set_up_options
from m2000.cli.compared_lanes import compared_lanes
from m2000.cli.set_up_options import COMMAND_HELP, FILES_HELP, HOME_HELP, change_option
from m2000.conductor.checkup import check_entrant
from m2000.conductor.entrant.command import require_program
from m2000.conductor.entrant.spec import RETRIES, Entrant, RunLimits, RunSpec, SetUp
from m2000.conductor.load_check import REMEDY, compared, first_requests
from m2000.conductor.task.registry import bank_for, find_scenario, is_built_in, task_for
from m2000.conductor.task.scenario import ConductedScenario
from m2000.documents.problems import InputError, bad_input
from m2000.documents.text import printable
from m2000.games.variant import Variant
from m2000.reports.estimate import Workload, estimate_lines
from m2000.reports.subjects import finished_runs, subject_at
from m2000.statistics.corrections import least_p
from m2000.system.faults import BenchmarkFault
from m2000.system.trees import remove
from m2000.terminal.isolation import SandboxOption, sandbox_if_present
from m2000.terminal.output import note

PAIRS = 6


def command(
    scenario: conducting.ScenarioArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or an unfinished comparison to resume.")],
    changes: Annotated[list[Path] | None, change_option("--with", f"{FILES_HELP} Repeatable.")] = None,
    old: Annotated[Path | None, change_option("--baseline", "The baseline's files, to compare old with new.")] = None,
    with_home: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", exists=True, file_okay=False, help=HOME_HELP)
    ] = None,
    with_setup: Annotated[list[str] | None, typer.Option(metavar="CMD", help=COMMAND_HELP)] = None,
    acts_later: Annotated[
        bool, typer.Option("--acts-later", help="The change shows in no first request, as with a hook at a chat's end.")
    ] = False,
    agent: entrant_options.AgentName = None,
    model: entrant_options.Model = None,
    agent_arg: entrant_options.AgentArguments = None,
    entrant: entrant_options.Command = None,
    by_hand: Annotated[bool, typer.Option("--by-hand", help="Hand out workspaces instead.")] = False,
    scripted: lane_options.Scripted = False,
    label: Annotated[str | None, typer.Option(metavar="TEXT", help="The baseline's name.")] = None,
    pairs: lane_options.Pairs = None,
    looks: lane_options.Looks = None,
    primary: lane_options.Primary = "composite",
    fail_if_worse: campaigning.AllowedLoss = None,
    summary: campaigning.Summary = None,
    reuse: Annotated[
        Path | None, typer.Option(metavar="EARLIER", exists=True, help="Take the baseline's runs from that comparison.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what it would take.")] = False,
    like: Annotated[
        Path | None, typer.Option(metavar="EARLIER", help="The run or comparison from which --dry-run estimates.")
    ] = None,
    phase_timeout: entrant_options.PhaseTimeout = None,
    retries: entrant_options.Retries = RETRIES,
    max_cost: entrant_options.MaxCost = None,
    pass_env: entrant_options.PassEnv = None,
    env: entrant_options.Settings = None,
    home_from: entrant_options.HomeFrom = None,
    show: entrant_options.Show = None,
    reach: entrant_options.Reach = None,
    meter: set_up_options.Meter = True,
    jobs: campaigning.Jobs = None,
    scheduler: campaigning.Scheduler = None,
    capture: campaigning.Pictures = True,
    sandbox: SandboxOption = True,
    json_out: conducting.JsonOut = None,
) -> None:
    """Compare an agent alone with the same agent given a change to its set-up. The same command resumes.

    Example: m2000 compare sprint-blue --agent codex --with my-notes --pairs 6 --out notes-trial
    """
    if by_hand and (agent or entrant):
        raise bad_input("", "takes no --agent or --entrant", "Leave one of them out", "--by-hand")
    if not (changes or with_home or with_setup):
        raise bad_input("", "there is nothing to compare", "Give --with, --with-home or --with-setup")
    if by_hand and fail_if_worse is not None:
        remedy = "Give it to `m2000 campaign report` when the runs are over"
        raise bad_input("", "cannot wait for runs by hand", remedy, "--fail-if-worse")
    if like and not dry_run:
        raise bad_input("", "is only for an estimate", "Add --dry-run", "--like")
    if summary and not dry_run:
        campaigning.begin_summary(summary, [old, *(changes or ()), *(with_home or ())], out)
    earlier = EarlierBaseline(reuse) if reuse else None
    candidates = lane_options.candidate_fields(
        {"--with": changes, "--with-home": with_home, "--with-setup": with_setup}
    )
    track = lane_options.read_track(primary)
    player = Entrant()
    if not by_hand:
        player = entrant_options.chosen_entrant(entrant, agent, model, agent_arg, pass_env, env)
    if not by_hand and not scheduler:
        if player.command:
            require_program(player.command, None, "--entrant")
        sandbox = entrant_options.sandbox_for_entrants(sandbox, [player.shell_command, *(with_setup or ())])
    shared = RunSpec(
        entrant=Entrant(wants_meter=meter),
        set_up=SetUp(home_from=home_from),
        limits=RunLimits(retries=retries, max_cost=max_cost),
        isolation=entrant_options.chosen_isolation(sandbox, show, reach),
    )
    chosen, early = find_scenario(scenario), lane_options.read_looks(looks)
    copies, reference = dict[str, Path](), scenario
    if not is_built_in(scenario):
        reference = f"scenarios/{chosen.scenario_id}.json"
        copies[reference] = Path(scenario)
    if agent and agent not in NAMES:
        copies[RECIPE_NAME], agent = Path(agent), RECIPE_NAME
    name = label or player.label or "the entrant"
    baseline = LaneChoice(name, entrant, agent, model, agent_arg or (), env or (), scripted=scripted)
    with compared_lanes(baseline, old, candidates, acts_later) as (lanes, folders):
        copies |= folders
        runtime = player.agent.recipe.name if player.agent else None
        enough = next(count for count in range(PAIRS, 20) if least_p(count, len(candidates)) <= 0.05)
        draft = new_campaign(
            out.resolve().name,
            (reference, chosen),
            lanes,
            pairs or max(early, default=max(enough, len(earlier.pairs) if earlier else 0)),
            {"model": model, "runtime": runtime, "phaseSeconds": phase_timeout, "passEnv": pass_env},
            {"primaryTrack": track, "looks": early},
            visual=track == "visual",
        )
        draft = earlier.with_its_variants(draft) if earlier else draft
        if fail_if_worse is not None and least_p(len(draft.pairs), 1) > draft.decision_rules.alpha:
            note(f"warning: the gate will fail, since an interval needs {PAIRS} pairs.")
        task = task_for(chosen.schema_version)
        at_once = jobs or (1 if by_hand else campaigning.usual_jobs(task, shared))
        if dry_run:
            reused = min(len(earlier.pairs), len(draft.pairs)) if earlier else 0
            _tell_estimate(draft, chosen, reused, at_once, like or reuse)
            return
        frozen = read_lock(file := ComparisonFolder(draft, copies).open(out))
    for place, private in (frozen.lock.private_files or {}).items():
        entrant_options.tell_private(copies[place], private)
    if not any(out.glob("receipts/*")):
        with _removed_on_failure(out):
            inputs = Inputs.read(file, frozen.lock)
            if earlier:
                version = check_entrant(inputs.spec("A", shared, out)) if player.agent else None
                earlier.require_alike(frozen.lock, version, sandbox_if_present(sandbox) if by_hand else sandbox)
            if player.agent and not scheduler:
                _require_loading(inputs, shared, out)
    if earlier:
        earlier.copy_into(frozen, Store(out))
    note(f"Frozen as {frozen.digest}")
    lane_options.warn_of_design(frozen.campaign)
    lane_options.warn_of_twins(Inputs.read(file, frozen.lock))
    campaign = campaigning.NamedCampaign(file, json_out=json_out, allowed_loss=fail_if_worse, summary=summary)
    if by_hand:
        campaigning.play_by_hand(campaign, shared, jobs, capture)
    else:
        campaigning.play(campaign, shared, jobs if scheduler else at_once, scheduler, capture)


def _tell_estimate(draft: Campaign, scenario: ConductedScenario, reused: int, jobs: int, like: Path | None) -> None:
    task = task_for(scenario.schema_version)
    steps = task.author(scenario, bank_for(task, None), Variant(draft.pairs[0].variant)).steps()
    runs, unit = len(draft.pairs) * len(draft.lane_ids) - reused, "chat" if task.in_chats else "phase"
    earlier = [run.folder for run in finished_runs(subject_at(like))] if like else []
    lines = estimate_lines(Workload(scenario.scenario_id, runs, reused, len(steps), unit, jobs), earlier)
    typer.echo("\n".join(map(printable, lines)))


@contextmanager
def _removed_on_failure(out: Path) -> Iterator[None]:
    """A comparison that fails a check before anything is played is removed, and can be begun again."""
    try:
        yield
    except (InputError, BenchmarkFault):
        if not (out / "runs").exists():
            remove(out)
        raise


def _require_loading(inputs: Inputs, shared: RunSpec, out: Path) -> None:
    requests = {}
    for lane_id in inputs.campaign.lane_ids:
        check_entrant(spec := inputs.spec(lane_id, shared, out))
        with inputs.whole_set_up(lane_id, spec) as whole:
            requests[lane_id] = first_requests(whole)
        if lane_id != "A":
            check = compared(requests["A"], requests[lane_id])
            note(printable(f"Lane {lane_id}: {'; '.join(check.lines())}."))
            if check.cause_of_refusal and not inputs.campaign.lane(lane_id).acts_later:
                is_twin = ("A", lane_id) in inputs.twins
                remedy = "Its files are the same as the baseline's, so check which you named" if is_twin else REMEDY
                raise bad_input("", f"would test nothing: {check.cause_of_refusal}", remedy, f"lane {lane_id}")
