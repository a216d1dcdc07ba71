"""Scripts as entrants of real runs."""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from m2000.conductor.conduct import conduct
from m2000.conductor.entrant import CommandEntrant
from m2000.conductor.folder import RunFolder
from m2000.conductor.scripted import scripted
from m2000.conductor.setup import Host, Setup
from m2000.tasks.checks.library import public_bank
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.tasks.checks.task import TASK


def script_command(name: str) -> str:
    return shlex.join([sys.executable, "-m", "m2000", "script", name])


def conduct_script(
    name: str, scenario: CheckedScenario, variant: str, out: Path, sandboxed: bool, say: Callable[[str], None]
) -> RunFolder:
    folder, host = RunFolder(out / name), Host(sandboxed, script_command(name), hidden=[out.resolve()])
    setup = Setup(TASK, scenario, public_bank(), scripted(name), variant)
    conduct(folder, setup, host, CommandEntrant(host), say)
    return folder
