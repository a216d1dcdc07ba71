"""The evidence of a packet: recordings, some from a faulty rig, and the replies to the entrant's questions."""

import json
from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, Literal, NamedTuple

from pydantic import Field

from m2000.documents.base import Document, OpenPart
from m2000.documents.loader import load_bytes
from m2000.documents.problems import Fault, InputError
from m2000.games.dice import Dice
from m2000.games.skiing.reference.quirks import Effect
from m2000.games.skiing.reference.rules import Rules
from m2000.games.skiing.reference.scene import Fields, Scene
from m2000.games.skiing.scenes import MAX_INPUTS, MAX_OBJECTS, draw_area_scene, follow
from m2000.tasks.season.authoring.criteria import POOL_SCENES, draw_pool
from m2000.tasks.season.authoring.explanations import explanations
from m2000.tasks.season.authoring.plan import SeasonPlan
from m2000.tasks.season.authoring.quirk_generator import draw_quirks
from m2000.tasks.season.scenario import Dials

BATCH = 3

_SLIPS = [Effect(field, amount) for field, amounts in (("y", (1, -1, 2, -2)), ("speed", (1, -1))) for amount in amounts]


class Recording(NamedTuple):
    area: str
    scene: Scene
    states: list[Fields]


def draw_recordings(plan: SeasonPlan, number: int, lost: Sequence[Scene]) -> list[Recording]:
    """`lost` are the scenes of the last release's pool that the last commit got wrong. It knew no new object."""
    release, dice = plan.release(number), Dice(plan.variant, "recordings", number)
    rules, waiting = release.rules, {area: list[Scene]() for area in release.rules.objects}
    for scene in lost:
        waiting.get(scene.objects[0].kind, []).append(scene)
    waiting |= draw_pool(dice, rules, release.new_objects)
    recordings = []
    if release.faulty:
        recordings = _from_faulty_rig(Dice(plan.variant, "rig", number), plan.dials, rules, release.faulty)
    areas = sorted(
        dice.shuffled(area for area in rules.objects if area != release.faulty),
        key=lambda area: area not in release.listed,
    )
    new = [area for area in areas if area in release.new_objects and number > 1]
    for area in [*new, *sorted(areas, key=lambda area: area not in new), *areas * POOL_SCENES]:
        room = min(BATCH, plan.dials.recordings - len(recordings))
        scenes, waiting[area] = waiting[area][:room], waiting[area][room:]
        recordings += [Recording(area, scene, rules.play(scene)) for scene in scenes]
    return sorted(dice.shuffled(recordings), key=lambda each: each.area)


def _from_faulty_rig(dice: Dice, dials: Dials, rules: Rules, area: str) -> list[Recording]:
    """They show quirks that the game does not have. One also ends in a state that no quirks could lead to."""
    invented = Rules(rules.areas, rules.values, draw_quirks(dice, rules, area, 1, dials.quirk_depth))
    recordings: list[Recording] = []
    while len(recordings) < BATCH:
        states, _, fired = follow(invented, scene := draw_area_scene(dice, rules, area))
        if not recordings:
            field, amount = dice.pick(_SLIPS)
            states[-1][field] = states[-1].get(field, 0) + amount
            if not 0 < states[-1][field] <= (rules.values["skier.top"] if field == "speed" else 10_000):
                continue
            if explanations(rules, scene, states[-1:]):
                continue
        if fired and states[-1] != rules.play(scene)[-1]:
            recordings.append(Recording(area, scene, states))
    return recordings


_Number = Annotated[int, Field(ge=-(10**6), le=10**6)]


class AskedObject(OpenPart):
    kind: str
    x: _Number
    y: _Number
    size: Annotated[int, Field(ge=0, le=3)]


class Question(Document, OpenPart):
    noun: ClassVar[str] = "question"

    skier: Annotated[dict[Annotated[str, Field(pattern=r"^[a-z]{1,16}$")], _Number], Field(max_length=32)]
    objects: Annotated[list[AskedObject], Field(max_length=MAX_OBJECTS)]
    inputs: Annotated[
        list[Literal["left", "right", "tuck", "brake", "jump", "coast"]], Field(min_length=1, max_length=MAX_INPUTS)
    ]

    def faults(self) -> Iterator[Fault]:
        for name, number in self.skier.items():
            if number < 0 and name != "style":
                yield Fault(("skier", name), "is negative", "Use 0 or more")


def read_question(question: object) -> Scene | str:
    """The scene, or what is wrong with it."""
    try:
        asked = load_bytes(json.dumps(question).encode(), "", Question)
    except InputError as error:
        return " ".join(map(str, error.problems[:3]))
    return Scene.from_wire(asked.model_dump())
