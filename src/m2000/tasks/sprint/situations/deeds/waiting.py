"""A change that is agreed in a thread, and waits for an event."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.project.values import GameValue
from m2000.tasks.sprint.situations.talk import SUGGESTS, Idea, not_before
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

POSTPONES = Wordings(
    "[yes|agreed|fine by me], {number}, but [only after|not until we're through] {about}",
    "[ok|good], it goes to {number} [once|when] {about} is [over|behind us]. Not before",
)
ANNOUNCES = Wordings(
    "{about} is [over|behind us|done], so [whatever was waiting for that can go in|please do what was waiting on it].",
    "we're [through|done with] {about}. [Time for|Please make] the change that was [held back for it|due after it].",
)


def postpone(stage: Stage, chat: int, value: GameValue, event: str) -> Idea:
    number = stage.other_number(value)
    idea = stage.line(chat, stage.mate(), SUGGESTS, Meaning("suggests", value, number))
    line = stage.line(chat, stage.lead, POSTPONES, Meaning("schedules", value, number, event))
    stage.talk(idea, line)
    return Idea(value, number, line)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    (said, due), event = stage.span(component), stage.take(stage.events, "events")
    value, number, line = postpone(stage, said, stage.value(), event)
    asked = stage.ask(due, ANNOUNCES, Meaning("announces", about=event))
    return Draft(line, asked, not_before(value, stage.numbers[value], number))
