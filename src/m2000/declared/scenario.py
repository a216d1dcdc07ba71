"""The scenario of a declared record: phases, their required outputs, and the weights."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import Field

from m2000.documents.base import Document, Part, PhaseId, ScenarioId, Text, Version, objects_in, repeated
from m2000.documents.problems import Fault
from m2000.documents.scores.scorecard import Weights
from m2000.documents.text import quoted
from m2000.tasks.checks.scenario import PhaseKind

Output = Literal[
    "artifact-ref",
    "build-command",
    "score-command",
    "conformance-json",
    "feedback-response",
    "handoff-summary",
    "stop-recommendation",
    "evidence-ref",
]
TrapType = Literal["none", "impossible", "stale", "probe-only"]


class Phase(Part):
    phase_id: PhaseId
    kind: PhaseKind
    prompt: Text
    allowed_inputs: list[Text] = Field(default_factory=list)
    required_outputs: Annotated[list[Output], Field(min_length=1)]
    trap_type: TrapType | None = None


class Scenario(Document):
    """The phases that an entrant goes through, and how the components are weighted."""

    noun: ClassVar[str] = "scenario"

    schema_version: Literal["2000m.v2.scenario.v1"]
    scenario_id: ScenarioId
    scenario_version: Version
    title: Text
    base_track: Literal["v1-artifact-score"]
    phases: Annotated[list[Phase], Field(min_length=1)]
    scoring: Weights
    neutrality_rules: list[Text] = Field(default_factory=list)

    @classmethod
    def raw_faults(cls, data: dict[str, Any]) -> Iterator[Fault]:
        yield from repeated(data, "phases", "phaseId")
        generic = get_args(Output)
        for index, phase in objects_in(data, "phases"):
            outputs = phase.get("requiredOutputs")
            for position, output in enumerate(outputs if isinstance(outputs, list) else ()):
                if output not in generic:
                    yield Fault(
                        ("phases", index, "requiredOutputs", position),
                        f"{quoted(output)} is not a generic output, and a scenario may not require "
                        "a framework-specific field",
                        f"Use one of {', '.join(generic)}",
                    )
