"""The result of a declared record."""

from typing import ClassVar, Literal

from m2000.documents.base import Document, Part, ProcessType, ScenarioId, Score, Text, Version

COMPONENT_TITLES = {
    "artifactQuality": "Artifact quality",
    "feedbackIntegration": "Feedback integration",
    "recoveryHandoff": "Recovery handoff",
    "stopCondition": "Stop condition",
    "evidenceReplay": "Evidence replay",
}


class Component(Part):
    score: Score
    detail: Text


class Components(Part):
    artifact_quality: Component
    feedback_integration: Component
    recovery_handoff: Component
    stop_condition: Component
    evidence_replay: Component

    def named(self) -> dict[str, Component]:
        """The five components in order, by their names in the file."""
        return {
            "artifactQuality": self.artifact_quality,
            "feedbackIntegration": self.feedback_integration,
            "recoveryHandoff": self.recovery_handoff,
            "stopCondition": self.stop_condition,
            "evidenceReplay": self.evidence_replay,
        }


class Result(Document):
    """The score of a declared record. A warning that starts with `RANK-BLOCK: ` blocks ranking."""

    noun: ClassVar[str] = "result"

    schema_version: Literal["2000m.v2.result.v1"]
    scenario_id: ScenarioId
    scenario_version: Version
    entrant: Text
    process_type: ProcessType
    ranked: bool
    composite_score: Score
    components: Components
    warnings: list[str]
