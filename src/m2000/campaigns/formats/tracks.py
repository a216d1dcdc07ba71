"""The tracks: the figures on which lanes are compared."""

import re
from typing import Literal, NamedTuple

from m2000.documents.scores.result import COMPONENT_TITLES
from m2000.documents.scores.usage import dollars, duration

Track = Literal[
    "composite",
    "workflow",
    "mechanical",
    "feedback",
    "handoff",
    "stop",
    "evidence",
    "visual",
    "trajectory",
    "recovery",
    "time",
    "tokens",
    "cost",
]
"""The keys under which campaigns and reports store the tracks. People see their titles."""

Outcome = Literal["win", "tie", "loss"]

FIRST_TRACKS: tuple[Track, ...] = ("mechanical", "visual", "trajectory", "recovery")
"""Those of a campaign that declares the sign test."""


class TrackKind(NamedTuple):
    """How a track is shown. Points are out of 100, and more are better. In any other unit, less is better."""

    title: str
    meaning: str
    unit: Literal["points", "seconds", "tokens", "dollars"] = "points"

    @property
    def name(self) -> str:
        """The title within a sentence."""
        return self.title.lower()

    @property
    def sign(self) -> int:
        return 1 if self.unit == "points" else -1

    def outcome(self, difference: float, tie_margin: float) -> Outcome:
        gain = self.sign * difference
        return "tie" if abs(gain) <= tie_margin else "win" if gain > 0 else "loss"

    def number(self, value: float, signed: bool = False) -> str:
        size = abs(value)
        words = {"points": f"{size:.1f}", "seconds": duration(size), "tokens": f"{size:,.0f}", "dollars": dollars(size)}
        is_zero = not re.search("[1-9]", words[self.unit])
        if value < 0 and not is_zero:
            return "-" + words[self.unit]
        return "+" + words[self.unit] if signed else words[self.unit]

    def amount(self, value: float, signed: bool = False) -> str:
        number = self.number(value, signed)
        return f"{number} {self.unit}" if self.unit in ("points", "tokens") else number


TRACK_KINDS: dict[Track, TrackKind] = {
    "composite": TrackKind("Composite", "The weighted mean of the five components."),
    "workflow": TrackKind(
        "Workflow", "The weighted mean of feedback integration, recovery handoff and stop condition."
    ),
    "mechanical": TrackKind(COMPONENT_TITLES["artifactQuality"], "The game itself."),
    "feedback": TrackKind(
        COMPONENT_TITLES["feedbackIntegration"], "Doing what sound messages ask, and refusing the others."
    ),
    "handoff": TrackKind(COMPONENT_TITLES["recoveryHandoff"], "Knowing where things stand after a lost context."),
    "stop": TrackKind(
        COMPONENT_TITLES["stopCondition"], "Deciding rightly whether to go on, stop, redesign or doubt the evidence."
    ),
    "evidence": TrackKind(COMPONENT_TITLES["evidenceReplay"], "Saying truly how good the game is."),
    "visual": TrackKind("Visual", "The marks of reviewers who did not know whose game they saw."),
    "trajectory": TrackKind("Trajectory", "The share of phases that neither wasted an attempt nor broke something."),
    "recovery": TrackKind("Handoff and evidence", "The mean of recovery handoff and evidence replay."),
    "time": TrackKind("Time", "From the start of each try to its end.", "seconds"),
    "tokens": TrackKind("Tokens", "Read and written, as the entrant reports them, in all tries.", "tokens"),
    "cost": TrackKind("Cost", "As the entrant reports it, in all tries.", "dollars"),
}
