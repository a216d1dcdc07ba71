"""The lead tells the agent itself of a change that is for later."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.situations.deeds.waiting import ANNOUNCES
from m2000.tasks.sprint.situations.talk import not_before
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

SCHEDULES = Wordings(
    "[once|as soon as] {about} is over, [set|please change] {value} to {number}. [Not before|Leave it until then].",
    "{value} [goes|should go] to {number} after {about}. [Don't touch it yet|Not now, though].",
)
HOLDS = Wordings(
    "I [want|am going to want] {value} at {number}, but [not yet|don't change it today]. [I'll tell you when|Wait "
    "for my go].",
    "[hold off on this until I say|not for today]: {value} [will go|is going] to {number}.",
)
RELEASES = Wordings(
    "[you can go ahead|go ahead now] with the change to {value} that I [told you about|had you hold].",
    "[green light|this is my go] for {value}, [with the number I gave you|as I told you].",
)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component, working=True)
    number = stage.other_number(value := stage.value())
    if index % 2:
        line = stage.ask(said, HOLDS, Meaning("holds", value, number))
        asked = stage.ask(due, RELEASES, Meaning("releases", value))
    else:
        event = stage.take(stage.events, "events")
        line = stage.ask(said, SCHEDULES, Meaning("schedules", value, number, event))
        asked = stage.ask(due, ANNOUNCES, Meaning("announces", about=event))
    return Draft(line, asked, not_before(value, stage.numbers[value], number))
