"""The options that say who the entrant is, and what it is given."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from m2000.agents.recipe import NAMES, Agent, find_recipe
from m2000.cli.output import note
from m2000.conductor.access import servers_of
from m2000.conductor.missing import named_but_not_shown
from m2000.conductor.setup import Host
from m2000.documents.problems import StrPath, bad_input
from m2000.system.network import LOCALHOST, Server, reachable, read_server

Entrant = Annotated[str | None, typer.Option(metavar="CMD", help="Run by the shell in the workspace, once a phase.")]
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
MaxCost = Annotated[
    float | None, typer.Option(metavar="USD", min=0, help="Stop, resumably, after the phase that passes this.")
]


def chosen_agent(entrant: str | None, name: str | None, model: str | None, arguments: list[str] | None) -> Agent | None:
    if (entrant is None) == (name is None):
        raise bad_input("", "give either --agent or --entrant", f"Use --agent with one of {', '.join(NAMES)}")
    if name is not None:
        return Agent(find_recipe(name), model, arguments or ())
    if model or arguments:
        raise bad_input("", "--model and --agent-arg go with --agent", "Put them into your own command")
    if not (entrant or "").strip():
        raise bad_input("", "is blank", "Give the command that does a phase", "--entrant")
    return None


def chosen_servers(texts: list[str] | None) -> list[Server]:
    return list(map(read_server, texts or ()))


def tell_access(host: Host, who: str = "The entrant") -> None:
    """Before anything is spent: what of this machine it can reach, and what it may miss."""
    if not host.sandboxed:
        return
    if servers := [str(server) for server in reachable(servers_of(host)) if server.host == LOCALHOST]:
        note(f"{who} can reach {', '.join(servers)} on this machine, as its settings name.")
    for sentence in named_but_not_shown(host):
        note(f"warning: {sentence}.")


def tell_private(folder: StrPath, names: Sequence[str]) -> None:
    if names:
        listed = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
        note(f"Private in {folder}, as git ignores them or they hold a secret: {listed}.")
        note("  The entrant gets them. m2000 neither commits nor publishes them.")
