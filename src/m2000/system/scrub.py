"""Keeping this machine's paths and the operator's secrets out of the run folder."""

import json
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from m2000.documents.parsing import parse
from m2000.documents.privacy import PRIVATE_PATH, redact
from m2000.documents.problems import InputError
from m2000.system.places import cache_folder, state_folder, toolchains

# Shorter values, such as 1 or true, would match by accident.
MIN_SECRET_LENGTH = 8

_OWN_HOME = re.compile(r"(?<![\w/~])~(?=/)|\$HOME\b|\$\{HOME\}")


class Scrubber:
    """`places` maps the benchmark's own folders to placeholders; `secrets` maps variable names to values."""

    def __init__(self, places: Mapping[Path, str], secrets: Mapping[str, str] | None = None) -> None:
        home = Path.home()
        own = {
            **dict.fromkeys([*toolchains(), Path(sys.executable).parent], "$TOOLCHAIN"),
            **dict.fromkeys([Path(__file__).parent.parent, cache_folder(), state_folder()], "$M2000"),
            **places,
        }
        self._places = {str(path): name for path, name in own.items() if not home.is_relative_to(path)}
        if len(home.parts) > 1:
            self._places[str(home)] = PRIVATE_PATH
        longest_first = map(re.escape, sorted(self._places, key=len, reverse=True))
        self._pattern = re.compile(rf"(?<![\w.])(?:{'|'.join(longest_first)})(?![\w-])")
        self._secrets = {
            form: f"[value of {name}]".encode()
            for name, value in sorted((secrets or {}).items(), key=lambda entry: -len(entry[1]))
            if len(value) >= MIN_SECRET_LENGTH
            for form in (os.fsencode(value), json.dumps(value)[1:-1].encode())
        }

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
        text = _OWN_HOME.sub("$ENTRANT_HOME", self.without_secrets(content).decode(errors="replace"))
        return redact(self._pattern.sub(lambda match: self._places[match[0]], text))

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
        return self.log(value.encode(errors="replace")) if isinstance(value, str) else value
