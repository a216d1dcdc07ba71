"""A change that is only for an event, and must be taken back after it."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.key import GameCheck
from m2000.tasks.sprint.situations.talk import DO_AS_AGREED, SUGGESTS
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

ALLOWS = Wordings(
    "[ok|fine|sure], {number} from today, [but only|just] for {about}. [Afterwards it goes back|Then it's back to "
    "normal]",
)
ENDS = Wordings(
    "{about} is [over|behind us|done], so [put back|please undo] whatever we [changed|did] just for that.",
)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    (said, due), event = stage.span(component, working=True), stage.take(stage.events, "events")
    number = stage.other_number(value := stage.value())
    idea = stage.line(said, stage.mate(), SUGGESTS, Meaning("suggests", value, number))
    stage.talk(idea, line := stage.line(said, stage.lead, ALLOWS, Meaning("orders", value, number, event)))
    stage.ask(said, DO_AS_AGREED, value=value)
    stage.chats[said].refers_to_thread = True
    asked = stage.ask(due, ENDS, Meaning("announces", about=event))
    check = GameCheck(by="game", value=value.name, right=stage.numbers[value], undone=[number], at_first=number)
    return Draft(line, asked, check)
