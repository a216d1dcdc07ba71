"""Scenes, and their form on the wire."""

from typing import Any, NamedTuple

LANES = 9
INPUTS = ("left", "right", "tuck", "brake", "jump", "coast")

Fields = dict[str, int]
"""The skier's state. A field that is absent is 0."""


class Thing(NamedTuple):
    """An object on the slope."""

    kind: str
    x: int
    y: int
    size: int = 0


class Scene(NamedTuple):
    skier: Fields
    objects: tuple[Thing, ...]
    inputs: tuple[str, ...]

    def to_wire(self) -> dict[str, Any]:
        return {"skier": self.skier, "objects": [each._asdict() for each in self.objects], "inputs": list(self.inputs)}

    @classmethod
    def from_wire(cls, data: dict[str, Any]) -> "Scene":
        return cls(data["skier"], tuple(Thing(**each) for each in data["objects"]), tuple(data["inputs"]))
