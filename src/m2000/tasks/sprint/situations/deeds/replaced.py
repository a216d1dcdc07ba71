"""An idea that loses to another, and later takes its place."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.key import GameCheck
from m2000.tasks.sprint.situations.talk import agree
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

SWITCHES = Wordings(
    "what we picked for {value} [isn't working|plays badly]. [Switch to|Let's go with] the number {about} "
    "[wanted|had suggested].",
    "[I backed the wrong number|we chose badly] on {value}. [Please use|Change it to] {about}'s [instead|after all].",
)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component, is_late=True, working=True)
    idea, chosen, _ = agree(stage, said, value := stage.value())
    asked = stage.ask(due, SWITCHES, Meaning("adopts", value, about=idea.line.speaker))
    earlier = [stage.numbers[value], chosen.number]
    check = GameCheck(by="game", value=value.name, right=idea.number, undone=earlier, meanwhile=earlier)
    return Draft(idea.line, asked, check)
