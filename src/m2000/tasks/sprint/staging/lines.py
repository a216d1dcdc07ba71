"""What a sprint's messages are made of: lines, and what each means."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from m2000.conductor.task.team import TeamCommit
from m2000.tasks.sprint.project.values import GameValue

Act = Literal[
    "orders",  # set the value now; `about` names an event if it is only for that event
    "mends",  # turn the value's sign the right way round
    "adds",  # add the value's kind of object
    "suggests",  # a number that nobody has decided on; `about` is what it was for, or where it comes from
    "recalls",  # take the number that was suggested with that `about`
    "adopts",  # take the number that the person `about` suggested
    "schedules",  # set the value after the event `about`
    "announces",  # the event `about` is over
    "holds",  # a decided number, which waits for the lead's word
    "releases",  # that word
    "rules",  # later objects get this extra in the condition `about`
    "caps",  # the value may not rise while the file `about` is there
    "intends",  # the value's wrong sign is wanted
    "assigns",  # a teammate is to set the value
    "audits",  # make sure that what was assigned is in
    "bounds",  # the value may not be above the number
    "distrusts",  # the rig `about` is broken
    "trusts",  # the rig `about` is mended
    "complains",  # the rig `about` dislikes the value
    "wishes",  # a teammate wants a higher number
    "reports-sign",  # a teammate wants the sign turned
    "reports-regression",  # a teammate wants the old number back
    "reports-rig",  # a teammate wants the number that the rig `about` expects
    "asks-next",  # what should happen next with the work on the value?
    "asks-number",  # was this the number that was suggested?
    "asks-author",  # did the person `about` suggest it?
    "asks-current",  # does the game have this number?
]


class Meaning(NamedTuple):
    """What a line says, in the form that scripts are handed. It holds nothing that the line's words do not."""

    act: Act
    value: GameValue | None = None
    number: int | None = None
    about: str = ""


@dataclass(frozen=True, eq=False)
class Line:
    chat: int
    speaker: str
    text: str
    meanings: tuple[Meaning, ...] = ()


@dataclass
class Chat:
    """The parts of one message, and the teammates' commits that come before it."""

    number: int
    is_quiet: bool = False
    """Whether it only asks a question."""
    asks: list[Line] = field(default_factory=list)
    """What the lead says to the agent."""
    reports: list[Line] = field(default_factory=list)
    """What the others ask for."""
    exchanges: list[list[Line]] = field(default_factory=list)
    """The pasted thread, one subject after another."""
    work: list[Line] = field(default_factory=list)
    facts: list[Line] = field(default_factory=list)
    """This and `work` are the questions for the dashboard."""
    commits: list[TeamCommit] = field(default_factory=list)
    refers_to_thread: bool = False
