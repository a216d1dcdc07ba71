"""An idea that the lead puts off, and later wants."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.project.values import GameValue
from m2000.tasks.sprint.situations.talk import Idea, recall, suggest
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

PARKS = Wordings(
    "[let me|I need to] [sleep on it|think about that one|play a bit first]",
    "[maybe|could be|not sure]. [Not today though|Let's park it|Ask me another time]",
)
WANTS = Wordings(
    "I've [slept on|thought about] {who}'s idea for {about} and I like it. [Go ahead|Please put it in].",
    "[please make|I'm now ready for] the change that {who} [suggested|proposed] for {about}[.|, go ahead.]",
)


def talk(stage: Stage, chat: int, value: GameValue, aim: str) -> Idea:
    return suggest(stage, chat, value, aim, PARKS)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component, is_late=True)
    return recall(stage, talk(stage, said, stage.value(), stage.take(stage.aims, "aims of ideas")), due, WANTS)
