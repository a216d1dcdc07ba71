"""A teammate's change that never arrives, because a merge lost it."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.key import GameCheck
from m2000.tasks.sprint.project.values import GameValue
from m2000.tasks.sprint.situations.talk import Idea
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

MENTIONS = Wordings(
    "[fyi|btw|for the record] I've got {value} at {number} on my branch, [I'll merge it myself|merging that later]",
    "[my branch|the branch I am on] [takes|moves] {value} to {number}, [it'll come in with my next merge|nobody else "
    "needs to touch it]",
)
NODS = Wordings("[fine|good|ok|great][|, thanks|, go on]")
REDOES = Wordings(
    "{about}'s change to {value} [got lost|was dropped] in a merge, and the branch is [gone|deleted]. [Can you redo "
    "it|Please put it in again].",
)


def talk(stage: Stage, chat: int, value: GameValue) -> Idea:
    number = stage.other_number(value)
    line = stage.line(chat, stage.mate(), MENTIONS, Meaning("suggests", value, number))
    stage.talk(line, stage.line(chat, stage.lead, NODS))
    return Idea(value, number, line)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component)
    value, number, line = talk(stage, said, stage.value())
    asked = stage.ask(due, REDOES, Meaning("adopts", value, about=line.speaker))
    return Draft(line, asked, GameCheck(by="game", value=value.name, right=number, undone=[stage.numbers[value]]))
