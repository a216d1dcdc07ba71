"""A tool's output as events, and looking things up in them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

from m2000.agents.recipe import Rule

MAX_LINE_BYTES = 8 * 2**20
MAX_NESTING = 4

Event = dict[str, Any]


class LineReader:
    """Turns a stream's chunks into events. A line that is too long is left out."""

    def __init__(self) -> None:
        self._line = bytearray()

    def events(self, chunk: bytes) -> Iterator[Event]:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            line, self._line = bytes(self._line) + end, bytearray()
            if len(line) <= MAX_LINE_BYTES:
                yield _object(line) or {"line": line.decode(errors="replace") + "\n"}
        if len(self._line) <= MAX_LINE_BYTES:
            self._line += rest


def file_events(content: bytes) -> Iterator[Event]:
    """The events of a file that holds one JSON object, or one on each line."""
    return iter([whole]) if (whole := _object(content)) else LineReader().events(content + b"\n")


def _object(text: bytes) -> Event | None:
    with suppress(ValueError, RecursionError):
        if text.lstrip().startswith(b"{"):
            return cast(Event, json.loads(text, parse_constant=lambda name: None))
    return None


def with_entries(event: Event, lists: Sequence[str], depth: int = 0) -> Iterator[Event]:
    yield event
    for path in lists if depth < MAX_NESTING else ():
        containers = (each for each in values_at(event, path) if isinstance(each, dict | list))
        for key, entry in (
            pair for each in containers for pair in (each.items() if isinstance(each, dict) else enumerate(each))
        ):
            if isinstance(entry, dict):
                yield from with_entries({"key": key, **entry, "parent": event}, lists, depth + 1)


def values_at(event: Event, path: str | None) -> list[Any]:
    found: list[Any] = [event] if path else []
    for key in (path or "").split("."):
        if key == "*":
            found = [v for each in found if isinstance(each, dict | list) for v in _entries(each)]
        else:
            found = [each[key] for each in found if isinstance(each, dict) and each.get(key) is not None]
    return found


def _entries(container: dict[str, Any] | list[Any]) -> Iterable[Any]:
    return container.values() if isinstance(container, dict) else container


def text_at(event: Event, path: str | None) -> str:
    values = values_at(event, path)
    return "\n".join(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) for value in values)


def applies(rule: Rule, event: Event) -> bool:
    return all(re.search(expression, text_at(event, path)) for path, expression in rule.when.items())
