"""Building an entrant's game, and having it play one scene after another."""

import json
from collections import Counter
from time import monotonic
from typing import ClassVar, Literal

import msgspec
from pydantic import Field

from m2000.documents.base import Document, OpenPart
from m2000.documents.text import quoted
from m2000.games.build import GameFolder, prepare, run_build
from m2000.games.connection import Connection
from m2000.games.errors import DriverError, TooSlowError
from m2000.games.manifest import Driver, Word, manifest_in
from m2000.games.skiing.reference.scene import Fields, Scene
from m2000.system.processes import Launch

PROTOCOL = "2000m.scenes.v1"
START_SECONDS = 20.0
SCENE_SECONDS = 5.0

_decode = msgspec.json.Decoder(list[dict[str, int | float]]).decode


class SceneManifest(Document, OpenPart):
    """How to build and start a season's game."""

    noun: ClassVar[str] = "season's game manifest"
    own_keys: ClassVar[tuple[str, ...]] = ("driver",)

    protocol_version: Literal["2000m.scenes.v1"]
    driver: Driver
    build: Word | Driver | None = Field(default=None, description="A shell command, or a command with its `args`.")


def build_scene_game(game: GameFolder) -> Launch:
    manifest = manifest_in(game.folder, SceneManifest)
    if build := manifest.build:
        run_build(game, ["/bin/sh", "-c", build] if isinstance(build, str) else [build.command, *build.args])
    return prepare(game, manifest.driver)


class SceneDriver:
    """The game's process is started again after each failure, so that one scene cannot spoil another."""

    def __init__(self, launch: Launch, deadline: float) -> None:
        self._launch, self._deadline = launch, deadline
        self._connection: Connection | None = None
        self._asked, self._last, self._start_seconds = b"", b"", START_SECONDS
        self.timeouts = 0
        self.restarts: Counter[str] = Counter()
        """How often the process was started again after a scene that it had answered, by the cause."""

    def states(self, scene: Scene) -> list[Fields]:
        """Raises `DriverError` if the game gives none."""
        used = self._connection is not None
        try:
            return self._ask(scene)
        except DriverError as error:
            if not used or isinstance(error, TooSlowError):
                raise
            cause = str(error)
        states = self._ask(scene)  # the scene before may have left output behind, or ended the process
        self.restarts[cause] += 1
        return states

    def scene_seconds(self) -> float:
        return SCENE_SECONDS

    def connect(self, launch: Launch, deadline: float) -> Connection:
        """Only the limits that the rules state apply, and a blank line is no reply."""
        return Connection(launch, SCENE_SECONDS, deadline, keeps_pace=False, skips_blank_lines=True)

    def _ask(self, scene: Scene) -> list[Fields]:
        seconds, began = self.scene_seconds(), monotonic()
        if fresh := self._connection is None:
            self._connection = self.connect(self._launch, self._deadline)
        assert self._connection
        self._connection.allow(seconds + self._start_seconds if fresh else seconds)
        try:
            line = self._connection.exchange(request := msgspec.json.encode(scene.to_wire()) + b"\n")
            if line == self._last and request != self._asked and not fresh:
                raise DriverError("the driver repeated its last reply")
            states = _states_in(line, len(scene.inputs))
        except DriverError as error:
            self.timeouts += isinstance(error, TooSlowError)
            words = f"{error} ({self._connection.postmortem()})"
            self.close()
            raise type(error)(words) from None
        if fresh:
            self._start_seconds = min(START_SECONDS, 3 * (monotonic() - began))
        self._asked, self._last = request, line
        return states

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def _states_in(line: bytes, inputs: int) -> list[Fields]:
    try:
        states = _decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        shown = quoted(line[:200].decode(errors="replace"))
        raise DriverError(f"the reply is not a JSON list of objects that hold only numbers: {shown}") from None
    if len(states) != inputs:
        raise DriverError("the reply does not have one state for each input")
    if any(len(state) > 64 or number % 1 or abs(number) > 2**53 for state in states for number in state.values()):
        raise DriverError("a state has more than 64 fields, or a number that is not whole")
    return [{name: int(number) for name, number in state.items() if number} for state in states]


def manifest_text(*args: str) -> str:
    driver = {"command": "python3", "args": args}
    return json.dumps({"protocolVersion": PROTOCOL, "driver": driver}, indent=2) + "\n"
