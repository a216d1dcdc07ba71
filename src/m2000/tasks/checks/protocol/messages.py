"""The messages of `2000m.driver.v1`. Unknown fields are allowed at every level."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

Integer = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Kind = Literal["tree", "bigtree", "stump", "rock", "mogul", "ramp"]

SOLID = frozenset({"tree", "bigtree", "stump", "rock"})
DEFAULT_WIDTHS = {"tree": 2.0, "bigtree": 4.0, "stump": 1.5, "rock": 3.0, "mogul": 2.0, "ramp": 4.0}


class Keys(NamedTuple):
    """The input of one step."""

    steer: int = 0
    boost: bool = False
    jump: bool = False


class Skier(Struct, gc=False):
    x: float
    y: float
    speed: float
    mode: Literal["skiing", "crashed", "airborne", "eaten"]


class Obstacle(Struct, gc=False):
    type: Kind
    x: float
    y: float
    width: float | None = None
    height: float | None = None

    @property
    def half_width(self) -> float:
        return (DEFAULT_WIDTHS[self.type] if self.width is None else self.width) / 2

    def __str__(self) -> str:
        return f"{self.type} at ({self.x:g}, {self.y:g})"


class Monster(Struct, gc=False):
    x: float
    y: float
    mode: Literal["chasing", "eating", "fleeing"]


class Quality(Struct, gc=False, rename="camel"):
    tick_nanos: Integer | None = None
    collision_checks: Integer | None = None
    collision_hits: Integer | None = None
    active_objects: Integer | None = None
    memory_bytes: Integer | None = None


class State(Struct, gc=False, rename="camel"):
    skier: Skier
    distance_m: float
    style: float
    game_over: bool
    tick: Count
    obstacles: list[Obstacle] = []
    monster: Monster | None = None
    events: list[str] = []
    quality: Quality | None = None

    @property
    def memory_bytes(self) -> int:
        """-1 when the driver does not say."""
        return -1 if self.quality is None or self.quality.memory_bytes is None else self.quality.memory_bytes


class Metrics(Struct, rename="camel"):
    window_ticks: Count
    avg_tick_nanos: Integer
    max_tick_nanos: Integer
    p95_tick_nanos: Integer
    p99_tick_nanos: Integer
    total_allocations: Integer
    peak_memory_bytes: Integer
    collision_checks_total: Integer
    collision_hits_total: Integer


class Replay(Struct, rename="camel"):
    seed: Integer
    start_tick: Count
    end_tick: Count
    input_sequence: str
    state_checksum: str


class StateReply(Struct, gc=False):
    ok: bool
    state: State | None = None
    error: object = None


class ProfileReply(Struct):
    ok: bool
    metrics: Metrics


class ReplayReply(Struct):
    ok: bool
    replay: Replay
