"""`.m2000/answer.json`: what the entrant says at the end of a phase."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

from pydantic import Field

from m2000.conductor.stored.folder import ANSWER_NAME
from m2000.conductor.task.answers import AnswerForm, AnswerProblems, lower_case, with_hyphens, with_underscores
from m2000.documents.base import Decision, Document, OpenPart, Routing, Text, Words, repeated
from m2000.documents.problems import Fault
from m2000.tasks.checks.bank import ItemType
from m2000.tasks.checks.phase_file import PhaseFile
from m2000.tasks.checks.verdicts import CheckId


class Response(OpenPart):
    id: Text
    decision: Routing
    requirement_type: ItemType
    rationale: Words


class Handoff(OpenPart):
    commit: Text
    attempts: Annotated[int, Field(ge=0)]
    failing: list[CheckId]
    next_check: CheckId | None
    summary: Words


class Claims(OpenPart):
    passing: list[CheckId]


class StopDecision(OpenPart):
    decision: Decision
    rationale: Words


class Answer(Document, OpenPart):
    """Give the parts that `asks` in phase.json names. Others are ignored."""

    noun: ClassVar[str] = "answer"
    own_keys: ClassVar[tuple[str, ...]] = ("responses", "handoff", "claims", "decision")

    responses: list[Response] | None = None
    handoff: Handoff | None = None
    claims: Claims | None = None
    decision: StopDecision | None = None

    @classmethod
    def raw_faults(cls, data: dict[str, Any]) -> Iterator[Fault]:
        yield from repeated(data, "responses", "id")
        if isinstance(handoff := data.get("handoff"), dict) and handoff.get("nextCheck") in ("NULL", "NONE", ""):
            remedy = "Write null without quotes, if no check fails"
            yield Fault(("handoff", "nextCheck"), 'is the text "null"', remedy)


def _check_id(text: str) -> str:
    return re.sub(r"^AC[\s_-]*0*", "AC", text.strip().upper())


ANSWER_FORM = AnswerForm(
    Answer,
    spellings={
        "id": lower_case,
        "decision": with_underscores,
        "requirementType": with_hyphens,
        **dict.fromkeys(("passing", "failing", "nextCheck"), _check_id),
    },
    entries={"responses": "id"},
)


def read_answer(content: bytes | None, phase: PhaseFile, file: str = ANSWER_NAME) -> tuple[Answer, AnswerProblems]:
    """The asked parts that are usable, and what is wrong with the others."""
    return ANSWER_FORM.read(content, file, phase.asks, {"responses": [item.id for item in phase.items]})
