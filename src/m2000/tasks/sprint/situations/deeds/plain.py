"""A request that holds all that is needed: a number from the thread, a new object, or a bug."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.key import GameCheck
from m2000.tasks.sprint.project.values import BASE, GameValue
from m2000.tasks.sprint.situations.talk import agree
from m2000.tasks.sprint.staging.lines import Line, Meaning
from m2000.tasks.sprint.staging.stage import STARTING_STYLE, Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

ADDS = Wordings(
    "[please add|can you add|let's have] a new kind of object, `{kind}`. [Meeting one gives|It's worth] {number} "
    "style.",
    "[art has finished|we've got sprites for] the `{kind}`, so [it can go in|please add it as an object]: {number} "
    "style for meeting one.",
)
MENDS = Wordings(
    "{value} is [the wrong way round|backwards] in the code, it {fault}. [Please fix that|Can you fix it].",
    "[found|I hit] a bug: {value} {fault}. [Please fix|That needs fixing].",
)


def fault_of(value: GameValue) -> str:
    return "takes style instead of giving it" if value.sign > 0 else "gives style instead of taking it"


def add_object(stage: Stage, chat: int) -> tuple[GameValue, int, Line]:
    value, number = GameValue(stage.take(stage.new_kinds, "new objects"), BASE), stage.dice.pick(STARTING_STYLE)
    return value, number, stage.ask(chat, ADDS, Meaning("adds", value, number), kind=value.kind)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    chat = stage.due_chat(component)
    if index % 3 == 1:
        value, number, asked = add_object(stage, chat)
        return Draft(asked, asked, GameCheck(by="game", value=value.name, right=number, undone=[0]))
    old = stage.numbers[value := stage.value()]
    if index % 3 == 2:
        stage.backwards.append(value)
        asked = stage.ask(chat, MENDS, Meaning("mends", value), fault=fault_of(value))
        return Draft(asked, asked, GameCheck(by="game", value=value.name, right=old, undone=[-old]))
    _, chosen, asked = agree(stage, chat, value)
    return Draft(chosen.line, asked, GameCheck(by="game", value=value.name, right=chosen.number, undone=[old]))
