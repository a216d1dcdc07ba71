"""Following an entrant's command, so that a kill loses nothing and people can see what it is doing."""

import time
from collections.abc import Callable
from time import monotonic

from m2000.agents.meter.tally import MeterTally
from m2000.agents.reading import Reading
from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.outputs import LOG_BYTES
from m2000.conductor.entrant.pulse import PULSE_SECONDS, Pulse, write_pulse
from m2000.conductor.entrant.turn import OpenTurn
from m2000.conductor.stored.folder import USAGE
from m2000.documents.scores.usage import Usage
from m2000.documents.text import printable, shorten
from m2000.system.files import write_quickly
from m2000.system.processes import Clip
from m2000.system.scrub import Scrubber


class Follower:
    """Once a second, and after each metered request, it writes the logs, the usage and a pulse into the context."""

    def __init__(
        self,
        turn: OpenTurn[Context],
        reading: Reading,
        tally: MeterTally,
        scrubber: Scrubber,
        show: Callable[[Pulse], None],
    ) -> None:
        self._context, self._reading, self._scrubber, self._show = turn.place, reading, scrubber, show
        self._phase, self._tally, self._calls = turn.number, tally, 0
        self._clips = {stream: Clip(LOG_BYTES) for stream in ("stdout", "stderr")}
        self._began, self._written, self._changed = monotonic(), 0.0, set(self._clips)

    @property
    def seconds(self) -> float:
        return round(monotonic() - self._began, 3)

    def __call__(self, stream: str, chunk: bytes) -> None:
        if chunk:
            self._clips[stream].add(chunk)
            self._changed.add(stream)
            self._reading.feed(stream, chunk, self.seconds)
        calls = sum(call.ended is not None for call in list(self._tally.calls))
        if self.seconds >= self._written + PULSE_SECONDS or calls != self._calls:
            self._calls = calls
            self._show(self.write())

    def usage(self) -> Usage:
        """The meter's count, unless the replies had none and the tool has one."""
        metered = self._tally.usage()
        return metered if metered and metered.tokens is not None else self._reading.tally.usage()

    def write(self) -> Pulse:
        logs, self._written = self._context.logs, self.seconds
        while self._changed:
            stream = self._changed.pop()
            write_quickly(logs / f"{stream}.log", self._clips[stream].content())
        if (usage := self.usage()).tokens is not None or usage.cost_usd is not None:
            write_quickly(logs / USAGE, usage.to_json().encode())
        write_pulse(
            self._context,
            pulse := Pulse(self.seconds, self.one_line(self._reading.latest), time.time(), self._phase, usage.cost_usd),
        )
        return pulse

    def one_line(self, text: str) -> str:
        """The text as one line without secrets. It may begin or end in the middle of one."""
        clean = self._scrubber.log(b"\n[0 bytes left out]\n" + text[:4000].encode(errors="replace"))
        return printable(shorten(" ".join(clean.split()[4:]), 200))
