"""`m2000 run`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from m2000.cli import conducting, entrants
from m2000.cli.isolation import SandboxOption, sandbox_for_entrants
from m2000.cli.output import note, status_line
from m2000.conductor.checkup import prepared
from m2000.conductor.command import anchored, require_program
from m2000.conductor.conduct import conduct
from m2000.conductor.environment import passed_values, read_settings
from m2000.conductor.folder import RunFolder
from m2000.conductor.limits import RETRIES, StopRules
from m2000.conductor.setup import Host
from m2000.documents.problems import bad_input


def command(
    scenario: conducting.ScenarioArgument,
    out: conducting.Out,
    agent: entrants.AgentName = None,
    model: entrants.Model = None,
    agent_arg: entrants.AgentArguments = None,
    entrant: entrants.Entrant = None,
    label: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Its name in results. Default: the agent's.")
    ] = None,
    variant: conducting.VariantOption = None,
    phase_timeout: entrants.PhaseTimeout = None,
    retries: entrants.Retries = RETRIES,
    max_cost: entrants.MaxCost = None,
    pass_env: entrants.PassEnv = None,
    env: entrants.Settings = None,
    home_from: entrants.HomeFrom = None,
    start_from: conducting.StartFrom = None,
    bank: conducting.BankOption = None,
    hide: Annotated[list[Path] | None, typer.Option(metavar="PATH", help="Also hide this from the entrant.")] = None,
    show: entrants.Show = None,
    reach: entrants.Reach = None,
    process_type: conducting.Process = "other",
    capture: Annotated[bool, typer.Option(help="Capture the last commit for the run's page.")] = True,
    sandbox: SandboxOption = True,
    json_out: conducting.JsonOut = None,
) -> None:
    """Conduct a run for an agent tool or any command. The same command line resumes it.

    Example: m2000 run season-green --agent claude-code --out runs/first
    """
    if tool := entrants.chosen_agent(entrant, agent, model, agent_arg):
        line = tool.identity
        label = f"{tool.recipe.name} {model or ''}".strip() if label is None else label
    else:
        require_program(line := anchored(entrant or "", start_from), start_from, "--entrant")
    if label is None:
        raise bad_input("", "is missing", "Give the entrant a name", "--label")
    setup = conducting.make_setup(scenario, label, process_type, variant, bank, start_from, line, phase_timeout)
    for word in (entrant or "").split():
        if not word.startswith(("/", "./")) and os.path.isfile(word):
            note(f"warning: the entrant runs in its own workspace. For this folder's {word}, write ./{word}")
    hidden = [
        *conducting.secret_files(out, scenario, bank, start_from, home_from),
        *(path.resolve() for path in hide or ()),
    ]
    host = Host(
        command=tool.command if tool else line,
        agent=tool,
        settings=read_settings(env or []),
        passed=passed_values(pass_env or [], tool),
        home_from=home_from,
        given=[start_from] if start_from else [],
        hidden=hidden,
        shown=show or (),
        servers=entrants.chosen_servers(reach),
        sandboxed=sandbox_for_entrants(sandbox, [line]),
    )
    setup, player = prepared(conducting.with_private_files(setup, host), host)
    entrants.tell_access(host)
    with status_line() as (say, show_status):
        limits = StopRules(retries, lambda: max_cost)
        conduct(folder := RunFolder(out), setup, host, replace(player, show=show_status), say, limits)
    conducting.illustrate(folder, host.sandboxed, capture)
    conducting.show_result(folder, json_out)
