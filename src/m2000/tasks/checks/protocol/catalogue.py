"""The checks of `checks.toml`, which both the judge and the entrants' reference are built on."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec

from m2000.tasks.checks.judgement import MARK_NAMES, Source

Mark = int | list[tuple[str, int] | int]
"""A constant, or steps of (condition, mark) with the fallback last."""


class Check(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    name: str
    seed: int
    play: str
    measures: dict[str, str]
    given: dict[str, Any] = {}
    source: Source = "observed"
    sources: dict[str, Source] = {}
    needs: list[str] = []
    passes: list[str] = []
    skip: str | None = None
    basic_on_fail: int = 0
    precision: Mark = 0
    performance: Mark = 0
    polish: Mark = 0
    oddity: str = ""

    @property
    def timed(self) -> bool:
        return "host-bound" in (self.source, *self.sources.values())

    def mark_sources(self) -> dict[str, Source]:
        return {
            name: "constant" if isinstance(getattr(self, name, None), int) else self.sources.get(name, self.source)
            for name in MARK_NAMES
        }


_DATA = tomllib.loads(Path(__file__).with_name("checks.toml").read_text(encoding="utf-8"))
ALL = {key: msgspec.convert({"id": key, **entry}, Check) for key, entry in _DATA.items()}
DETERMINISM = ALL["determinism"]
CHECKS = {key: check for key, check in ALL.items() if check is not DETERMINISM}
HOST_BOUND = frozenset(key for key, check in CHECKS.items() if check.source == "host-bound")
