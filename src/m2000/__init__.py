"""The 2000m v2 workflow-resilience benchmark.

The names in `__all__` are the public API. Every other module may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from m2000.documents.kinds import NAMERS
from m2000.documents.release import VERSION as __version__

if TYPE_CHECKING:
    from m2000.catalogue import validate
    from m2000.conductor.task.registry import score_run
    from m2000.declared.api import score, score_many
    from m2000.documents.problems import InputError, Problem
    from m2000.documents.scores.result import Result

__all__ = ["InputError", "Problem", "Result", "__version__", "score", "score_many", "score_run", "validate"]

# Imported on first use, so that a command pays only for the modules it needs.
_HOMES = {
    "InputError": "documents.problems",
    "Problem": "documents.problems",
    "Result": "documents.scores.result",
    "score": "declared.api",
    "score_many": "declared.api",
    "score_run": "conductor.task.registry",
    "validate": "catalogue",
}

NAMERS.append(lambda data: import_module("m2000.catalogue").noun_of(data))


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'm2000' has no attribute {name!r}")
    return getattr(import_module(f"m2000.{_HOMES[name]}"), name)
