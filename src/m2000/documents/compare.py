"""Comparing a stored JSON value, such as a result, with one that was made again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from m2000.documents.base import Part
from m2000.documents.parsing import parse, read_bytes
from m2000.documents.problems import InputError, Problem, StrPath
from m2000.documents.scores.result import Result
from m2000.documents.text import quoted

# What explains a score. Releases word it differently, and may explain more.
_EXPLANATIONS = frozenset({"detail", "because", "findings", "warnings"})
_IN_EVERY_RESULT = ("compositeScore", "ranked", "components")


class Difference(Part):
    phase: str | None = None
    check: str | None = None
    subject: str
    recorded: str
    replayed: str

    @classmethod
    def unusable(cls, problem: Problem, phase: str | None = None) -> "Difference":
        found = f"that {problem.field or 'it'} {problem.message}"
        return cls(phase=phase, subject=problem.file.rpartition("/")[2], recorded="a sound file", replayed=found)

    def __str__(self) -> str:
        place = ", ".join(filter(None, (self.phase and f"phase {self.phase}", self.check, self.subject)))
        return f"{place}: recorded {self.recorded}, found {self.replayed}"


def value_differences(recorded: Any, replayed: Any, subject: str, exact: bool = True) -> Iterator[Difference]:
    """Each place at which two values differ. Unless `exact`, explanations and keys that only one has are left out."""
    if isinstance(recorded, dict) and isinstance(replayed, dict):
        for key in {**recorded, **replayed}:
            if exact or (key in recorded and key in replayed and key not in _EXPLANATIONS):
                place = f"{subject}.{key}" if subject else key
                yield from value_differences(recorded.get(key), replayed.get(key), place, exact)
    elif isinstance(recorded, list) and isinstance(replayed, list):
        if len(recorded) != len(replayed):
            yield Difference(subject=subject, recorded=f"{len(recorded)} entries", replayed=str(len(replayed)))
        else:
            for index, (old, new) in enumerate(zip(recorded, replayed, strict=True)):
                yield from value_differences(old, new, f"{subject}[{index}]", exact)
    elif recorded != replayed:
        yield Difference(subject=subject, recorded=quoted(recorded, 80), replayed=quoted(replayed, 80))


def result_differences(file: StrPath, fresh: Result, subject: str = "", exact: bool = False) -> list[Difference]:
    return stored_differences(file, fresh.model_dump(mode="json"), _IN_EVERY_RESULT, subject, exact)


def stored_differences(
    file: StrPath, fresh: dict[str, Any], required: Iterable[str], subject: str, exact: bool = False
) -> list[Difference]:
    """How the JSON in `file` differs from `fresh`. No model reads the file, so any release may have written it."""
    stored, ambiguities = parse(read_bytes(file), file)
    if ambiguities:
        raise InputError(fault.in_file(file) for fault in ambiguities)
    if isinstance(stored, dict):
        stored = dict.fromkeys(required) | stored
    return list(value_differences(stored, fresh, subject, exact))


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)
    host_bound: list[Difference] = field(default_factory=list)

    def add(self, other: "Comparison", phase: str) -> None:
        self.differences += (entry.model_copy(update={"phase": phase}) for entry in other.differences)
        self.host_bound += (entry.model_copy(update={"phase": phase}) for entry in other.host_bound)
