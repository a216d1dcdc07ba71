"""`m2000 doctor`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from m2000.cli import entrant_options, set_up_options
from m2000.conductor import checkup
from m2000.conductor.entrant.access import servers_of
from m2000.conductor.entrant.meter_choice import why_unmetered
from m2000.conductor.entrant.missing import named_but_not_shown
from m2000.conductor.entrant.spec import Entrant, RunSpec, SetUp, read_settings
from m2000.conductor.load_check import REMEDY, compared, first_requests
from m2000.documents.problems import bad_input
from m2000.documents.text import printable
from m2000.system.faults import BenchmarkFault
from m2000.system.sandbox.bubblewrap import why_missing
from m2000.system.sandbox.network import reachable
from m2000.terminal.isolation import SandboxOption
from m2000.terminal.output import CHECK_FAILED


def command(
    agent: entrant_options.AgentName = None,
    model: entrant_options.Model = None,
    agent_arg: entrant_options.AgentArguments = None,
    entrant: entrant_options.Command = None,
    pass_env: entrant_options.PassEnv = None,
    env: entrant_options.Settings = None,
    home_from: entrant_options.HomeFrom = None,
    change: Annotated[Path | None, set_up_options.change_option("--with", set_up_options.FILES_HELP)] = None,
    with_home: set_up_options.WithHome = None,
    with_setup: set_up_options.WithSetup = None,
    meter: set_up_options.Meter = True,
    show: entrant_options.Show = None,
    reach: entrant_options.Reach = None,
    free: Annotated[bool, typer.Option("--free", help="Do not ask the agent's model anything.")] = False,
    sandbox: SandboxOption = True,
) -> None:
    """Try all that a run will need, and say how to mend each failure. Exits with 1 if there is one.

    With a change, it says for free whether that reaches the model, and asks the model nothing.

    Example: m2000 doctor --agent codex
    """
    player = Entrant(settings=read_settings(env or ()), pass_env=pass_env or ())
    if agent or entrant:
        player = entrant_options.chosen_entrant(entrant, agent, model, agent_arg, pass_env, env)
    if (has_change := bool(change or with_home or with_setup)) and not agent:
        raise bad_input("", "a change is checked with an agent tool", "Give --agent")
    confined, tool = sandbox and not why_missing(), player.agent
    isolation = entrant_options.chosen_isolation(confined, show, reach)
    spec = RunSpec(entrant=replace(player, wants_meter=meter), set_up=SetUp(home_from=home_from), isolation=isolation)
    passes = [
        _try("sandbox", _check_sandbox) if sandbox else True,
        _try("git", checkup.check_git),
        _try("Python games", partial(checkup.check_game_program, "python3", confined)),
        _try("entrant's shell", partial(checkup.check_shell, spec)),
    ]
    _try("Rust games", partial(checkup.check_rust_build, confined), "only `pilot` and games in Rust need it")
    if entrant:
        passes.append(_try("the command", partial(checkup.check_command, spec)))
    if confined and (servers := reachable(servers_of(spec))):
        print(printable(f"note  the entrant can reach the web, and {', '.join(map(str, servers[:20]))}"))
    if tool:
        for sentence in named_but_not_shown(spec):
            print(printable(f"note  {sentence}"))
        passes.append(_try(tool.recipe.name, partial(checkup.check_agent, tool, spec)))
        reason = why_unmetered(spec)
        print(printable(f"note  it is not metered, as {reason}" if reason else "ok    the meter: carries its key"))
        may_start = (
            passes[-1] and confined == sandbox
        )  # a model's commands, or a set-up's, never run unconfined unasked
        if may_start and has_change:
            with set_up_options.as_folders([change]) as [folder]:
                command = set_up_options.set_up_command(with_setup, folder)
                changed = replace(spec.set_up, starting_files=folder, home_files=with_home, command=command)
                passes.append(_try("the change", partial(_check_change, spec, replace(spec, set_up=changed))))
        elif may_start and not free:
            passes.append(_try("its model", partial(checkup.check_model, tool, spec)))
    if not all(passes):
        raise typer.Exit(CHECK_FAILED)


def _check_change(baseline: RunSpec, candidate: RunSpec) -> str:
    check = compared(first_requests(baseline), first_requests(candidate))
    if check.differs is None:
        raise BenchmarkFault(check.lines()[0])
    if check.cause_of_refusal:
        raise BenchmarkFault(f"{'; '.join(check.lines())}. {REMEDY}")
    return "; ".join(check.lines())


def _check_sandbox() -> str:
    if reason := why_missing():
        raise BenchmarkFault(reason)
    return "bubblewrap works"


def _try(subject: str, check: Callable[[], str | None], optional: str = "") -> bool:
    try:
        print(printable(f"ok    {subject}: {check() or 'starts'}"), flush=True)
    except BenchmarkFault as fault:
        print(
            printable(f"note  {subject}: {fault} ({optional})" if optional else f"FAIL  {subject}: {fault}"), flush=True
        )
        return False
    return True
