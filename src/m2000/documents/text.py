"""Showing text that somebody else wrote."""

import json
import re
import shlex
from pathlib import PurePath


def printable(text: str) -> str:
    """`text` on one line, with control and direction characters spelled out as escapes."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def quoted(value: object, limit: int = 60) -> str:
    """A short rendering of a JSON value, for a message."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return "a list"
    return printable(shorten(json.dumps(value, ensure_ascii=False, default=str), limit))


def squashed(key: str) -> str:
    """What `costUsd`, `cost_usd` and `COST-USD` have in common."""
    return re.sub(r"[\s_-]", "", key).lower()


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def a(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def typed(*words: object) -> str:
    """An m2000 command for the user to type. A path that begins with a hyphen would be taken for an option."""
    plain = (f"./{word}" if isinstance(word, PurePath) and str(word).startswith("-") else str(word) for word in words)
    return shlex.join(["m2000", *plain])
