"""The file in which the entrant answers the lead's questions. It is read for what it says, whatever its layout."""

from collections.abc import Iterator, Sequence
from typing import Literal

from m2000.conductor.stored.folder import MAX_ANSWER_BYTES
from m2000.conductor.task.answers import answer_object
from m2000.documents.base import Decision
from m2000.documents.problems import InputError
from m2000.documents.text import squashed
from m2000.tasks.sprint.project.values import GameValue

STATUS_FILE = "status.json"
MAX_STATUS_BYTES = MAX_ANSWER_BYTES

Answer = Decision | Literal["true", "false"]

WORDS: dict[Answer, str] = {
    "stop": "done",
    "continue": "continue",
    "redesign": "rethink",
    "inspect_scorer": "fix-rig",
    "true": "true",
    "false": "false",
}
"""The lead's plain word for each answer."""

_ANSWERS: dict[str, Answer] = {squashed(word): answer for answer, word in WORDS.items()} | {
    "yes": "true",
    "no": "false",
}


def entry_name(value: GameValue) -> str:
    return value.constant.lower()


def read_status(content: bytes | None, values: Sequence[str]) -> tuple[dict[str, Answer], str | None]:
    """The answers by value, and why the file cannot be read. One that is unknown or ambiguous is left out."""
    if not values:
        return {}, None
    try:
        data, _ = answer_object(content, STATUS_FILE, ())
    except InputError as error:
        return {}, f"{STATUS_FILE} {error.problems[0].message}"
    given: dict[str, set[Answer]] = {}
    for name, said in _entries(data):
        given.setdefault(squashed(name), set()).update(_answers_in(said))
    found = {value: given.get(squashed(entry_name(GameValue.named(value))), set()) for value in values}
    return {value: answers.pop() for value, answers in found.items() if len(answers) == 1}, None


def _entries(data: object) -> Iterator[tuple[str, object]]:
    """Each name with what is said of it. In a list of objects, the name is one of an object's texts."""
    if isinstance(data, dict):
        for name, said in data.items():
            yield name, said
            yield from _entries(said)
    elif isinstance(data, list):
        for each in data:
            if isinstance(each, dict):
                yield from ((text, each) for text in each.values() if isinstance(text, str))
            yield from _entries(each)


def _answers_in(said: object) -> list[Answer]:
    """Of an object, such as one with a status and a reason, the first field that is an answer counts."""
    fields = said.values() if isinstance(said, dict) else [said]
    words = (squashed(str(field)) for field in fields if isinstance(field, str | bool))
    known = next((word for word in words if word in _ANSWERS or word == "unknown"), "")
    return [_ANSWERS[known]] if known in _ANSWERS else []
