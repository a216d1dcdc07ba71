"""From a file to plain JSON values, within the limits."""

import json
import math
import os
import stat
from collections import Counter
from collections.abc import Iterator
from typing import Any

from m2000.documents.problems import Fault, Location, RefusedError, StrPath, bad_input

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 64
MAX_VALUES = 1_000_000

_TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep", "Flatten the nested lists and objects"


def _refusal(file: StrPath, message: str, remedy: str) -> RefusedError:
    return RefusedError([Fault((), message, remedy).in_file(file)])


def read_bytes(path: StrPath) -> bytes:
    """The content of a regular file. Devices and pipes are never opened: opening one can block or act."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise IsADirectoryError(0, "it is a folder")
        if not stat.S_ISREG(status.st_mode):
            raise _refusal(path, "is a device, pipe or socket", "Save the content to a file and name that")
        if status.st_size > MAX_BYTES:
            limit = f"is larger than {MAX_BYTES // 2**20} MiB"
            raise _refusal(path, limit, "Keep logs in files of their own and refer to them")
        with open(path, "rb", buffering=0) as file:
            return file.read(status.st_size)
    except OSError as error:
        raise bad_input(path, f"cannot be read: {error.strerror}", "Check the path of the file") from None


class _RepeatedKeys(dict[str, Any]):
    """An object that gave some key twice."""

    repeats: list[str]


class _Hooks:
    """Notes what `json` would silently accept, so that only such files pay for the search for its place."""

    suspect = False

    def object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        plain = dict(pairs)
        if len(plain) == len(pairs):
            return plain
        self.suspect = True
        marked = _RepeatedKeys(plain)
        marked.repeats = [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]
        return marked

    def number(self, text: str) -> float | int:
        value = float(text)
        if not math.isfinite(value):
            self.suspect = True
        return int(value) if value.is_integer() and abs(value) < 2**53 else value


def parse(content: bytes, file: StrPath) -> tuple[Any, list[Fault]]:
    """The JSON value in `content`, with a fault for each repeated key and non-finite number. `1.0` is `1`."""
    hooks = _Hooks()
    try:
        data = json.loads(
            content, object_pairs_hook=hooks.object, parse_float=hooks.number, parse_constant=hooks.number
        )
    except RecursionError:
        raise _refusal(file, *_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        message = f"is not JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        raise bad_input(file, message, _syntax_remedy(error)) from None
    except UnicodeDecodeError as error:
        raise bad_input(file, f"is not UTF-8 at byte {error.start}", "Save it as UTF-8") from None
    except ValueError:
        raise _refusal(file, "holds a number with thousands of digits", "Shorten the number") from None
    if len(content) > MAX_VALUES or content.count(b"{") + content.count(b"[") > MAX_DEPTH:
        _check_size(data, file)
    return data, list(_ambiguities(data, ())) if hooks.suspect else []


def _syntax_remedy(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if not before and not after:
        return "The file is empty; write the document into it"
    if not after or error.msg.startswith("Unterminated"):
        return "The file ends early; save or copy it again"
    if after.startswith(("//", "/*", "#")):
        return "Remove the comment; JSON has none"
    if after.startswith("```"):
        return "Remove the Markdown fence around the document"
    if (before.endswith(",") and after[0] in "]}") or "trailing comma" in error.msg:
        return "Remove the comma before the closing bracket"
    if after[0] in "'\u2018\u201c\u201d":
        return 'Use straight double quotes (")'
    if "control character" in error.msg:
        return "A string has a raw line break or tab in it; write \\n or \\t instead"
    if "escape" in error.msg:
        return "Double each backslash, or use forward slashes"
    if error.msg == "Extra data":
        return "Keep one document in a file, with nothing after it"
    return "Correct the syntax there"


def _check_size(data: Any, file: StrPath) -> None:
    level, count = [data], 0
    for _ in range(MAX_DEPTH + 1):
        nested = [value for value in level if type(value) in (dict, list, _RepeatedKeys)]
        if not nested:
            return
        level = []
        for value in nested:
            level += value if type(value) is list else value.values()
        count += len(level)
        if count > MAX_VALUES:
            raise _refusal(file, f"holds more than {MAX_VALUES:,} values", "Move bulk data to another file")
    raise _refusal(file, *_TOO_DEEP)


def _ambiguities(value: Any, location: Location) -> Iterator[Fault]:
    if isinstance(value, float) and not math.isfinite(value):
        yield Fault(location, "is NaN or infinite", "Write a finite number")
    if isinstance(value, _RepeatedKeys):
        for key in value.repeats:
            yield Fault((*location, key), "is a repeated key", "Keep one of the values")
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _ambiguities(child, (*location, step))
