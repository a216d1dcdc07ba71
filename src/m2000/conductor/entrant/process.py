"""Running an entrant's command, or an agent tool, for one phase."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from m2000.agents.events import file_events
from m2000.agents.prices import priced
from m2000.agents.reading import Reading
from m2000.agents.transcript import trajectory
from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.environment import deliver_outputs, entrant_launch
from m2000.conductor.entrant.follower import Follower
from m2000.conductor.entrant.missing import failed_for_want_of
from m2000.conductor.entrant.pulse import Pulse
from m2000.conductor.entrant.secrets import context_scrubber
from m2000.conductor.entrant.spec import RunSpec
from m2000.conductor.entrant.turn import OpenTurn, TurnOutcome
from m2000.conductor.stored.folder import TRAJECTORY
from m2000.conductor.stored.record import Ending, Turn
from m2000.documents.loader import load
from m2000.documents.scores.usage import Usage, total
from m2000.documents.text import printable
from m2000.system.faults import BenchmarkFault
from m2000.system.files import read_plain, require_space, write_quickly
from m2000.system.processes import piped, run_bounded

MAX_EVENT_FILE_BYTES = 256 * 2**20


@dataclass(frozen=True)
class CommandEntrant:
    """`show` is told once a second what the entrant is doing."""

    spec: RunSpec
    show: Callable[[Pulse], None] = lambda pulse: None

    def __call__(self, turn: OpenTurn[Context]) -> TurnOutcome:
        require_space((context := turn.place).folder)
        spec, agent = self.spec, self.spec.entrant.agent
        earlier = [] if turn.is_new_chat else _earlier_usage(context, turn.number)
        variables = {"M2000_RESUME": "1"} if agent and earlier else {}
        if turn.is_new_chat:
            variables["M2000_CONTEXT"] = context.chat_id(turn.number)
        launch, before = entrant_launch(spec.entrant.shell_command, context, spec, **variables), Usage(**total(earlier))
        reading = Reading(agent.recipe if agent else None, turn.prompt, before, agent.model if agent else None)
        follower = Follower(turn, reading, context_scrubber(context, spec), self.show)
        with piped(turn.prompt.encode()) as stdin:
            try:
                done = run_bounded(launch, turn.seconds, 4000, stdin, turn.job, follower)
                seconds = follower.seconds
            finally:
                context.require_present()
                self._finish_reading(turn, reading, follower.seconds)
                follower.write()
                deliver_outputs(context, spec)
        require_space(context.folder)
        errors = done.stderr.decode(errors="replace")
        if spec.isolation.sandboxed and done.status is not None and done.status < 0:
            cause = errors[errors.rindex("bwrap: ") :] if "bwrap: " in errors else errors[-200:]
            raise BenchmarkFault(f"the entrant's sandbox failed: {follower.one_line(cause) or 'it was killed'}")
        ending: Ending = "timed-out" if done.status is None else "exited"
        ended = Turn(ending=ending, exit_status=done.status, seconds=seconds, sandboxed=spec.isolation.sandboxed)
        failure = reading.failure(done.status, seconds, bool(earlier))
        may_lack_a_file = done.status and failure in (None, "set-up")
        if may_lack_a_file and (lacking := failed_for_want_of(spec, errors, any_path=bool(failure))):
            return TurnOutcome(ended, "set-up", printable(lacking))
        words = reading.complaint or errors.strip().rpartition("\n")[2] or reading.latest
        return TurnOutcome(ended, failure, follower.one_line(words))

    def _finish_reading(self, turn: OpenTurn[Context], reading: Reading, seconds: float) -> None:
        if not self.spec.entrant.agent:
            return
        context, recipe = turn.place, self.spec.entrant.agent.recipe
        for stream in ("stderr", "stdout"):
            reading.feed(stream, b"\n", seconds)
        for name in recipe.files:
            reading.take(file_events(read_plain(context.output, name, MAX_EVENT_FILE_BYTES) or b""), seconds)
        write_quickly(context.folder / f"usage-{turn.number}.json", (usage := reading.tally.usage()).to_json().encode())
        if recipe.steps:
            told = trajectory(
                reading.transcript.steps, turn.job, recipe.name, self.spec.entrant.agent_version, priced(usage)
            )
            write_quickly(context.logs / TRAJECTORY, json.dumps(told, ensure_ascii=False).encode(errors="replace"))


def _earlier_usage(context: Context, number: int) -> list[Usage]:
    """The usage of the phases that this context's chat has been through."""
    paths = (context.folder / f"usage-{earlier}.json" for earlier in range(1, number))
    return [load(path, Usage) for path in paths if path.exists()]
