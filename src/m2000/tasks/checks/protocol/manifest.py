"""A game's `2000m.json`."""

from typing import ClassVar, Literal

from m2000.documents.base import Document, OpenPart, Text
from m2000.games.manifest import Driver


class Manifest(Document, OpenPart):
    """How to start a game."""

    noun: ClassVar[str] = "game manifest"
    own_keys: ClassVar[tuple[str, ...]] = ("driver",)

    protocol_version: Literal["2000m.driver.v1", "2000m.driver.v0"]
    driver: Driver
    language: Text
