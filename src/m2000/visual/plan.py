"""A capture package: pictures of a game, taken in a way that can be repeated."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from m2000.documents.base import Digest, Document, EvidencePath, ObjectId, Part, PhaseId, Text
from m2000.documents.problems import Fault, Location

CAPTURE_NAME = "capture.json"
LAST_TICK = 6000

Seed = Annotated[int, Field(ge=0, le=2**31 - 1)]


class Window(Part):
    """The ticks of one scene. Its screenshot is the middle frame."""

    name: PhaseId
    start: Annotated[int, Field(ge=0, le=LAST_TICK - 200)] | None = Field(
        default=None, description="Without it: the end of the game."
    )
    ticks: Annotated[int, Field(ge=2, le=200)]


SEEDS = (1101, 2202, 3303)
WINDOWS = (
    Window(name="opening", start=0, ticks=48),
    Window(name="obstacles", start=160, ticks=72),
    Window(name="ending", start=None, ticks=42),
)


class CapturePlan(Part):
    fixed_seeds: Annotated[list[Seed], Field(min_length=1, max_length=20)] = Field(default=list(SEEDS))
    capture_windows: Annotated[list[Window], Field(min_length=1, max_length=6)] = Field(default=list(WINDOWS))
    native_command: Text | None = Field(default=None, description="The game's own renderer. Null for the neutral one.")

    def faults(self, at: Location = ()) -> Iterator[Fault]:
        names = [window.name for window in self.capture_windows]
        for field, values in (("fixedSeeds", self.fixed_seeds), ("captureWindows", names)):
            if len(set(values)) < len(values):
                yield Fault((*at, field), "names one twice", "Remove the repeat")


class Diagnostics(Part):
    """Figures about one seed's frames. They are never scores."""

    seed: int
    objects_per_frame: float
    kinds: int
    spread: float = Field(description="The share of ten strips across the slope that hold an obstacle.")
    events: dict[str, int]
    collisions: int
    frame_change: float = Field(description="The mean share of pixels that differ from the frame before.")
    entropy: float = Field(description="The mean over the frames in grey, in bits.")


class Capture(Document):
    """The index of a capture package. `files` names each of its other files by digest."""

    noun: ClassVar[str] = "capture"

    schema_version: Literal["2000m.v2.capture.v1"]
    label: Literal["neutral render", "native"]
    commit: ObjectId | None
    command: Text = Field(description="For readers. m2000 never executes it.")
    plan: CapturePlan
    renderer: Text
    diagnostics: list[Diagnostics]
    files: Annotated[dict[EvidencePath, Digest], Field(max_length=1000)]


def gif_name(seed: int) -> str:
    return f"seed-{seed}/play.gif"


def screenshot_name(seed: int, window: Window) -> str:
    return f"seed-{seed}/{window.name}.png"
