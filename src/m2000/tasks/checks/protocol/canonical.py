"""Canonical text, checksums and input sequences."""

import base64
import hashlib
from collections.abc import Iterable
from typing import Any

import msgspec

from m2000.tasks.checks.protocol.messages import Keys

Fields = dict[str, msgspec.Raw]


class _Reply(msgspec.Struct):
    state: Fields


_split = msgspec.json.Decoder(_Reply).decode
_sorted = msgspec.json.Encoder(order="sorted").encode


def state_fields(reply: bytes) -> Fields:
    """The fields of a reply's state, still as sent, without `quality`."""
    fields = _split(reply).state
    fields.pop("quality", None)
    return fields


def canonical(fields: Fields) -> bytes:
    """Keys sorted at every level, no spaces, and each fraction as the shortest decimal that reads back the same."""
    return _sorted({key: msgspec.json.decode(raw) for key, raw in fields.items()})


def first_difference(ours: Fields, theirs: Fields) -> str | None:
    """Where two states differ in canonical text, with both values."""
    if ours == theirs or canonical(ours) == canonical(theirs):
        return None
    return _locate(msgspec.json.decode(canonical(ours)), msgspec.json.decode(canonical(theirs)), "state")


def _locate(one: Any, other: Any, path: str) -> str:
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        key = next(key for key in one if _sorted(one[key]) != _sorted(other[key]))
        return _locate(one[key], other[key], f"{path}.{key[:40]}")
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        index = next(index for index in range(len(one)) if _sorted(one[index]) != _sorted(other[index]))
        return _locate(one[index], other[index], f"{path}[{index}]")
    return f"{path} is {_sorted(one).decode()[:60]} in one process and {_sorted(other).decode()[:60]} in the other"


class Checksum:
    """SHA-256 of canonical texts joined by newlines, without keeping them."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()
        self._separator = b""

    def add(self, text: bytes) -> None:
        self._hash.update(self._separator + text)
        self._separator = b"\n"

    def __str__(self) -> str:
        return f"sha256:{self._hash.hexdigest()}"


def encode_inputs(inputs: Iterable[Keys]) -> str:
    return base64.b64encode(bytes(keys.steer + 1 | keys.boost << 2 | keys.jump << 3 for keys in inputs)).decode()


_KEYS = {code: Keys((code & 3) - 1, bool(code & 4), bool(code & 8)) for code in range(16) if code & 3 != 3}


def decode_inputs(text: str) -> list[Keys]:
    """Raises `ValueError` for bad base64, high bits or steer code 3."""
    codes = base64.b64decode(text, validate=True)
    if bad := next((f"byte {index} is {code}" for index, code in enumerate(codes) if code not in _KEYS), None):
        raise ValueError(f"{bad}, which has a high bit set or steer code 3")
    return [_KEYS[code] for code in codes]
