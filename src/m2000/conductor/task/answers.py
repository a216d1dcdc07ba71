"""Reading an entrant's answer for what it says. Each part, and each entry of a list, stands or falls alone."""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple

from m2000.conductor.stored.folder import MAX_ANSWER_BYTES
from m2000.documents.loader import D, load_data
from m2000.documents.parsing import parse
from m2000.documents.problems import Fault, InputError, Problem, bad_input
from m2000.documents.text import quoted, squashed

MAX_ENTRIES = 1000

_FENCED = re.compile(r"\s*```[\w ]*\n(.*)```\s*", re.DOTALL)


class AnswerProblems(NamedTuple):
    """`blocking` ones keep a run from being ranked. A `minor` one costs only the entry that it is about."""

    blocking: Sequence[Problem] = ()
    minor: Sequence[Problem] = ()


def answer_object(content: bytes | None, file: str, asks: Collection[str]) -> tuple[dict[str, Any], list[Fault]]:
    """The JSON object with its ambiguities. Raises `InputError`, naming the cause, if there is none."""
    if content is None:
        raise bad_input(file, "is missing", "Write it as the prompt says, as a plain file")
    if len(content) > MAX_ANSWER_BYTES:
        raise bad_input(file, f"is larger than {MAX_ANSWER_BYTES // 2**20} MiB", "Shorten it")
    text = content.decode(json.detect_encoding(content), errors="replace")
    if fenced := _FENCED.fullmatch(text):
        content = (text := fenced[1]).encode()
    if "{" in text and not text.lstrip().startswith(("{", "[", "//", "/*")):
        raise bad_input(file, "has prose before the JSON", "Keep only the JSON object in the file")
    data, ambiguities = parse(content, file)
    if not isinstance(data, dict):
        raise bad_input(file, f"holds {quoted(data)}", "Write one JSON object, in { }")
    if not _holds_any(data, asks) and (wrapper := next((key for key in data if _holds_any(data[key], asks)), None)):
        raise bad_input(file, f"is wrapped in {quoted(wrapper)}", "Put the parts at the top level of the object")
    return data, ambiguities


def _holds_any(data: object, keys: Collection[str]) -> bool:
    return isinstance(data, dict) and any(squashed(key) in keys for key in data)


def lower_case(text: str) -> str:
    return text.strip().lower()


def with_underscores(text: str) -> str:
    return re.sub(r"[\s-]", "_", lower_case(text))


def with_hyphens(text: str) -> str:
    return re.sub(r"[\s_]", "-", lower_case(text))


@dataclass(frozen=True)
class AnswerForm(Generic[D]):
    """`spellings` gives, by key, the usual spelling of a text. `entries` names the key of each list's entries."""

    model: type[D]
    spellings: Mapping[str, Callable[[str], str]]
    entries: Mapping[str, str]

    @cached_property
    def _keys(self) -> dict[str, str]:
        schema = self.model.model_json_schema()
        return {squashed(key): key for part in (schema, *schema["$defs"].values()) for key in part["properties"]}

    def read(
        self, content: bytes | None, file: str, asks: Sequence[str], due: Mapping[str, Sequence[str]]
    ) -> tuple[D, AnswerProblems]:
        """`due` holds, for each list, the entries that it should have."""
        try:
            data, ambiguities = answer_object(content, file, asks) if asks else ({}, [])
        except InputError as error:
            return self.model(), AnswerProblems(error.problems)
        data, parts, blocking, minor = self._tidied(data), {}, list[Problem](), list[Problem]()
        for ask in asks:
            own = [fault for fault in ambiguities if squashed(str(fault.location[0])) == ask]
            if data.get(ask) is None:
                blocking.append(Problem(file, ask, "is missing", "Add this part: the phase asks for it"))
            elif ask in self.entries and isinstance(data[ask], list) and all(len(f.location) > 1 for f in own):
                parts[ask], problems = self._entries(ask, data[ask], file, own, due[ask])
                minor += problems
            else:
                try:
                    parts[ask] = getattr(load_data({ask: data[ask]}, file, self.model, own), ask)
                except InputError as error:
                    blocking += error.problems
        return self.model(**parts), AnswerProblems(blocking, minor)

    def read_alone(self, content: bytes, file: str) -> tuple[D, AnswerProblems]:
        """Read an answer without its phase. It is held only to the parts that it has."""
        parts = list(self.model.model_fields)
        given = self._tidied(answer_object(content, file, parts)[0])
        asks = [part for part in parts if given.get(part) is not None]
        return self.read(content, file, asks, dict.fromkeys(self.entries, ()))

    def _entries(
        self, ask: str, given: list[Any], file: str, ambiguities: Sequence[Fault], due: Sequence[str]
    ) -> tuple[list[Any], list[Problem]]:
        key, kept, problems, named = self.entries[ask], dict[str, Any](), list[Problem](), set[str]()
        for index, entry in enumerate(given[:MAX_ENTRIES]):
            place, name = f"{ask}[{index}]", str(entry.get(key)) if isinstance(entry, dict) else ""
            try:
                own = [fault for fault in ambiguities if fault.location[1] == index]
                [valid] = getattr(load_data({ask: [entry]}, file, self.model, own), ask)
            except InputError as error:
                problems += (replace(each, field=re.sub(r"^\w+\[\d+\]", place, each.field)) for each in error.problems)
            else:
                if name in named and kept.get(name) != valid:
                    problems.append(Problem(file, place, f"is a second entry for {quoted(name)}", "Keep one of them"))
                    kept.pop(name, None)
                else:
                    kept[name] = valid
            named.add(name)
        problems += (Problem(file, ask, f"has none for {name}", "Add one") for name in due if name not in named)
        return list(kept.values()), problems

    def _tidied(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            usual = {name: self._keys.get(squashed(name), str(name)) for name in value}
            names = {name: name if usual[name] in value else usual[name] for name in value}
            return {names[name]: self._tidied(child, names[name]) for name, child in value.items()}
        if isinstance(value, list):
            return [self._tidied(child, key) for child in value]
        return self.spellings[key](value) if isinstance(value, str) and key in self.spellings else value
