"""Running an entrant's command, or an agent tool, for one phase."""

import json
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

from m2000.agents.events import file_events
from m2000.agents.loading import RequestWatch, loading_of
from m2000.agents.meter.tally import MeterTally
from m2000.agents.prices import priced
from m2000.agents.reading import Reading
from m2000.agents.transcript import trajectory
from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.ending import TryFacts, outcome_of
from m2000.conductor.entrant.environment import deliver_outputs, entrant_launch
from m2000.conductor.entrant.follower import Follower
from m2000.conductor.entrant.meter_choice import why_unmetered
from m2000.conductor.entrant.metering import Budget, Wiring, metering
from m2000.conductor.entrant.pulse import Pulse
from m2000.conductor.entrant.secrets import context_scrubber
from m2000.conductor.entrant.set_up_parts import parts_of
from m2000.conductor.entrant.spec import RunSpec
from m2000.conductor.entrant.turn import OpenTurn, TurnOutcome
from m2000.conductor.stored.folder import TRAJECTORY
from m2000.documents.loader import load
from m2000.documents.scores.usage import Usage, total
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
        spec, agent, is_metered = self.spec, self.spec.entrant.agent, not why_unmetered(self.spec)
        earlier = [] if turn.is_new_chat else _earlier_usage(context, turn.number)
        variables = {"M2000_RESUME": "1"} if agent and earlier else {}
        if turn.is_new_chat:
            variables["M2000_CONTEXT"] = context.chat_id(turn.number)
        reading = Reading(
            agent.recipe if agent else None, turn.prompt, Usage(**total(earlier)), agent.model if agent else None
        )
        tally, parts = MeterTally(), parts_of(spec.set_up, context)
        budget, watch = Budget(tally, turn.money_left), RequestWatch(parts)
        meter = metering(spec, tally, budget.refusal, watch.take) if is_metered else nullcontext(Wiring(spec, {}))
        follower = None
        try:
            with meter as wiring, piped(turn.prompt.encode()) as stdin:
                launch = entrant_launch(
                    spec.entrant.shell_command, context, wiring.spec, **wiring.variables, **variables
                )
                follower = Follower(turn, reading, tally, context_scrubber(context, spec), self.show)
                done = run_bounded(
                    launch, turn.seconds, 4000, stdin, turn.job, follower, until=lambda: bool(budget.stop)
                )
                seconds = follower.seconds
        finally:
            if follower:
                context.require_present()
                self._finish_reading(turn, reading, follower)
                deliver_outputs(context, spec)
        require_space(context.folder)
        trouble = tally.trouble(seconds, timed_out=done.status is None)
        loading = watch.loading() if watch.requests else loading_of(parts, reading.transcript.calls(), None)
        facts = TryFacts(done, seconds, reading, tally if is_metered else None, trouble, budget, loading, bool(earlier))
        return outcome_of(facts, turn, spec, follower.one_line)

    def _finish_reading(self, turn: OpenTurn[Context], reading: Reading, follower: Follower) -> None:
        if agent := self.spec.entrant.agent:
            context, recipe, seconds = turn.place, agent.recipe, follower.seconds
            for stream in ("stderr", "stdout"):
                reading.feed(stream, b"\n", seconds)
            for name in recipe.files:
                reading.take(file_events(read_plain(context.output, name, MAX_EVENT_FILE_BYTES) or b""), seconds)
            write_quickly(context.folder / f"usage-{turn.number}.json", reading.tally.usage().to_json().encode())
            if recipe.steps:
                version = self.spec.entrant.agent_version
                told = trajectory(reading.transcript.steps, turn.job, recipe.name, version, priced(follower.usage()))
                write_quickly(context.logs / TRAJECTORY, json.dumps(told, ensure_ascii=False).encode(errors="replace"))
        follower.write()


def _earlier_usage(context: Context, number: int) -> list[Usage]:
    """The usage of the phases that this context's chat has been through, by the tool's own count."""
    paths = (context.folder / f"usage-{earlier}.json" for earlier in range(1, number))
    return [load(path, Usage) for path in paths if path.exists()]
