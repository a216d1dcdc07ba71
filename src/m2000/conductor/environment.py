"""An entrant's command as a process: its variables, and its sandbox."""

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from m2000.agents.recipe import Agent
from m2000.conductor.access import servers_of, view_of
from m2000.conductor.command import outputs_in
from m2000.conductor.context import Context
from m2000.conductor.setup import Host
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.documents.text import quoted
from m2000.system.places import installer_homes, plain_environment
from m2000.system.processes import Launch
from m2000.system.sandbox import confine_entrant

_XDG = {"CONFIG": ".config", "CACHE": ".cache", "DATA": ".local/share", "STATE": ".local/state"}
_RESERVED = re.compile(r"HOME|TMPDIR|TMP|TEMP|XDG_\w+|M2000_(CONTEXT|LANE|ARTIFACTS|OUTPUT|MODEL|RESUME)")


def passed_values(names: Sequence[str], agent: Agent | None = None) -> dict[str, str]:
    """The secrets: those that were named, and those of the agent's recipe that are set."""
    problems = []
    for name in names:
        if "=" in name:
            problems.append((f"{name.partition('=')[0]} comes with a value", "Export the variable, and pass its name"))
        elif _RESERVED.fullmatch(name):
            problems.append((f"{name} would outlive a wipe", "Use --home-from for files that the entrant needs"))
        elif name not in os.environ:
            problems.append((f"{name} is not set", "Export it first"))
    if problems:
        raise InputError(Problem("", "--pass-env", *problem) for problem in problems)
    own = [name for name in (agent.recipe.secrets if agent else ()) if os.environ.get(name)]
    return {name: os.environ[name] for name in (*names, *own)}


def read_settings(pairs: Iterable[str]) -> dict[str, str]:
    settings = {}
    for name, equals, value in (pair.partition("=") for pair in pairs):
        if not equals or not re.fullmatch(r"[A-Za-z_]\w*", name) or "\0" in value:
            raise bad_input("", f"is {quoted(name)}", "Write NAME=VALUE, or use --pass-env for a secret", "--env")
        if _RESERVED.fullmatch(name):
            raise bad_input("", f"sets {name}, which m2000 sets itself", "Leave it out", "--env")
        settings[name] = value
    return settings


def entrant_launch(command: str, context: Context, host: Host, **more: str) -> Launch:
    """`command` gets all that the host's own command would."""
    env = {
        **plain_environment(),
        **installer_homes(),
        **host.variables,
        **{f"XDG_{name}_HOME": str(context.home / folder) for name, folder in _XDG.items()},
        **dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(context.temp)),
        "HOME": str(context.home),
        "M2000_CONTEXT": context.id,
        "M2000_ARTIFACTS": str(context.artifacts),
        **({"M2000_LANE": str(host.lane_files)} if host.lane_files else {}),
        **({"M2000_OUTPUT": str(context.output), "M2000_MODEL": host.agent.model or ""} if host.agent else {}),
        **more,
    }
    # Entrants give way to the judge of another run, whose checks are timed.
    launch = Launch(["nice", "/bin/sh", "-c", command], context.workspace, env)
    if not host.sandboxed:
        return launch
    stand_ins = _stand_ins(context, host)
    for file in (*stand_ins, *stand_ins.values()):
        file.open("ab").close()
    return confine_entrant(launch, view_of(host, context.own), stand_ins, servers_of(host))


def _stand_ins(context: Context, host: Host) -> dict[Path, Path]:
    """A log of the operator's must not carry words from one run to another, so each try writes to an empty file."""
    outputs = outputs_in(host.command) if host.sandboxed else []
    return {path.resolve(): context.logs / f"output-{number}" for number, path in enumerate(outputs)}


def deliver_outputs(context: Context, host: Host) -> None:
    """Add what the try wrote to the files that its command names."""
    for path, stand_in in _stand_ins(context, host).items():
        with stand_in.open("rb") as source, path.open("ab") as target:
            shutil.copyfileobj(source, target)
