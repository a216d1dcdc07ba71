"""The composite and the rank gate, for records of every format."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Protocol

from pydantic import Field

from m2000.documents.base import Part, ProcessType
from m2000.documents.claims import demands_framework
from m2000.documents.privacy import redact
from m2000.documents.scores.findings import ComponentName, Finding
from m2000.documents.scores.result import Component, Components, Result

WEIGHT_TOLERANCE = 0.0001


Weight = Annotated[float, Field(ge=0, le=1)]


class Weights(Part):
    """Each component's share of the composite. A sum other than 1 blocks ranking."""

    artifact_quality_weight: Weight
    feedback_integration_weight: Weight
    recovery_handoff_weight: Weight
    stop_condition_weight: Weight
    evidence_replay_weight: Weight


class ScoredScenario(Protocol):
    @property
    def scenario_id(self) -> str: ...
    @property
    def scenario_version(self) -> int: ...
    @property
    def scoring(self) -> Weights: ...
    @property
    def neutrality_rules(self) -> list[str]: ...


class ScoredEntrant(Protocol):
    @property
    def label(self) -> str: ...
    @property
    def process_type(self) -> ProcessType: ...


class Graded(NamedTuple):
    """One component's unrounded score, a line that explains it, and its findings."""

    score: float
    detail: str
    findings: Sequence[Finding] = ()


def finding(
    code: str,
    message: str,
    component: ComponentName | None = None,
    *,
    blocks: bool = False,
    phase: str | None = None,
) -> Finding:
    """A finding that is safe to publish."""
    return Finding(code=code, blocks_rank=blocks, message=redact(message), component=component, phase=phase)


@dataclass(frozen=True)
class Scorecard:
    scenario_id: str
    scenario_version: int
    entrant: str
    process_type: ProcessType
    components: Components
    composite: float
    findings: tuple[Finding, ...]

    @property
    def ranked(self) -> bool:
        return not any(entry.blocks_rank for entry in self.findings)

    @classmethod
    def of(cls, result: Result, findings: Sequence[Finding]) -> "Scorecard":
        return cls(
            result.scenario_id,
            result.scenario_version,
            result.entrant,
            result.process_type,
            result.components,
            result.composite_score,
            tuple(findings),
        )

    def result(self) -> Result:
        return Result(
            schema_version="2000m.v2.result.v1",
            scenario_id=self.scenario_id,
            scenario_version=self.scenario_version,
            entrant=self.entrant,
            process_type=self.process_type,
            ranked=self.ranked,
            composite_score=self.composite,
            components=self.components,
            warnings=[entry.as_warning() for entry in self.findings],
        )


def round2(value: float) -> float:
    """Two decimals, halves up. The nudge keeps a half that binary floats store a hair low."""
    return math.floor(value * 100 + 0.5 + 1e-9) / 100


def weights_in_order(weights: Weights) -> tuple[float, ...]:
    return (
        weights.artifact_quality_weight,
        weights.feedback_integration_weight,
        weights.recovery_handoff_weight,
        weights.stop_condition_weight,
        weights.evidence_replay_weight,
    )


def composite_of(scores: Sequence[float], weights: Weights) -> float:
    parts = zip(scores, weights_in_order(weights), strict=True)
    return min(round2(math.fsum([score * weight for score, weight in parts])), 100.0)


def workflow_of(scores: Sequence[float], weights: Weights) -> float:
    """The weighted mean of feedback, recovery and stop."""
    parts = list(zip(scores, weights_in_order(weights), strict=True))[1:4]
    total = sum(weight for _, weight in parts)
    return round2(sum(score * weight for score, weight in parts) / total) if total else 0


def scenario_findings(scenario: ScoredScenario) -> Iterator[Finding]:
    """What blocks every result of this scenario."""
    total = math.fsum(weights_in_order(scenario.scoring))
    if abs(total - 1) > WEIGHT_TOLERANCE + 1e-12:
        yield finding("weights-sum", f"the scenario's weights sum to {total:g}, not to 1", blocks=True)
    for index, rule in enumerate(scenario.neutrality_rules):
        if demands_framework(rule):
            message = f"the scenario's neutralityRules[{index}] demands a framework; none may be required"
            yield finding("framework-required", message, blocks=True)


def combine(
    scenario: ScoredScenario,
    entrant: ScoredEntrant,
    grades: Sequence[Graded],
    findings: Sequence[Finding],
) -> Scorecard:
    """Weigh the five `grades`. Rounded scores are weighed, so that readers can redo the sum."""
    parts = [Component(score=round2(grade.score), detail=grade.detail) for grade in grades]
    artifact, feedback, recovery, stop, evidence = parts
    return Scorecard(
        scenario_id=scenario.scenario_id,
        scenario_version=scenario.scenario_version,
        entrant=redact(entrant.label),
        process_type=entrant.process_type,
        components=Components(
            artifact_quality=artifact,
            feedback_integration=feedback,
            recovery_handoff=recovery,
            stop_condition=stop,
            evidence_replay=evidence,
        ),
        composite=composite_of([part.score for part in parts], scenario.scoring),
        findings=(*findings, *(entry for grade in grades for entry in grade.findings)),
    )
