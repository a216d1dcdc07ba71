"""What the judge of scenes is given, and what it finds."""

import re
from functools import lru_cache
from typing import ClassVar, Literal

import msgspec
from pydantic import Field

from m2000.documents.base import Document, Part
from m2000.documents.loader import load_bytes
from m2000.documents.problems import bad_input
from m2000.games.skiing.scenes import PackedScene

_KEY, _VERDICTS = "key.json", "verdicts.json"

MATCHED, WRONG, FAILED, LATE = "+", "-", "x", "t"


class SceneList(msgspec.Struct):
    """The judge's input. The first `graded` scenes count; the next release's recordings come from the others."""

    scenes: list[PackedScene]
    digests: list[str]
    graded: int


def read_scene_list(judge_input: object) -> SceneList:
    try:
        found = msgspec.convert(judge_input, SceneList)
    except msgspec.ValidationError as error:
        raise bad_input(_KEY, f"is damaged ({error})", "Restore the edited file", "judgeInput") from None
    if len(found.scenes) != len(found.digests) or not all(re.fullmatch("[lrtbjc]+", each[2]) for each in found.scenes):
        raise bad_input(_KEY, "is damaged", "Restore the edited file", "judgeInput")
    return found


class SceneFailure(Part):
    """One way in which the driver failed, and the first scene on which it did."""

    message: str
    scenes: int
    first: int


class SeasonVerdicts(Document):
    """What the judge found when it played a release's scenes."""

    noun: ClassVar[str] = "season's verdict file"

    schema_version: Literal["2000m.v2.season-verdicts.v1"] = "2000m.v2.season-verdicts.v1"
    outcomes: str = Field(description="A sign for each scene: + matched, - wrong, x the driver failed, t out of time.")
    deterministic: bool = True
    error: str | None = Field(default=None, description="Why the game could not be built or started.")
    failures: list[SceneFailure] = Field(default_factory=list)
    lost: dict[str, list[dict[str, int]]] = Field(default_factory=dict, description="Its states in a few lost scenes.")


@lru_cache(maxsize=64)
def read_season_verdicts(content: bytes) -> SeasonVerdicts:
    return load_bytes(content, _VERDICTS, SeasonVerdicts)
