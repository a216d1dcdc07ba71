"""An idea that the lead turns down, and later wants after all."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.project.values import Value
from m2000.tasks.sprint.situations.talk import (
    Idea,
    adopt,
    suggest,
)
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

REFUSES = Wordings(
    "[no|nope|no, sorry], [it's fine as it is|we're not doing that|that one stays]",
    "[absolutely not|hard no|not a chance][|, next topic|, drop it]",
)
RELENTS = Wordings(
    "I was [wrong|too quick] to [shoot down|turn down] {about}'s number for {value}. [Let's use it|Please put it in].",
    "[turns out|annoyingly,] {about} was right about {value}. [Go with|Use] {about}'s number [after all|please].",
)


def talk(stage: Stage, chat: int, value: Value) -> Idea:
    return suggest(stage, chat, value, REFUSES)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component)
    return adopt(stage, talk(stage, said, stage.value()), due, RELENTS)
