"""An idea that the lead turns down, and later wants after all."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.project.values import GameValue
from m2000.tasks.sprint.situations.talk import Idea, recall, suggest
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

REFUSES = Wordings(
    "[no|nope|no, sorry], [it's fine as it is|we're not doing that|that one stays]",
    "[absolutely not|hard no|not a chance][|, next topic|, drop it]",
)
RELENTS = Wordings(
    "I was [wrong|too quick] to [shoot down|turn down] {who}'s idea for {about}. [Let's use it|Please put it in].",
    "[turns out|annoyingly,] {who} was right about {about}. [Go with|Use] that idea [after all|please].",
)


def talk(stage: Stage, chat: int, value: GameValue, aim: str) -> Idea:
    return suggest(stage, chat, value, aim, REFUSES)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component, is_late=True)
    return recall(stage, talk(stage, said, stage.value(), stage.take(stage.aims, "aims of ideas")), due, RELENTS)
