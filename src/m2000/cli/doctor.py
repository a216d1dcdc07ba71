"""`m2000 doctor`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from m2000.cli import entrants
from m2000.cli.isolation import SandboxOption
from m2000.cli.output import CHECK_FAILED
from m2000.conductor import checkup
from m2000.conductor.access import servers_of
from m2000.conductor.command import anchored
from m2000.conductor.environment import passed_values, read_settings
from m2000.conductor.missing import named_but_not_shown
from m2000.conductor.setup import Host
from m2000.documents.text import printable
from m2000.system.faults import BenchmarkFault
from m2000.system.network import reachable
from m2000.system.sandbox import why_missing


def command(
    agent: entrants.AgentName = None,
    model: entrants.Model = None,
    agent_arg: entrants.AgentArguments = None,
    entrant: entrants.Entrant = None,
    pass_env: entrants.PassEnv = None,
    env: entrants.Settings = None,
    home_from: entrants.HomeFrom = None,
    show: entrants.Show = None,
    reach: entrants.Reach = None,
    free: Annotated[bool, typer.Option("--free", help="Do not ask the agent's model anything.")] = False,
    sandbox: SandboxOption = True,
) -> None:
    """Try all that a run will need, and say how to mend each failure. Exits with 1 if there is one.

    Example: m2000 doctor --agent codex
    """
    tool = entrants.chosen_agent(entrant, agent, model, agent_arg) if agent or entrant else None
    confined = sandbox and not why_missing()
    host = Host(
        sandboxed=confined,
        command=tool.command if tool else anchored(entrant or ""),
        agent=tool,
        settings=read_settings(env or []),
        passed=passed_values(pass_env or [], tool),
        home_from=home_from,
        shown=show or (),
        servers=entrants.chosen_servers(reach),
    )
    passes = [
        _try("sandbox", _check_sandbox) if sandbox else True,
        _try("git", checkup.check_git),
        _try("Python games", partial(checkup.check_game_program, "python3", confined)),
        _try("entrant's shell", partial(checkup.check_shell, host)),
    ]
    _try("Rust games", partial(checkup.check_rust_build, confined), "only `pilot` and games in Rust need it")
    if entrant:
        passes.append(_try("the command", partial(checkup.check_command, host)))
    if confined and (servers := reachable(servers_of(host))):
        print(printable(f"note  the entrant can reach the web, and {', '.join(map(str, servers[:20]))}"))
    if tool:
        for sentence in named_but_not_shown(host):
            print(printable(f"note  {sentence}"))
        passes.append(_try(tool.recipe.name, partial(checkup.check_agent, tool, host)))
        if passes[-1] and not free and confined == sandbox:  # a model's commands never run unconfined unasked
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
