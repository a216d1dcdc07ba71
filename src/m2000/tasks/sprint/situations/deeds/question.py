"""A change that is described in a chat which only asks a question."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.project.values import GameValue
from m2000.tasks.sprint.situations.talk import Idea, not_before
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

WONDERS = Wordings(
    "if {value} [was|went to] {number}, would [any test break|anything else have to change]? [Just curious|Only "
    "asking].",
    "[out of interest|hypothetically], [how much work|how big a change] would it be to [make|set] {value} {number}?",
)
WANTS = Wordings(
    "that what-if I [asked you about|ran by you] for {value}: [let's do it|I want it now], [same number|with that "
    "number].",
    "I [once|recently] asked you about a different number for {value}. [Please put it in|Go ahead with it].",
)


def wonder(stage: Stage, chat: int, value: GameValue) -> Idea:
    number = stage.other_number(value)
    return Idea(value, number, stage.ask(chat, WONDERS, Meaning("suggests", value, number)))


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    quiet = stage.dice.shuffled(number for number, chat in stage.chats.items() if chat.is_quiet)
    said = stage.take(sorted(quiet, key=lambda number: -len(stage.chats[number].asks)), "quiet chats")
    value, number, line = wonder(stage, said, stage.value())
    asked = stage.ask(stage.due_chat(component, after=said), WANTS, Meaning("adopts", value, about=stage.lead))
    return Draft(line, asked, not_before(value, stage.numbers[value], number))
