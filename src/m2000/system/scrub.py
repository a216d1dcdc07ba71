"""Keeping this machine's paths and the operator's secrets out of the run folder."""

import json
import os
import re
import sys
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from m2000.documents.parsing import parse
from m2000.documents.privacy import PRIVATE_PATH, redact
from m2000.documents.problems import InputError
from m2000.system.places import PACKAGE, own_folders, toolchains
from m2000.system.processes import CUT

# Shorter values, such as 1 or true, would match by accident.
MIN_SECRET_LENGTH = 8

MIN_PIECE = 4

# JSON's escapes and a terminal's colours stand between words. Text is scrubbed around them, so they stay whole.
_BETWEEN = re.compile(r"""(\\+(?:u00[01][0-9a-fA-F](?:\[[\d;]*m)?|["nrt])|\x1b\[[\d;]*m)""")
_OWN_HOME = re.compile(r"(?<![\w/~])~(?=/)|\$HOME\b|\$\{HOME\}")
_MAY_BE_PATH = re.compile(r"[/\\$%]").search


class Scrubber:
    """`places` maps the benchmark's own folders to placeholders; `secrets` maps variable names to values."""

    def __init__(self, places: Mapping[Path, str], secrets: Mapping[str, str] | None = None) -> None:
        home = Path.home()
        own = {
            **dict.fromkeys([*toolchains(), Path(sys.executable).parent], "$TOOLCHAIN"),
            **dict.fromkeys([PACKAGE, *own_folders()], "$M2000"),
            **places,
        }
        self._places = {str(path): name for path, name in own.items() if not home.is_relative_to(path)}
        if len(home.parts) > 1:
            self._places[str(home)] = PRIVATE_PATH
        longest_first = map(re.escape, sorted(self._places, key=len, reverse=True))
        self._pattern = re.compile(rf"(?<![\w.])(?:{'|'.join(longest_first)})(?![\w-])")
        self._secrets = {
            form: f"[value of {name}]".encode()
            for name, value in (secrets or {}).items()
            if len(value) >= MIN_SECRET_LENGTH
            for form in _forms(value)
        }
        self._secrets = dict(sorted(self._secrets.items(), key=lambda entry: -len(entry[0])))

    @property
    def has_secrets(self) -> bool:
        return bool(self._secrets)

    def finds_secret(self, content: bytes) -> bool:
        return any(secret in content for secret in self._secrets)

    def without_secrets(self, content: bytes) -> bytes:
        for secret, placeholder in self._secrets.items():
            content = content.replace(secret, placeholder)
        return content

    def log(self, content: bytes) -> str:
        """Scrub a stream that may have been cut, in its middle or by a kill. JSON in it stays JSON."""
        return self._text(self._without_pieces(content).decode(errors="replace"))

    def file(self, content: bytes) -> bytes:
        """Scrub a file. A binary one loses only exact secrets, since a pattern would match in it by accident."""
        with suppress(UnicodeDecodeError):
            if b"\0" not in content:
                return self._text(self._without_pieces(content).decode()).encode()
        return os.fsencode(self._named(os.fsdecode(self.without_secrets(content))))

    def _without_pieces(self, content: bytes) -> bytes:
        pieces = CUT.split(self.without_secrets(content))
        pieces[::2] = (self._without_ends(piece, first=not index) for index, piece in enumerate(pieces[::2]))
        return b"".join(pieces)

    def _without_ends(self, piece: bytes, first: bool) -> bytes:
        for secret in self._secrets:
            lengths = range(len(secret), MIN_PIECE - 1, -1)
            piece = piece[: len(piece) - next((n for n in lengths if piece.endswith(secret[:n])), 0)]
            piece = piece[0 if first else next((n for n in lengths if piece.startswith(secret[-n:])), 0) :]
        return piece

    def _text(self, text: str) -> str:
        if "\\/" in text:
            text = re.sub(r"\\(?:(/)|.)", lambda match: match[1] or match[0], text)
        pieces = _BETWEEN.split(text)
        pieces[::2] = map(self._words, pieces[::2])
        return "".join(pieces)

    def _words(self, text: str) -> str:
        return redact(self._named(_OWN_HOME.sub("$ENTRANT_HOME", text))) if _MAY_BE_PATH(text) else text

    def _named(self, text: str) -> str:
        return self._pattern.sub(lambda match: self._places[match[0]], text)

    def document(self, content: bytes) -> str:
        """JSON is scrubbed string by string, so that it stays JSON. What is not sound JSON stays unsound."""
        try:
            data, ambiguities = parse(content, "")
        except InputError:
            return self.log(content)
        if ambiguities:
            return self.log(content.decode(json.detect_encoding(content), errors="replace").encode())
        return json.dumps(self._strings(data), ensure_ascii=False, separators=(",", ":"))

    def _strings(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._strings(key): self._strings(child) for key, child in value.items()}
        if isinstance(value, list):
            return [self._strings(child) for child in value]
        if not isinstance(value, str):
            return value
        return self._words(self._text(self.without_secrets(value.encode(errors="replace")).decode(errors="replace")))


def _forms(secret: str) -> set[bytes]:
    """The secret as programs print it: plain, in JSON, in nested JSON, in a URL, in base64, and line by line."""
    plain, escaped = os.fsencode(secret), json.dumps(secret)[1:-1]
    texts = {escaped, json.dumps(escaped)[1:-1], escaped.replace("/", "\\/"), quote(plain, safe="")}
    lines = (line.strip() for line in plain.splitlines() if len(line.strip()) >= 32)
    return {plain, b64encode(plain[: len(plain) // 3 * 3]), *lines, *map(str.encode, texts)}
