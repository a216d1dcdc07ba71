"""Running an entrant's command, or an agent tool, for one phase."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from m2000.agents.events import file_events
from m2000.agents.prices import priced
from m2000.agents.reading import Reading
from m2000.agents.recipe import Agent
from m2000.agents.transcript import trajectory
from m2000.conductor.context import Context
from m2000.conductor.environment import context_scrubber, entrant_launch
from m2000.conductor.follower import Follower
from m2000.conductor.outputs import TRAJECTORY
from m2000.conductor.pulse import Pulse
from m2000.conductor.record import Ending, Turn
from m2000.conductor.run import OpenTurn, TurnOutcome
from m2000.conductor.setup import Host
from m2000.conductor.task import PROMPT
from m2000.documents.loader import load
from m2000.documents.usage import Usage, total
from m2000.system.faults import BenchmarkFault
from m2000.system.files import read_plain, require_space, write_quickly
from m2000.system.processes import Launch, run_bounded

MAX_EVENT_FILE_BYTES = 256 * 2**20


@dataclass(frozen=True)
class CommandEntrant:
    """`version` is that of the `agent`, whose command is then `command`."""

    command: str
    host: Host
    agent: Agent | None = None
    version: str | None = None
    show: Callable[[Pulse], None] = lambda pulse: None

    def __call__(self, turn: OpenTurn[Context]) -> TurnOutcome:
        require_space((context := turn.place).folder)
        if self.host.sandboxed and (probe := run_bounded(self._launch(context, ":"), 60, 1000)).status != 0:
            raise BenchmarkFault(f"the entrant's sandbox did not start: {probe.stderr.decode(errors='replace')}")
        agent, earlier = self.agent, _earlier_usage(context, turn.number)
        prompt, before = (context.packet / PROMPT).read_text("utf-8"), Usage(**total(earlier))
        reading = Reading(agent.recipe if agent else None, prompt, before, agent.model if agent else None)
        follower = Follower(context, reading, context_scrubber(context, self.host), self.show)
        launch = self._launch(context, self.command, **{"M2000_RESUME": "1"} if agent and earlier else {})
        with (context.packet / PROMPT).open("rb") as stdin:
            try:
                done = run_bounded(launch, turn.seconds, 4000, stdin, turn.job, follower)
                seconds = follower.seconds
            finally:
                self._finish_reading(turn, reading, follower.seconds)
                follower.write()
        require_space(context.folder)
        ending: Ending = "timed-out" if done.status is None else "exited"
        ended = Turn(ending=ending, exit_status=done.status, seconds=seconds, sandboxed=self.host.sandboxed)
        failure = reading.failure(done.status, seconds, bool(earlier))
        words = reading.complaint or done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or reading.latest
        return TurnOutcome(ended, failure, follower.one_line(words))

    def _launch(self, context: Context, command: str, **more: str) -> Launch:
        return entrant_launch(command, context, self.host, self.agent, **more)

    def _finish_reading(self, turn: OpenTurn[Context], reading: Reading, seconds: float) -> None:
        if not self.agent:
            return
        context, recipe = turn.place, self.agent.recipe
        for stream in ("stderr", "stdout"):
            reading.feed(stream, b"\n", seconds)
        for name in recipe.files:
            reading.take(file_events(read_plain(context.output, name, MAX_EVENT_FILE_BYTES) or b""), seconds)
        write_quickly(context.folder / f"usage-{turn.number}.json", (usage := reading.tally.usage()).to_json().encode())
        if recipe.steps:
            told = trajectory(reading.transcript.steps, turn.job, recipe.name, self.version, priced(usage))
            write_quickly(context.logs / TRAJECTORY, json.dumps(told, ensure_ascii=False).encode(errors="replace"))


def _earlier_usage(context: Context, number: int) -> list[Usage]:
    """Of the phases that this context's chat has been through."""
    paths = (context.folder / f"usage-{earlier}.json" for earlier in range(1, number))
    return [load(path, Usage) for path in paths if path.exists()]
