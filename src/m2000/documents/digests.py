"""Naming bytes and JSON values by SHA-256."""

import hashlib
import json
from collections.abc import Mapping
from typing import NamedTuple

from pydantic_core import to_json


def digest(content: bytes | str) -> str:
    return "sha256:" + hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def name_for(*facts: object) -> str:
    """A file name that stands for these JSON values."""
    return digest(json.dumps(facts)).removeprefix("sha256:")[:40]


class DigestForm(NamedTuple):
    """How a kind of document is written out for its digest, whatever the layout of its file or of its model.

    Keys come in `order`, and any others follow in alphabetical order. A key whose value is the one in `defaults` is
    left out. Stored digests depend on both, so a released form never changes.
    """

    order: str = ""
    defaults: Mapping[str, object] = {}

    def digest(self, data: object) -> str:
        places = {key: place for place, key in enumerate(self.order.split())}

        def arranged(value: object) -> object:
            if isinstance(value, list):
                return list(map(arranged, value))
            if not isinstance(value, dict):
                return value
            keys = sorted(value, key=lambda key: (places.get(key, len(places)), key))
            return {key: arranged(value[key]) for key in keys if self.defaults.get(key, ...) != value[key]}

        return digest(to_json(arranged(data)))
