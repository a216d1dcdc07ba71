"""The protocol's commands, typed."""

from collections.abc import Mapping
from itertools import product
from typing import Any, TypeVar

import msgspec

from m2000.documents.text import printable, quoted, shorten
from m2000.games.connection import Transport
from m2000.games.errors import DriverError, TooSlowError
from m2000.tasks.checks.protocol import canonical
from m2000.tasks.checks.protocol.messages import Metrics, ProfileReply, Replay, ReplayReply, State, StateReply

T = TypeVar("T", ProfileReply, ReplayReply)


def _line(name: str, /, **fields: Any) -> bytes:
    return msgspec.json.encode({"cmd": name, **fields}) + b"\n"


_STATE = _line("state")
_STEPS = {
    (steer, boost, jump): _line("step", input={"steer": steer, "boost": boost, "jump": jump})
    for steer, boost, jump in product((-1, 0, 1), (False, True), (False, True))
}
_decode = msgspec.json.Decoder(StateReply).decode
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class Player:
    """One game in progress. `state` is the latest state and `reply` the line that it came in."""

    state: State

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self.reply = b""
        self.timed_out = False

    def init(self, seed: int) -> State:
        return self._ask(_line("init", seed=seed))

    def reset(self, seed: int) -> State:
        return self._ask(_line("reset", seed=seed))

    def look(self) -> State:
        return self._ask(_STATE)

    def step(self, steer: int = 0, boost: bool = False, jump: bool = False) -> State:
        return self._ask(_STEPS[steer, boost, jump])

    def challenge(self, name: str, params: Mapping[str, float]) -> bool:
        """Whether the challenge was accepted."""
        try:
            self._ask(_line("challenge", name=name, params=params), optional=True)
        except DriverError:
            return False
        return True

    def profile(self, window: int) -> Metrics | None:
        reply = self._optional(_line("profile", window=window), ProfileReply)
        return reply.metrics if reply else None

    def replay(self, ticks: int) -> Replay | None:
        reply = self._optional(_line("replay", ticks=ticks), ReplayReply)
        return reply.replay if reply else None

    def fields(self) -> canonical.Fields:
        """The latest state as sent, for comparing."""
        return canonical.state_fields(self.reply)

    def _optional(self, command: bytes, kind: type[T]) -> T | None:
        try:
            reply = msgspec.json.decode(self._transport.exchange(command), type=kind)
        except (DriverError, *_UNREADABLE) as error:
            self.timed_out |= isinstance(error, TooSlowError)
            return None
        return reply if reply.ok else None

    def _ask(self, command: bytes, optional: bool = False) -> State:
        try:
            line = self._transport.exchange(command)
            state = self.state if line and line == self.reply else _state_in(line)
        except DriverError as error:
            self.timed_out |= isinstance(error, TooSlowError)
            if optional:
                raise
            name = command.split(b'"')[3].decode()
            after = f" after tick {self.state.tick}" if self.reply else ""
            raise type(error)(f"`{name}`{after}: {error} ({self._transport.postmortem()})") from None
        self.state, self.reply = state, line
        return state


def _state_in(line: bytes) -> State:
    try:
        reply = _decode(line if line.isascii() else line.decode())
    except UnicodeDecodeError:
        raise DriverError("the reply is not UTF-8") from None
    except RecursionError:
        raise DriverError("the reply is nested too deeply") from None
    except msgspec.ValidationError as error:
        raise DriverError(f"the reply breaks the protocol: {printable(shorten(str(error), 200))}") from None
    except msgspec.DecodeError:
        cause = "holds NaN or Infinity" if b"NaN" in line or b"Infinity" in line else "is not JSON"
        raise DriverError(f"the reply {cause}: {quoted(line[:200].decode(errors='replace'))}") from None
    if not reply.ok:
        raise DriverError(f"the driver declined: {quoted(reply.error, 200)}")
    if reply.state is None:
        raise DriverError("the reply has no state")
    return reply.state
