"""A playthrough: one seed of a game as it is drawn, and the moments that its windows show."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from m2000.visual.plan import LAST_TICK, Window

PLAY_SECONDS = 120.0
AFTERMATH_TICKS = 14
MAX_OBSTACLES = 2000


class Figure(NamedTuple):
    """`kind` is an obstacle's type, or the mode of the skier or the monster."""

    kind: str
    x: float
    y: float
    width: float | None = None
    speed: float = 0


class Moment(NamedTuple):
    skier: Figure
    obstacles: Sequence[Figure]
    monster: Figure | None
    distance_m: float
    style: float
    events: Sequence[str]
    game_over: bool


class Spot(NamedTuple):
    skier: Figure
    distance: float


class Shot(NamedTuple):
    window: Window
    step: int
    state: Moment


class Playthrough(NamedTuple):
    """`inputs` holds the lines that the game was sent, so that `driver < inputs.jsonl` plays it again."""

    seed: int
    inputs: Sequence[object]
    path: list[Spot]
    shots: list[Shot]
    art: Mapping[str, Callable[[Any], object]] = {}
    """How to draw, with a `Pen`, the kinds of obstacle that have no sprite here."""
    lists_passed: bool = False
    """Whether its moments still list what the skier has passed."""


Play = Callable[[int, Sequence[Window]], Playthrough]
"""Plays a seed of a built game. Raises `DriverError` if the game fails."""


def watch_windows(moments: Iterable[Moment], windows: Sequence[Window]) -> tuple[list[Spot], list[Shot]]:
    """No moment is asked for once every window is filled."""
    spans = {
        window.name: range(window.start, window.start + window.ticks) for window in windows if window.start is not None
    }
    kept: dict[str, deque[Shot]] = {window.name: deque(maxlen=window.ticks) for window in windows}
    path, over = list[Spot](), 0
    for step, state in enumerate(moments):
        path.append(Spot(state.skier, state.distance_m))
        for window in windows:
            if over <= AFTERMATH_TICKS if window.start is None else step in spans[window.name]:
                kept[window.name].append(Shot(window, step, state))
        over += bool(over or state.game_over)
        ended = over > AFTERMATH_TICKS or len(spans) == len(windows)
        if step == LAST_TICK or (ended and all(step + 1 >= span.stop for span in spans.values())):
            break
    return path, [shot for shots in kept.values() for shot in shots]
