"""An entrant's turn: the phase that it is handed, and how it ended."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from m2000.agents.reading import Cause
from m2000.conductor.stored.record import Turn

P = TypeVar("P")


class OpenTurn(NamedTuple, Generic[P]):
    """A phase that is ready for the entrant, who works in `place`."""

    place: P
    job: str
    seconds: float
    number: int
    prompt: str
    is_new_chat: bool = False
    """Whether a tool must not go on with its last chat, although its folders are as it left them."""
    money_left: Callable[[], float | None] = lambda: None


class TurnOutcome(NamedTuple):
    """How a turn ended. With a `failure` it does not count, and `words` are what the entrant said about that."""

    turn: Turn
    failure: Cause | None = None
    words: str = ""
    limit_ends: float | None = None
    """The time at which the provider will take requests again, if it has said so."""
