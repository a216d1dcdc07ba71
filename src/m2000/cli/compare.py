"""`m2000 compare`."""

from pathlib import Path
from typing import Annotated

import typer

from m2000.agents.recipe import NAMES
from m2000.campaigns.comparison import RECIPE_NAME, ComparisonFolder
from m2000.campaigns.draft import new_campaign
from m2000.campaigns.inputs import Inputs
from m2000.campaigns.lock import read_lock
from m2000.campaigns.statistics import least_p
from m2000.cli import campaign, conducting, entrants, lanes
from m2000.cli.isolation import SandboxOption, sandbox_for_entrants
from m2000.cli.output import note
from m2000.conductor.command import anchored, require_program
from m2000.conductor.environment import read_settings
from m2000.conductor.limits import RETRIES
from m2000.documents.problems import bad_input
from m2000.tasks.table import SCENARIO_NAMES, find_scenario

PAIRS = 6
JOBS = 2


def command(
    scenario: conducting.ScenarioArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or an unfinished comparison to resume.")],
    changes: Annotated[
        list[Path],
        typer.Option("--with", metavar="DIR", exists=True, file_okay=False, help="Starting files to try. Repeatable."),
    ],
    agent: entrants.AgentName = None,
    model: entrants.Model = None,
    agent_arg: entrants.AgentArguments = None,
    entrant: entrants.Entrant = None,
    by_hand: Annotated[bool, typer.Option("--by-hand", help="Hand out workspaces instead.")] = False,
    scripted: lanes.Scripted = False,
    label: Annotated[str | None, typer.Option(metavar="TEXT", help="The baseline's name.")] = None,
    pairs: lanes.Pairs = None,
    looks: lanes.Looks = None,
    primary: lanes.Primary = "composite",
    phase_timeout: entrants.PhaseTimeout = None,
    retries: entrants.Retries = RETRIES,
    max_cost: entrants.MaxCost = None,
    pass_env: entrants.PassEnv = None,
    env: entrants.Settings = None,
    home_from: entrants.HomeFrom = None,
    show: entrants.Show = None,
    reach: entrants.Reach = None,
    jobs: campaign.Jobs = None,
    scheduler: campaign.Scheduler = None,
    capture: campaign.Pictures = True,
    sandbox: SandboxOption = True,
    json_out: conducting.JsonOut = None,
) -> None:
    """Compare an agent alone with the same agent given a folder of starting files. The same command resumes.

    Example: m2000 compare season-black --agent codex --with my-notes --pairs 6 --out notes-trial
    """
    if by_hand and (agent or entrant):
        raise bad_input("", "takes no --agent or --entrant", "Leave one of them out", "--by-hand")
    tool = None if by_hand else entrants.chosen_agent(entrant, agent, model, agent_arg)
    if entrant and not scheduler:
        require_program(anchored(entrant), None, "--entrant")
    if not by_hand and not scheduler:
        sandbox = sandbox_for_entrants(sandbox, [tool.command if tool else entrant or ""])
    chosen, early = find_scenario(scenario), lanes.read_looks(looks)
    reference = scenario if scenario in SCENARIO_NAMES else f"scenarios/{chosen.scenario_id}.json"
    copies = {reference: Path(scenario)} if scenario not in SCENARIO_NAMES else {}
    copies |= {RECIPE_NAME: Path(agent)} if agent and agent not in NAMES else {}
    name = label or (f"{tool.recipe.name} {model or ''}".strip() if tool else "the entrant")
    baseline = {
        "label": name,
        "entrant": entrant and anchored(entrant),
        "agent": RECIPE_NAME if RECIPE_NAME in copies else agent,
        "model": tool and model,
        "agentArgs": agent_arg,
        "byHand": by_hand,
        "scripted": scripted,
        "processType": "model-plus-operator" * by_hand,
        "env": read_settings(env or []),
    }
    candidates, names = [], [folder.resolve().name for folder in changes]
    for side, folder, own in zip("BCDEFGH" * len(changes), changes, names, strict=False):
        copies[place := f"lanes/{side}"] = folder
        words = f"{name} with {own}" if names.count(own) == 1 else f"{name} with {own} ({side})"
        candidates.append({**baseline, "label": words, "startingFiles": place})
    enough = next(count for count in range(PAIRS, 20) if least_p(count, len(changes)) <= 0.05)
    draft = new_campaign(
        out.resolve().name,
        (reference, chosen),
        [baseline, *candidates],
        pairs or max(early, default=enough),
        {"model": model, "runtime": tool and tool.recipe.name, "phaseSeconds": phase_timeout, "passEnv": pass_env},
        {"primaryTrack": primary, "looks": early},
        visual=primary == "visual",
    )
    frozen = read_lock(file := ComparisonFolder(draft, copies).open(out))
    for place, private in (frozen.lock.private_files or {}).items():
        entrants.tell_private(copies[place], private)
    note(f"Frozen as {frozen.digest}")
    lanes.warn_of_design(frozen.campaign)
    lanes.warn_of_twins(Inputs.read(file, frozen.lock))
    if by_hand:
        campaign.next_workspace(file, None, jobs, capture, sandbox, json_out)
    else:
        jobs = jobs or (None if scheduler else JOBS)
        campaign.run(file, None, jobs, scheduler, retries, max_cost, home_from, show, reach, capture, sandbox, json_out)
