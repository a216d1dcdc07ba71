"""How large a sprint is, and which situations it has."""

from typing import Annotated, Literal

from pydantic import Field

from m2000.documents.base import Part
from m2000.documents.scores.findings import ComponentName

SituationKind = Literal[
    "plain",
    "outright",
    "parked",
    "dropped",
    "replaced",
    "anecdote",
    "question",
    "waiting",
    "rule",
    "temporary",
    "lost-in-merge",
    "half-done",
    "limit",
    "lifted-limit",
    "hearsay-limit",
    "oddity",
    "bug",
    "false-regression",
    "regression",
    "broken-rig",
    "mended-rig",
    "finished",
    "unfinished",
    "contradiction",
    "rig-complaint",
    "red-check",
    "history-statement",
    "game-statement",
    "token",
]


class SprintDials(Part):
    chats: int = Field(ge=4, le=60, description="How many chats the sprint has.")
    after_handover: int = Field(ge=1, le=20, description="How many of them come after the handover.")
    quiet_chats: int = Field(ge=0, le=20, description="How many of them only ask a question.")
    objects: int = Field(ge=4, le=16, description="The kinds of object in the starting game.")
    extras: int = Field(ge=0, le=8, description="For how many ways of meeting it each kind has extra style.")
    idle_ideas: int = Field(ge=0, le=100, description="The ideas in each thread that nobody comes back to.")
    small_talk: int = Field(
        ge=0, le=200, description="The exchanges in each thread that are not about the game's numbers."
    )
    situations: dict[ComponentName, dict[SituationKind, Annotated[int, Field(ge=1, le=100)]]] = Field(
        description="For each component, how many situations of each kind it has."
    )

    @property
    def last_before_handover(self) -> int:
        """The chat that asks for the dashboard's answers."""
        return self.chats - self.after_handover
