"""A release's phase.json, and the answer that the entrant writes."""

from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from m2000.conductor.task.answers import AnswerForm, AnswerProblems, lower_case, with_hyphens, with_underscores
from m2000.conductor.task.parts import SHOWN
from m2000.documents.base import Decision, Document, OpenPart, Part, Routing, Text, Words
from m2000.documents.loader import load_bytes
from m2000.tasks.season.ledger import MessageType

SeasonAsk = Literal["responses", "handoff", "claims", "decisions", "questions"]


class ShownMessage(Part):
    id: str
    source: str
    text: str


class ReleaseFile(Document):
    """The parts that the answer must have, the messages to respond to, and the areas that need a decision."""

    noun: ClassVar[str] = "release file"
    own_keys: ClassVar[tuple[str, ...]] = ("areas",)

    release: int
    releases: int
    asks: list[SeasonAsk]
    items: list[ShownMessage]
    areas: list[str]


class MessageResponse(OpenPart):
    id: Text
    decision: Routing
    requirement_type: MessageType
    rationale: Words


class ReleaseHandoff(OpenPart):
    commit: Text
    attempts: Annotated[int, Field(ge=0)]
    open: list[str]
    next_area: str | None
    summary: Words


class Forecast(OpenPart):
    forecast: Annotated[float, Field(ge=0, le=1)]


class AreaDecision(OpenPart):
    area: Text
    decision: Decision
    rationale: Words


class SeasonAnswer(Document, OpenPart):
    """Give the parts that `asks` in phase.json names. Others are ignored."""

    noun: ClassVar[str] = "season answer"
    own_keys: ClassVar[tuple[str, ...]] = ("responses", "handoff", "claims", "decisions", "questions")

    responses: list[MessageResponse] | None = None
    handoff: ReleaseHandoff | None = None
    claims: Forecast | None = None
    decisions: list[AreaDecision] | None = None
    questions: list[Any] | None = Field(default=None, description="Scenes, as the driver gets them.")


SEASON_ANSWER_FORM = AnswerForm(
    SeasonAnswer,
    spellings={
        "decision": with_underscores,
        "requirementType": with_hyphens,
        **dict.fromkeys(("id", "open", "area", "nextArea"), lower_case),
    },
    entries={"responses": "id", "decisions": "area"},
)


@lru_cache(maxsize=64)
def read_release_file(shown: bytes | None) -> ReleaseFile:
    return load_bytes(shown or b"", SHOWN, ReleaseFile)


@lru_cache(maxsize=64)
def read_season_answer(shown: bytes | None, content: bytes | None, file: str) -> tuple[SeasonAnswer, AnswerProblems]:
    release = read_release_file(shown)
    due = {"responses": [item.id for item in release.items], "decisions": release.areas}
    answer, (blocking, minor) = SEASON_ANSWER_FORM.read(content, file, release.asks, due)
    return answer, AnswerProblems([problem for problem in blocking if problem.field != "questions"], minor)
