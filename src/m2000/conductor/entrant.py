"""Running an entrant's command for one phase."""

import os
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass

from m2000.conductor.command import paths_in
from m2000.conductor.record import Turn
from m2000.conductor.run import OpenTurn, TurnOutcome
from m2000.conductor.setup import Host
from m2000.conductor.state import Context
from m2000.conductor.task import PROMPT, Task
from m2000.documents.problems import InputError, Problem
from m2000.system.faults import BenchmarkFault
from m2000.system.files import require_space
from m2000.system.places import plain_environment
from m2000.system.processes import Launch, run_bounded
from m2000.system.sandbox import confine_entrant

LOG_BYTES = 2**20

_ALSO_KEPT = ("USER", "LOGNAME", "SHELL", "TERM", "SSL_CERT_FILE", "SSL_CERT_DIR")
_XDG = {"CONFIG": ".config", "CACHE": ".cache", "DATA": ".local/share", "STATE": ".local/state"}
_RESERVED = re.compile(r"HOME|TMPDIR|TMP|TEMP|XDG_\w+|M2000_CONTEXT|M2000_LANE")


def passed_values(names: Sequence[str]) -> dict[str, str]:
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
    return {name: os.environ[name] for name in names}


@dataclass(frozen=True)
class CommandEntrant:
    command: str
    host: Host
    task: Task

    def __call__(self, turn: OpenTurn[Context]) -> TurnOutcome:
        require_space(turn.place.folder)
        launch = self._launch(turn.place, self.command)
        if self.host.sandboxed and (probe := run_bounded(self._launch(turn.place, ":"), 60, 1000)).status != 0:
            raise BenchmarkFault(f"the entrant's sandbox did not start: {probe.stderr.decode(errors='replace')}")
        with (turn.place.packet / PROMPT).open("rb") as prompt:
            start = time.monotonic()
            done = run_bounded(launch, turn.seconds, LOG_BYTES, prompt, turn.job)
        require_space(turn.place.folder)
        ended = Turn(
            ending="timed-out" if done.status is None else "exited",
            exit_status=done.status,
            seconds=round(time.monotonic() - start, 3),
            sandboxed=self.host.sandboxed,
        )
        return TurnOutcome(ended, {"stdout.log": done.stdout, "stderr.log": done.stderr})

    def _launch(self, context: Context, command: str) -> Launch:
        env = {
            **plain_environment(),
            **{name: os.environ[name] for name in _ALSO_KEPT if name in os.environ},
            **self.host.passed,
            **{f"XDG_{name}_HOME": str(context.home / folder) for name, folder in _XDG.items()},
            **dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(context.temp)),
            "HOME": str(context.home),
            "M2000_CONTEXT": context.id,
            **({"M2000_LANE": str(self.host.lane_files)} if self.host.lane_files else {}),
        }
        # Entrants give way to the judge of another run, whose checks are timed.
        launch = Launch(["nice", "/bin/sh", "-c", command], context.workspace, env)
        if not self.host.sandboxed:
            return launch
        needed = paths_in(" ".join([self.command, env["PATH"], *self.host.passed.values()]))
        own = [context.workspace, context.home, context.temp]
        return confine_entrant(
            launch, own, needed, [*self.host.hidden, *self.task.hidden], filter(None, [self.host.lane_files])
        )
