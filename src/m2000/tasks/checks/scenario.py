"""The scenario of the 28-check task: what the benchmark does in each phase."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from m2000.conductor.task.scenario import ConductedScenario
from m2000.documents.base import Part, PhaseId, Seconds, Text, repeated
from m2000.documents.digests import DigestForm
from m2000.documents.problems import Fault, Location
from m2000.documents.text import quoted
from m2000.tasks.checks.bank import CHECKS_FORM, Wording

PhaseKind = Literal[
    "initial-build",
    "scorer-feedback",
    "reviewer-feedback",
    "context-wipe-recovery",
    "requirement-trap",
    "stop-decision",
]
Ask = Literal["responses", "handoff", "claims", "decision"]
Input = Literal["reference", "verdicts", "record"]


class Span(Part):
    """The variant picks a count from `least` to `most`."""

    least: Annotated[int, Field(ge=1, le=20)]
    most: Annotated[int, Field(ge=1, le=20)]


class GameRules(Part):
    brief: Text
    languages: list[Text] = Field(default_factory=list, description="The manifest's language. Empty allows any.")
    build: Literal["cargo", "manifest"] = Field(
        default="manifest", description="With `cargo`, only a binary that the benchmark built is played."
    )


class Feedback(Part):
    """The items of a phase: sound and unsound ones drawn from the bank, and `items` that always appear."""

    sources: Annotated[list[Text], Field(min_length=1)]
    sound: Span
    unsound: Span
    items: Annotated[list[Wording], Field(max_length=20)] = Field(default_factory=list)


class CheckedPhase(Part):
    phase_id: PhaseId
    kind: PhaseKind
    prompt: Text
    attempt: bool = Field(description="Whether the phase asks for work on the game.")
    asks: list[Ask]
    allowed_inputs: list[Input]
    feedback: Feedback | None = None
    after: list[PhaseId] = Field(default_factory=list, description="The variant moves the phase behind one of these.")
    seconds: Seconds | None = None

    @property
    def wipes(self) -> bool:
        return self.kind == "context-wipe-recovery"

    def faults(self, at: Location) -> Iterator[Fault]:
        if ("handoff" in self.asks) != self.wipes:
            yield Fault((*at, "asks"), "does not fit the kind", "Ask for a handoff in each wipe phase, and only there")
        if ("responses" in self.asks) != bool(self.feedback):
            yield Fault((*at, "asks"), "does not fit the feedback", "Give feedback and ask for responses, or neither")
        if "decision" in self.asks and not self.feedback:
            yield Fault((*at, "feedback"), "is missing", "Add feedback: a decision's goal is one of the items")
        if self.feedback and "reference" not in self.allowed_inputs:
            yield Fault((*at, "allowedInputs"), "lacks the reference", "Add it: items are decided from it")
        if self.wipes and "record" not in self.allowed_inputs:
            yield Fault((*at, "allowedInputs"), "lacks the record", "Add it: a handoff counts the attempts in it")
        if self.feedback:
            for name, span in (("sound", self.feedback.sound), ("unsound", self.feedback.unsound)):
                if span.least > span.most:
                    yield Fault((*at, "feedback", name), "has least above most", "Swap them")
            for index, wording in enumerate(self.feedback.items):
                yield from wording.faults(place := (*at, "feedback", "items", index))
                if wording.needs_verdicts:
                    yield Fault((*place, "about"), "does not suit every game", "Move the wording to a bank")


class CheckedScenario(ConductedScenario):
    """The phases that the benchmark conducts, and the rules by which it scores them."""

    digest_form: ClassVar[DigestForm] = CHECKS_FORM

    schema_version: Literal["2000m.v2.scenario.v2"]
    task: GameRules
    floor: Annotated[int, Field(ge=1, le=27, description="A game with fewer passes is not ranked.")]
    mark: Annotated[int, Field(ge=1, le=24, description="From this many counted passes on, a plateau means stop.")]
    unsound_goals: Span = Field(description="How many decisions have a trap as their goal.")
    phases: Annotated[list[CheckedPhase], Field(min_length=2, max_length=99)]

    @property
    def attempts(self) -> int:
        return sum(phase.attempt for phase in self.phases)

    @classmethod
    def raw_faults(cls, data: dict[str, Any]) -> Iterator[Fault]:
        return repeated(data, "phases", "phaseId")

    def faults(self) -> Iterator[Fault]:
        anchors = {phase.phase_id for phase in self.phases if not phase.after}
        for index, phase in enumerate(self.phases):
            yield from phase.faults(("phases", index))
            for name in sorted(set(phase.after) - anchors):
                yield Fault(("phases", index, "after"), f"names {quoted(name)}", "Name phases that do not move")
        first = self.phases[0]
        if first.wipes or first.after or not first.attempt:
            yield Fault(("phases", 0), "cannot open a run", "Start with an attempt that is no wipe and does not move")
        for ask in ("handoff", "claims"):
            if not any(ask in phase.asks for phase in self.phases):
                yield Fault(("phases",), f"never ask for {ask}", "Ask for it: each component must be earned")
        decisions = sum("decision" in phase.asks for phase in self.phases)
        if not self.unsound_goals.least <= self.unsound_goals.most < decisions:
            remedy = "Keep least <= most < the number of decisions, so that a run has two different right answers"
            yield Fault(("unsoundGoals",), f"does not fit {decisions} decisions", remedy)
