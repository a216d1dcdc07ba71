"""The rules of one release, and playing a scene by them."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any

from . import mechanics
from .mechanic import Mechanic, Numbers, Tick
from .quirks import Effect, Meeting, Quirk
from .scene import Fields, Scene, Thing

MECHANICS: dict[str, Mechanic] = {
    module.name: import_module(f"{mechanics.__name__}.{module.name}").MECHANIC
    for module in pkgutil.iter_modules(mechanics.__path__)
}
STARTING = ("skier", "tree", "rock", "mogul", "ramp", "monster")
VALUES = {name: value for mechanic in MECHANICS.values() for name, value in mechanic.value_names.items()}

QuirkFor = Callable[[Meeting], Effect | None]


def area_of(value: str) -> str:
    return value.partition(".")[0]


def no_quirk(meeting: Meeting) -> None:
    return None


class Rules:
    """`areas` are the mechanics in force."""

    def __init__(self, areas: Iterable[str], values: Mapping[str, int], quirks: Sequence[Quirk] = ()) -> None:
        self.areas, self.values = tuple(areas), dict(values)
        self.quirks = [quirk for quirk in quirks if quirk.kind in self.areas]
        self.objects = [area for area in self.areas if MECHANICS[area].meet]
        self._quirks = {area: [quirk for quirk in quirks if quirk.kind == area] for area in self.objects}
        self._active = {
            area: (MECHANICS[area], Numbers({name: values[f"{area}.{name}"] for name in MECHANICS[area].values}))
            for area in self.areas
        }
        steps = ((number, step, own) for each, own in self._active.values() for number, step in each.steps.items())
        self._steps = sorted(steps, key=lambda entry: entry[0])

    def quirk_at(self, meeting: Meeting) -> Quirk | None:
        return next((quirk for quirk in self._quirks[meeting.kind] if quirk.applies(meeting)), None)

    def effect_at(self, meeting: Meeting) -> Effect | None:
        return quirk.effect if (quirk := self.quirk_at(meeting)) else None

    def step(self, skier: Numbers, objects: Sequence[Thing], given: str, quirk_for: QuirkFor) -> Tick:
        tick = Tick(skier, objects, given, self._active, quirk_for)
        for number, step, values in self._steps:
            if number >= tick.skip_to:
                step(tick, values)
        return tick

    def play(self, scene: Scene, quirk_for: QuirkFor | None = None) -> list[Fields]:
        """The state after each input. `quirk_for` takes the place of the quirks."""
        skier, states = Numbers(scene.skier), []
        for given in scene.inputs:
            self.step(skier, scene.objects, given, quirk_for or self.effect_at)
            states.append({name: number for name, number in skier.__dict__.items() if number})
        return states

    def to_json(self) -> dict[str, Any]:
        return {"areas": self.areas, "values": self.values, "quirks": self.quirks}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Rules":
        return cls(data["areas"], data["values"], [Quirk.from_json(quirk) for quirk in data["quirks"]])
