"""Scripts as entrants of real runs."""

import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from m2000.contracts.checked.record import RunEntrant
from m2000.contracts.checked.scenario import CheckedScenario
from m2000.runs.conduct import conduct
from m2000.runs.entrant import CommandEntrant
from m2000.runs.folder import RunFolder
from m2000.runs.setup import Host, Setup
from m2000.scenarios.library import public_bank
from m2000.system.digests import digest


def prefer_own_python() -> None:
    """Let the practice game's `python3` be this one. The user's may be too old, or a slow shim."""
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])


def script_command(name: str) -> str:
    return shlex.join([sys.executable, "-m", "m2000", "script", name])


def scripted(name: str) -> RunEntrant:
    return RunEntrant(label=name, process_type="scripted-agent-loop", command_digest=digest(name), scripted=True)


def conduct_script(
    name: str, scenario: CheckedScenario, variant: str, out: Path, sandboxed: bool, say: Callable[[str], None]
) -> RunFolder:
    folder, host = RunFolder(out / name), Host(sandboxed, hidden=[out.resolve()])
    setup = Setup(scenario, public_bank(), scripted(name), variant)
    conduct(folder, setup, host, CommandEntrant(script_command(name), host), say)
    return folder
