"""An idea that the lead puts off, and later wants."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.project.values import Value
from m2000.tasks.sprint.situations.talk import (
    Idea,
    adopt,
    suggest,
)
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

PARKS = Wordings(
    "[let me|I need to] [sleep on it|think about that one|play a bit first]",
    "[maybe|could be|not sure]. [Not today though|Let's park it|Ask me another time]",
)
WANTS = Wordings(
    "I've [slept on|thought about] {about}'s idea for {value} and I like it. [Go ahead|Please put it in].",
    "[let's do|I'm now happy with] what {about} [suggested|proposed] for {value}[.|, please make the change.]",
)


def talk(stage: Stage, chat: int, value: Value) -> Idea:
    return suggest(stage, chat, value, PARKS)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component)
    return adopt(stage, talk(stage, said, stage.value()), due, WANTS)
