"""A game's `2000m.json`."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from m2000.contracts.base import Document, Text
from m2000.contracts.verdicts import OpenPart

MANIFEST_NAME = "2000m.json"

Word = Annotated[str, Field(pattern=r"^[^\x00]*$", max_length=32_768)]


class Driver(OpenPart):
    command: Annotated[Word, Field(min_length=1)]
    args: list[Word] = Field(default_factory=list)


class Manifest(Document, OpenPart):
    """How to start a game."""

    noun: ClassVar[str] = "game manifest"

    protocol_version: Literal["2000m.driver.v1", "2000m.driver.v0"]
    driver: Driver
    language: Text
