"""`m2000 doctor`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from m2000.agents.recipe import Agent, find_recipe
from m2000.cli import entrants
from m2000.cli.isolation import SandboxOption
from m2000.cli.output import CHECK_FAILED
from m2000.conductor import checkup
from m2000.conductor.environment import passed_values, read_settings
from m2000.conductor.setup import Host
from m2000.documents.text import printable
from m2000.system.faults import BenchmarkFault
from m2000.system.sandbox import why_missing


def command(
    agent: entrants.AgentName = None,
    model: entrants.Model = None,
    agent_arg: entrants.AgentArguments = None,
    pass_env: entrants.PassEnv = None,
    env: entrants.Settings = None,
    home_from: entrants.HomeFrom = None,
    free: Annotated[bool, typer.Option("--free", help="Do not ask the agent's model anything.")] = False,
    sandbox: SandboxOption = True,
) -> None:
    """Try all that a run will need, and say how to mend each failure. Exits with 1 if there is one.

    Example: m2000 doctor --agent codex
    """
    tool = Agent(find_recipe(agent), model, agent_arg or ()) if agent else None
    confined, passed = sandbox and not why_missing(), passed_values(pass_env or [], tool)
    host = Host(confined, home_from, passed, settings=read_settings(env or []))
    passes = [
        _try("sandbox", _check_sandbox) if sandbox else True,
        _try("git", checkup.check_git),
        _try("Python games", partial(checkup.check_game_program, "python3", confined)),
        _try("entrant's shell", partial(checkup.check_shell, host)),
    ]
    _try("Rust games", partial(checkup.check_rust_build, confined), "only `pilot` and games in Rust need it")
    if tool:
        passes.append(_try(tool.recipe.name, partial(checkup.check_agent, tool, host)))
        if passes[-1] and not free:
            passes.append(_try("its model", partial(checkup.check_model, tool, host)))
    if not all(passes):
        raise typer.Exit(CHECK_FAILED)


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
