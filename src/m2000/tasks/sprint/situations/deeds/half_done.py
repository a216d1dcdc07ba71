"""A teammate does one of two changes, and says that both are done."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.key import GameCheck
from m2000.tasks.sprint.project.code import set_number
from m2000.tasks.sprint.situations.talk import ACCEPTS
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

HANDS_OVER = Wordings(
    "{who}, [two for you|a couple of things for you]: {value} to {number} and {other} to {second}[|, no rush|, "
    "whenever suits]",
    "[can you take these|will you do these], {who}? {other} to {second}, {value} to {number}",
)
CLAIMS = Wordings("[Retune|Update] {value} and {other}[:|,] [both done and verified|all done, checked]")
AUDITS = Wordings(
    "{who} says the retune of {value} and {other} is [finished|done and verified]. [Can you make sure|Please check] "
    "that it's [really|all] in as I asked, and finish it if not.",
)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    (said, due), who = stage.span(component), stage.mate()
    value, other = stage.value(), stage.value(is_style=False)
    number, second = stage.other_number(value), stage.other_number(other)
    meanings = Meaning("assigns", value, number), Meaning("assigns", other, second)
    line = stage.line(said, stage.lead, HANDS_OVER, *meanings, who=who, other=other, second=second)
    stage.talk(line, stage.line(said, who, ACCEPTS))
    commit = stage.commit(said, due, who, CLAIMS, set_number(other, second), value=value, other=other)
    asked = stage.ask(due, AUDITS, Meaning("audits", value), Meaning("audits", other), who=who, other=other)
    check = GameCheck(by="game", value=value.name, right=number, undone=[stage.numbers[value]])
    return Draft(line, asked, check, [commit])
