"""`.m2000/answer.json`: what the entrant says at the end of a phase."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field

from m2000.conductor.folder import ANSWER_NAME, MAX_ANSWER_BYTES
from m2000.documents.base import Decision, Document, OpenPart, Routing, Text, Words, repeated
from m2000.documents.loader import load_data
from m2000.documents.parsing import parse
from m2000.documents.problems import Fault, InputError, Problem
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

    responses: list[Response] | None = None
    handoff: Handoff | None = None
    claims: Claims | None = None
    decision: StopDecision | None = None

    @classmethod
    def raw_faults(cls, data: dict[str, Any]) -> Iterator[Fault]:
        return repeated(data, "responses", "id")


class Reading(NamedTuple):
    """The asked parts that are usable, and what is wrong with the others."""

    answer: Answer
    problems: list[Problem]


def read_answer(content: bytes | None, phase: PhaseFile, file: str = ANSWER_NAME) -> Reading:
    """Each part stands or falls alone, so that one typing error does not void a whole answer."""
    if not phase.asks:
        return Reading(Answer(), [])
    if content is None or len(content) > MAX_ANSWER_BYTES:
        remedy = f"Write it as the prompt says, as a plain file of at most {MAX_ANSWER_BYTES // 2**20} MiB"
        return Reading(Answer(), [Problem(file, "", "is missing" if content is None else "is too large", remedy)])
    try:
        data, ambiguities = parse(content, file)
    except InputError as error:
        return Reading(Answer(), list(error.problems))
    parts, problems = {}, list[Problem]()
    for ask in phase.asks:
        if not isinstance(data, dict) or data.get(ask) is None:
            problems.append(Problem(file, ask, "is missing", "Add this part: the phase asks for it"))
            continue
        own = [fault for fault in ambiguities if fault.location[0] == ask]
        try:
            parts[ask] = getattr(load_data({ask: data[ask]}, file, Answer, own), ask)
        except InputError as error:
            problems += error.problems
    answer = Answer(**parts)
    if answer.responses is not None:
        answered = {response.id for response in answer.responses}
        unanswered = (item.id for item in phase.items if item.id not in answered)
        problems += (Problem(file, "responses", f"has none for item {name}", "Add one") for name in unanswered)
    return Reading(answer, problems)
