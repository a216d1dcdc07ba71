"""Scripts as entrants of real runs."""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from m2000.conductor.conduct import Supervisor, conduct
from m2000.conductor.entrant.process import CommandEntrant
from m2000.conductor.opening import Assignment
from m2000.conductor.scripted import script_spec
from m2000.conductor.stored.folder import RunFolder
from m2000.tasks.checks.library import public_bank
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.tasks.checks.task import TASK


def script_command(name: str) -> str:
    return shlex.join([sys.executable, "-m", "m2000", "script", name])


def conduct_script(
    name: str, scenario: CheckedScenario, variant: str, out: Path, sandboxed: bool, say: Callable[[str], None]
) -> RunFolder:
    folder, spec = RunFolder(out / name), script_spec(name, sandboxed, script_command(name)).hiding([out.resolve()])
    conduct(
        folder, Assignment(TASK, scenario, public_bank(), variant), spec, CommandEntrant(spec), Supervisor(say, say)
    )
    return folder
