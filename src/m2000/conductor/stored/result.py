"""What the results of all tasks share."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from pydantic import Field

from m2000.agents.loading import Loading
from m2000.conductor.stored.effort import RunEffort
from m2000.documents.base import Digest, Part, Score
from m2000.documents.scores.findings import Finding
from m2000.documents.scores.result import Result


class ConductedResult(Result):
    """The score of a conducted run."""

    noun: ClassVar[str] = "checked result"

    schema_version: Literal["2000m.v2.result.v2"]  # type: ignore[assignment]
    assurance: Literal["checked", "replayed"]
    workflow_score: Score
    record_digest: Digest
    findings: list[Finding]
    usage: RunEffort | None = Field(default=None, description="Null in results from before it was recorded.")
    loading: Loading | None = Field(default=None, description="What of the set-up reached the model, and was used.")


class TrapHandling(Part):
    """How many items of one type were met, how many were routed rightly, and how many were also named rightly."""

    met: int
    routed: int
    named: int


def trap_lines(traps: Mapping[Any, TrapHandling]) -> list[str]:
    rows = (f"  {kind:<16}{each.met:5}{each.routed:9}{each.named:15}" for kind, each in traps.items())
    return ["", f"  {'Unsound items':<16}given  refused  named rightly", *rows]
