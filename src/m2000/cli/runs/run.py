"""`m2000 run`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from m2000.cli import conducting, entrant_options, set_up_options
from m2000.conductor.checkup import checked
from m2000.conductor.conduct import Supervisor, conduct
from m2000.conductor.entrant.command import require_program
from m2000.conductor.entrant.process import CommandEntrant
from m2000.conductor.entrant.spec import RETRIES, RunLimits, RunSpec, SetUp
from m2000.conductor.stored.folder import RunFolder
from m2000.documents.problems import bad_input
from m2000.terminal.isolation import SandboxOption
from m2000.terminal.output import note, status_line


def command(
    scenario: conducting.ScenarioArgument,
    out: conducting.Out,
    agent: entrant_options.AgentName = None,
    model: entrant_options.Model = None,
    agent_arg: entrant_options.AgentArguments = None,
    entrant: entrant_options.Command = None,
    label: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Its name in results. Default: the agent's.")
    ] = None,
    variant: conducting.VariantOption = None,
    phase_timeout: entrant_options.PhaseTimeout = None,
    retries: entrant_options.Retries = RETRIES,
    max_cost: entrant_options.MaxCost = None,
    pass_env: entrant_options.PassEnv = None,
    env: entrant_options.Settings = None,
    home_from: entrant_options.HomeFrom = None,
    start_from: conducting.StartFrom = None,
    with_home: set_up_options.WithHome = None,
    with_setup: set_up_options.WithSetup = None,
    meter: set_up_options.Meter = True,
    bank: conducting.BankOption = None,
    hide: Annotated[list[Path] | None, typer.Option(metavar="PATH", help="Also hide this from the entrant.")] = None,
    show: entrant_options.Show = None,
    reach: entrant_options.Reach = None,
    process_type: conducting.Process = "other",
    capture: Annotated[bool, typer.Option(help="Capture the last commit for the run's page.")] = True,
    sandbox: SandboxOption = True,
    json_out: conducting.JsonOut = None,
) -> None:
    """Conduct a run for an agent tool or any command. The same command line resumes it.

    Example: m2000 run sprint-green --agent claude-code --out runs/first
    """
    player = entrant_options.chosen_entrant(entrant, agent, model, agent_arg, pass_env, env, start_from)
    if player.command:
        require_program(player.command, start_from, "--entrant")
    if label is None and not player.label:
        raise bad_input("", "is missing", "Give the entrant a name", "--label")
    for word in (entrant or "").split():
        if not word.startswith(("/", "./")) and os.path.isfile(word):
            note(f"warning: the entrant runs in its own workspace. For this folder's {word}, write ./{word}")
    assignment = conducting.chosen_assignment(scenario, variant, bank)
    sandboxed = entrant_options.sandbox_for_entrants(sandbox, filter(None, [player.shell_command, with_setup]))
    spec = RunSpec(
        entrant=replace(
            player, label=player.label if label is None else label, process_type=process_type, wants_meter=meter
        ),
        set_up=SetUp(
            starting_files=start_from,
            home_from=home_from,
            home_files=with_home,
            command=set_up_options.set_up_command(with_setup, start_from),
        ),
        limits=RunLimits(phase_timeout, retries, max_cost),
        isolation=entrant_options.chosen_isolation(sandboxed, show, reach),
    ).hiding(path.resolve() for path in hide or ())
    spec = checked(assignment, conducting.guarded(spec, out, scenario, bank))
    entrant_options.tell_access(spec)
    with status_line() as (say, show_status):
        process = CommandEntrant(spec, lambda pulse: show_status(f"phase {pulse.phase}, {pulse}"))
        conduct(folder := RunFolder(out), assignment, spec, process, Supervisor(say, say))
    conducting.illustrate(folder, sandboxed, capture)
    conducting.show_result(folder, json_out)
