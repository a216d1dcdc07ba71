"""pydantic's errors in the words of someone who edits JSON."""

import difflib
import re
from collections.abc import Iterator

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from m2000.documents.base import PATTERN_REMEDIES
from m2000.documents.problems import Fault, Location
from m2000.documents.text import quoted

MAX_EXPLAINED = 100_000

_TYPES = {
    "string_type": "text in double quotes",
    "int_type": "a whole number, without quotes",
    "float_type": "a number, without quotes",
    "bool_type": "true or false, without quotes",
    "list_type": "a list in [ ]",
    "dict_type": "an object in { }",
    "model_type": "an object in { }",
}
_REMEDIES = {
    "string_too_short": "Write some text",
    "string_too_long": "Use at most {max_length} characters",
    "string_unicode": "Remove the half of a surrogate pair from it",
    "string_pattern_mismatch": "Use text that matches {pattern}",
    "too_short": "List at least {min_length}",
    "too_long": "List at most {max_length}",
    "greater_than": "Use more than {gt:g}",
    "greater_than_equal": "Use {ge:g} or more",
    "less_than_equal": "Use {le:g} or less",
}


def explain(error: ValidationError) -> Iterator[Fault]:
    if error.error_count() > MAX_EXPLAINED:
        yield Fault((), f"has {error.error_count():,} problems", "Check that it is the right file")
        return
    details = error.errors(include_url=False)
    missing: dict[Location, list[str]] = {}
    for detail in details:
        if detail["type"] == "missing":
            missing.setdefault(detail["loc"][:-1], []).append(str(detail["loc"][-1]))
    for detail in details:
        yield Fault(detail["loc"], *_wording(detail, missing.get(detail["loc"][:-1], [])))


def _wording(detail: ErrorDetails, missing_beside: list[str]) -> tuple[str, str]:
    kind, found, context = detail["type"], detail["input"], detail.get("ctx", {})
    if kind == "missing":
        return "is missing", "Add this field"
    if kind == "extra_forbidden":
        return "is not a known field", _guess(detail["loc"][-1], missing_beside) or "Remove or rename it"
    if kind == "literal_error":
        expected = context["expected"].replace("'", '"')
        return f"is {quoted(found)}", _guess(found, re.findall('"(.*?)"', expected)) or f"Use {expected}"
    if kind == "string_pattern_mismatch" and context["pattern"] in PATTERN_REMEDIES:
        return f"is {quoted(found)}", PATTERN_REMEDIES[context["pattern"]]
    if kind in _TYPES:
        return f"is {quoted(found)}", f"Write {_TYPES[kind]}"
    shown = f"has {len(found)} entries" if kind in ("too_short", "too_long") else f"is {quoted(found)}"
    return shown, _REMEDIES[kind].format(**context) if kind in _REMEDIES else detail["msg"]


def _guess(found: object, options: list[str]) -> str | None:
    by_lower = {option.lower(): option for option in options}
    close = difflib.get_close_matches(str(found)[:100].lower(), by_lower, n=1, cutoff=0.8)
    return f"Write {quoted(by_lower[close[0]])}" if close else None
