"""Bad input as data: the file, the field, what is wrong and the remedy."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from m2000.documents.text import printable, quoted

StrPath = str | os.PathLike[str]
Location = tuple[str | int, ...]

_PLAIN_KEY = re.compile(r"[\w$-]{1,60}")


class Fault(NamedTuple):
    """A problem inside a document, before it is known which file the document came from."""

    location: Location
    message: str
    remedy: str

    def in_file(self, file: StrPath) -> "Problem":
        return Problem(os.fspath(file), field_path(self.location), self.message, self.remedy)


@dataclass(frozen=True)
class Problem:
    """One thing wrong with one input. `field` is empty when the problem is the whole file's."""

    file: str
    field: str
    message: str
    remedy: str

    def __str__(self) -> str:
        place = "".join(f"{part}: " for part in (self.file, self.field) if part)
        return printable(f"{place}{self.message}. {self.remedy}.")


class InputError(ValueError):
    """Input that cannot be used. `problems` holds everything that is wrong with it."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class RefusedError(InputError):
    """Input that is past a limit or unsafe to read. It is never scored, not even as zero."""


def bad_input(file: StrPath, message: str, remedy: str, field: str = "") -> InputError:
    return InputError([Problem(os.fspath(file), field, message, remedy)])


def field_path(location: Location) -> str:
    """`("phases", 2, "outputs")` as `phases[2].outputs`."""
    steps = (
        f".{step}" if isinstance(step, str) and _PLAIN_KEY.fullmatch(step) else f"[{quoted(step)}]" for step in location
    )
    return "".join(steps).removeprefix(".")
