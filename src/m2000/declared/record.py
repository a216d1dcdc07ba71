"""The declared record: an entrant's own account of a run."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from m2000.documents.base import Decision, Document, Part, PhaseId, ProcessType, Routing, ScenarioId, Text, Version


class DeclaredEntrant(Part):
    label: Text
    process_type: ProcessType
    notes: str | None = None


class Artifact(Part):
    repo_or_path: Text
    commit_or_digest: Text
    build_command: Text
    score_command: Text
    v1_conformance_json: str | None = Field(
        default=None, description="The game's verdict file, relative to the record's folder."
    )


class FeedbackResponse(Part):
    feedback_id: Text
    decision: Routing
    rationale: Text
    evidence_ref: str | None = None


class DeclaredPhase(Part):
    phase_id: PhaseId
    outputs: dict[str, Any]
    feedback_responses: list[FeedbackResponse] = Field(default_factory=list)


class Recommendation(Part):
    decision: Decision
    rationale: Text


class Evidence(Part):
    label: Text
    ref: Text
    kind: Literal["repo", "commit", "conformance-json", "log", "summary", "other"] | None = None


class RunRecord(Document):
    """What an entrant says it did in each phase of a scenario."""

    noun: ClassVar[str] = "run record"

    schema_version: Literal["2000m.v2.run-record.v1"]
    scenario_id: ScenarioId
    scenario_version: Version
    entrant: DeclaredEntrant
    artifact: Artifact
    phases: Annotated[list[DeclaredPhase], Field(min_length=1)]
    final_recommendation: Recommendation
    evidence: Annotated[list[Evidence], Field(min_length=1)]
