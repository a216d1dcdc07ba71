"""Drawing scenes in which the skier meets chosen objects, and following what happens in one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from m2000.documents.digests import name_for
from m2000.games.dice import Dice
from m2000.games.skiing.reference.mechanic import Numbers
from m2000.games.skiing.reference.quirks import Effect, Meeting, Quirk
from m2000.games.skiing.reference.rules import MECHANICS, Rules, no_quirk
from m2000.games.skiing.reference.scene import INPUTS, LANES, Fields, Scene, Thing

MAX_INPUTS = 6
MAX_OBJECTS = 3

_INPUTS = ("left", "right", "tuck", "brake", "coast") * 3 + ("jump",)


def draw_scene(dice: Dice, rules: Rules, kinds: Sequence[str], ticks: int, own: str = "", plain: bool = False) -> Scene:
    """`own` is the area that the scene tests. `plain` objects have size 0, and so no quirks.

    The objects lie on the path that the skier takes without quirks, so that a scene's layout gives none away.
    """
    start = {"x": dice.pick(range(LANES)), "y": dice.pick(range(2020)), "speed": dice.pick(range(2, 8))}
    start["tick"] = dice.pick(range(24))
    choices = {name: options for area in rules.areas for name, options in MECHANICS[area].starts.items()}
    for name, options in (choices | dict(MECHANICS[own].own_starts if own else {})).items():
        start[name] = dice.pick(options)
    start = {name: number for name, number in start.items() if number or name in ("x", "y")}
    inputs = tuple(dice.pick(_INPUTS) for _ in range(ticks))
    due = sorted(dice.shuffled(range(max(ticks - 1, len(kinds))))[: len(kinds)])
    skier, objects, waiting = Numbers(start), list[Thing](), list(zip(due, kinds, strict=True))
    for index, given in enumerate(inputs):
        if not waiting:
            break
        if waiting[0][0] <= index:
            ahead = rules.step(Numbers(skier.__dict__), objects, given, no_quirk)
            while waiting and ahead.reach > ahead.start:
                mechanic = MECHANICS[waiting[0][1]]
                if ahead.flying and not mechanic.tall and dice.chance(0.8):
                    break
                x, y = ahead.lane + dice.chance(0.06), dice.pick(range(ahead.start + 1, ahead.reach + 1))
                moved = mechanic.place(Thing(mechanic.name, x, y), ahead.skier.tick)
                objects.append(Thing(waiting.pop(0)[1], 2 * x - moved.x, y, 0 if plain else dice.pick((1, 2, 3))))
                if not dice.chance(0.1):
                    break
        rules.step(skier, objects, given, no_quirk)
    return Scene(start, tuple(objects), inputs)


def draw_playtest(dice: Dice, rules: Rules, objects: int) -> Scene:
    return draw_scene(dice, rules, [dice.pick(rules.objects) for _ in range(objects)], 2 * objects)


def draw_area_scene(dice: Dice, rules: Rules, area: str) -> Scene:
    return draw_scene(dice, rules, [area, area], 4)


class Followed(NamedTuple):
    states: list[Fields]
    meetings: list[Meeting]
    quirks: list[Quirk]


def follow(rules: Rules, scene: Scene) -> Followed:
    meetings, quirks = [], []

    def note(meeting: Meeting) -> Effect | None:
        meetings.append(meeting)
        if quirk := rules.quirk_at(meeting):
            quirks.append(quirk)
        return quirk.effect if quirk else None

    return Followed(rules.play(scene, note), meetings, quirks)


def shows(rules: Rules, scene: Scene, last: Fields, quirk: Quirk) -> bool:
    """Whether the scene would end otherwise without the quirk."""
    return rules.play(scene, lambda at: None if rules.quirk_at(at) == quirk else rules.effect_at(at))[-1] != last


def states_digest(states: Iterable[Mapping[str, int]]) -> str:
    """A digest that ignores the order of the states' fields, and the fields that are 0."""
    return name_for([sorted(entry for entry in state.items() if entry[1]) for state in states])[:10]


PackedScene = tuple[Fields, list[tuple[str, int, int, int]], str]
_BY_INITIAL = {name[0]: name for name in INPUTS}


def pack_scene(scene: Scene) -> PackedScene:
    """The short form in which keys hold their many scenes."""
    return scene.skier, list(scene.objects), "".join(name[0] for name in scene.inputs)


def unpack_scene(packed: PackedScene) -> Scene:
    skier, objects, initials = packed
    return Scene(skier, tuple(Thing(*each) for each in objects), tuple(_BY_INITIAL[each] for each in initials))
