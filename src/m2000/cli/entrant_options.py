"""The options that say who the entrant is, and what it is given."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from m2000.agents.providers import KEY_VARIABLES
from m2000.agents.recipe import NAMES, Agent, find_recipe
from m2000.conductor.entrant.access import servers_of
from m2000.conductor.entrant.command import anchored, is_own_script
from m2000.conductor.entrant.meter_choice import why_unmetered
from m2000.conductor.entrant.missing import named_but_not_shown
from m2000.conductor.entrant.spec import Entrant, Isolation, RunSpec, read_settings
from m2000.documents.problems import StrPath, bad_input
from m2000.system.sandbox.bubblewrap import why_missing
from m2000.system.sandbox.network import LOCALHOST, reachable, read_server
from m2000.terminal.isolation import sandbox_if_present
from m2000.terminal.output import note

Command = Annotated[str | None, typer.Option(metavar="CMD", help="Run by the shell in the workspace, once a phase.")]
AgentName = Annotated[
    str | None, typer.Option("--agent", metavar="NAME|FILE", help=f"A recipe file, or {', '.join(NAMES)}.")
]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="The agent's model. Default: the tool's own.")]
AgentArguments = Annotated[list[str] | None, typer.Option(metavar="WORD", help="An argument for the tool. Repeatable.")]
PassEnv = Annotated[list[str] | None, typer.Option(metavar="NAME", help="A secret to pass to the entrant.")]
Settings = Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="A setting that is no secret.")]
HomeFrom = Annotated[
    Path | None, typer.Option(metavar="DIR", exists=True, file_okay=False, help="Files for each new HOME.")
]
Show = Annotated[
    list[Path] | None, typer.Option(metavar="PATH", exists=True, help="Also let the entrant read this. Repeatable.")
]
Reach = Annotated[
    list[str] | None, typer.Option(metavar="[HOST:]PORT", help="Also let the entrant reach this server. Repeatable.")
]
PhaseTimeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", min=0.01, max=604_800, help="Default: the scenario's.")
]
Retries = Annotated[int, typer.Option(metavar="N", min=0, max=100, help="Restarts of a phase whose provider fails.")]
MaxCost = Annotated[float | None, typer.Option(metavar="USD", min=0, help="Stop, resumably, once this is spent.")]


def chosen_entrant(
    command: str | None,
    agent: str | None,
    model: str | None,
    arguments: list[str] | None,
    pass_env: list[str] | None,
    settings: list[str] | None,
    starting_files: Path | None = None,
) -> Entrant:
    """Its label is that of its agent, if it has one."""
    if (command is None) == (agent is None):
        raise bad_input("", "give either --agent or --entrant", f"Use --agent with one of {', '.join(NAMES)}")
    entrant = Entrant(settings=read_settings(settings or ()), pass_env=pass_env or ())
    if agent is not None:
        tool = Agent(find_recipe(agent), model, arguments or ())
        return replace(entrant, agent=tool, label=f"{tool.recipe.name} {model or ''}".strip())
    if model or arguments:
        raise bad_input("", "--model and --agent-arg go with --agent", "Put them into your own command")
    if not command or not command.strip():
        raise bad_input("", "is blank", "Give the command that does a phase", "--entrant")
    return replace(entrant, command=anchored(command, starting_files))


def chosen_isolation(sandboxed: bool, show: list[Path] | None, reach: list[str] | None) -> Isolation:
    shown = [path.absolute() for path in show or ()]
    return Isolation(sandboxed, shown=shown, servers=list(map(read_server, reach or ())))


def tell_access(spec: RunSpec, who: str = "The entrant") -> None:
    """Say what of this machine the entrant can reach and what it may miss, before anything is spent."""
    if (reason := why_unmetered(spec)) and (spec.entrant.agent or not KEY_VARIABLES.isdisjoint(spec.entrant.variables)):
        note(f"{who} is not metered, as {reason}. Its usage is its own word.")
    if not spec.isolation.sandboxed:
        return
    if servers := [str(server) for server in reachable(servers_of(spec)) if server.host == LOCALHOST]:
        note(f"{who} can reach {', '.join(servers)} on this machine, as its settings name.")
    for sentence in named_but_not_shown(spec):
        note(f"warning: {sentence}.")


def tell_private(folder: StrPath, names: Sequence[str]) -> None:
    if names:
        listed = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
        note(f"Private in {folder}, as git ignores them or they hold a secret: {listed}.")
        note("  The entrant gets them. m2000 neither commits nor publishes them.")


def sandbox_for_entrants(wanted: bool, commands: Iterable[str]) -> bool:
    """Only m2000's own scripts go on without one, unless the operator says so."""
    if wanted and (reason := why_missing()) and not all(map(is_own_script, commands)):
        remedy = "Or pass --no-sandbox, if you trust the entrant's model with this machine and all your files"
        raise bad_input("", f"the entrant would run unconfined, because {reason}", remedy)
    return sandbox_if_present(wanted)
