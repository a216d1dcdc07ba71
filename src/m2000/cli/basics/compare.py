"""`m2000 compare`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from m2000.agents.recipe import NAMES
from m2000.campaigns.planning.comparison import RECIPE_NAME, ComparisonFolder
from m2000.campaigns.planning.draft import LaneChoice, lane_letter, new_campaign
from m2000.campaigns.planning.inputs import Inputs
from m2000.campaigns.planning.lock import read_lock
from m2000.cli import campaigning, conducting, entrant_options, lane_options, set_up_options
from m2000.cli.set_up_options import COMMAND_HELP, FILES_HELP, HOME_HELP
from m2000.conductor.checkup import check_entrant
from m2000.conductor.entrant.command import require_program
from m2000.conductor.entrant.spec import RETRIES, Entrant, RunLimits, RunSpec, SetUp
from m2000.conductor.load_check import REMEDY, compared, first_requests
from m2000.conductor.task.registry import find_scenario, is_built_in
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.documents.text import printable
from m2000.statistics.corrections import least_p
from m2000.system.faults import BenchmarkFault
from m2000.system.trees import remove
from m2000.terminal.isolation import SandboxOption
from m2000.terminal.output import note

PAIRS = 6
JOBS = 2


def command(
    scenario: conducting.ScenarioArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or an unfinished comparison to resume.")],
    changes: Annotated[
        list[Path] | None, typer.Option("--with", metavar="DIR|FILE", exists=True, help=f"{FILES_HELP} Repeatable.")
    ] = None,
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
    lanes, names = [baseline], [_name_of(candidate) for candidate in candidates]
    with set_up_options.as_folders([candidate.get("--with") for candidate in candidates]) as folders:
        for index, (candidate, folder, own) in enumerate(zip(candidates, folders, names, strict=True), start=1):
            lane_id, home = lane_letter(index), candidate.get("--with-home")
            copies |= {
                place: source
                for place, source in ((f"lanes/{lane_id}", folder), (f"lanes/{lane_id}-home", home))
                if source
            }
            lanes.append(
                baseline._replace(
                    label=f"{name} with {own}" if names.count(own) == 1 else f"{name} with {own} ({lane_id})",
                    starting_files=f"lanes/{lane_id}" if folder else None,
                    home_files=f"lanes/{lane_id}-home" if home else None,
                    set_up_command=set_up_options.set_up_command(candidate.get("--with-setup"), folder),
                    acts_later=acts_later,
                )
            )
        runtime = player.agent.recipe.name if player.agent else None
        enough = next(count for count in range(PAIRS, 20) if least_p(count, len(candidates)) <= 0.05)
        draft = new_campaign(
            out.resolve().name,
            (reference, chosen),
            lanes,
            pairs or max(early, default=enough),
            {"model": model, "runtime": runtime, "phaseSeconds": phase_timeout, "passEnv": pass_env},
            {"primaryTrack": track, "looks": early},
            visual=track == "visual",
        )
        frozen = read_lock(file := ComparisonFolder(draft, copies).open(out))
    for place, private in (frozen.lock.private_files or {}).items():
        entrant_options.tell_private(copies[place], private)
    if player.agent and not scheduler and not any((out / "receipts").iterdir()):
        _require_loading(Inputs.read(file, frozen.lock), shared, out)
    note(f"Frozen as {frozen.digest}")
    lane_options.warn_of_design(frozen.campaign)
    lane_options.warn_of_twins(Inputs.read(file, frozen.lock))
    campaign = campaigning.NamedCampaign(file, json_out=json_out)
    if by_hand:
        campaigning.play_by_hand(campaign, shared, jobs, capture)
    else:
        campaigning.play(campaign, shared, jobs or (None if scheduler else JOBS), scheduler, capture)


def _name_of(candidate: Mapping[str, Any]) -> str:
    path = candidate.get("--with") or candidate.get("--with-home")
    return str(path.resolve().name) if path else "its set-up"


def _require_loading(inputs: Inputs, shared: RunSpec, out: Path) -> None:
    """Nothing has been played yet, so a comparison that fails this is removed, and can be begun again when mended."""
    try:
        for problem in _loading_problems(inputs, shared, out):
            raise InputError([problem])
    except (InputError, BenchmarkFault):
        remove(out)
        raise


def _loading_problems(inputs: Inputs, shared: RunSpec, out: Path) -> Iterator[Problem]:
    requests = {}
    for lane_id in inputs.campaign.lane_ids:
        check_entrant(spec := inputs.spec(lane_id, shared, out))
        with inputs.whole_set_up(lane_id, spec) as whole:
            requests[lane_id] = first_requests(whole)
        if lane_id != "A":
            check = compared(requests["A"], requests[lane_id])
            note(printable(f"Lane {lane_id}: {'; '.join(check.lines())}."))
            if check.cause_of_refusal and not inputs.campaign.lane(lane_id).acts_later:
                yield Problem("", f"lane {lane_id}", f"would test nothing: {check.cause_of_refusal}", REMEDY)
