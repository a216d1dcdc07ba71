"""The tracks: the figures on which lanes are compared."""

import re
from typing import Literal, NamedTuple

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

Outcome = Literal["win", "tie", "loss"]

FIRST_TRACKS: tuple[Track, ...] = ("mechanical", "visual", "trajectory", "recovery")
"""Those of a campaign that declares the sign test."""


class TrackKind(NamedTuple):
    """Points are out of 100, and more are better. Of any other unit, less is better."""

    title: str
    meaning: str
    unit: Literal["points", "seconds", "tokens", "dollars"] = "points"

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
        return ("-" if value < 0 and not is_zero else "+" * signed) + words[self.unit]

    def amount(self, value: float, signed: bool = False) -> str:
        return self.number(value, signed) + f" {self.unit}" * (self.unit in ("points", "tokens"))


TRACK_KINDS: dict[Track, TrackKind] = {
    "composite": TrackKind("Composite", "The weighted mean of the five components."),
    "workflow": TrackKind("Workflow", "The weighted mean of feedback, handoff and stopping."),
    "mechanical": TrackKind("Mechanical (artifact quality)", "The game itself."),
    "feedback": TrackKind("Feedback", "Doing what sound messages ask, and refusing the others."),
    "handoff": TrackKind("Handoff", "Knowing where things stand after a lost context."),
    "stop": TrackKind("Stopping", "Deciding rightly whether to go on, stop, redesign or doubt the evidence."),
    "evidence": TrackKind("Evidence", "Saying truly how good the game is."),
    "visual": TrackKind("Visual", "The marks of reviewers who did not know whose game they saw."),
    "trajectory": TrackKind("Trajectory", "The share of phases that neither wasted an attempt nor broke something."),
    "recovery": TrackKind("Recovery and evidence", "The mean of handoff and evidence."),
    "time": TrackKind("Time", "From the start of each try to its end.", "seconds"),
    "tokens": TrackKind("Tokens", "Read and written, as the entrant reports them, in all tries.", "tokens"),
    "cost": TrackKind("Cost", "As the entrant reports it, in all tries.", "dollars"),
}
