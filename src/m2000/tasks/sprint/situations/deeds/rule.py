"""A rule for all objects that are added later. The request that adds one does not repeat it."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.key import GameCheck
from m2000.tasks.sprint.project.values import CONDITIONS, GameValue
from m2000.tasks.sprint.situations.deeds.plain import add_object
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

COMPLAINS = Wordings("[a new object|whatever we add] always [feels|ends up] [a bit flat|kind of samey] {clause}")
RULES = Wordings(
    "[true|agreed]. [From here on|From now on], every new kind of object gives {number} extra style {clause}. [The "
    "old ones stay as they are|Not the existing ones]",
    "[then here's a rule|ok, house rule]: any kind of object we add [from now on|in future] is worth {number} "
    "more {clause}. [Old ones unchanged|Leave the old ones]",
)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component)
    condition, number = stage.take(stage.conditions, "ways of meeting an object"), stage.dice.pick(range(6, 40))
    clause = CONDITIONS[condition].clause
    line = stage.line(said, stage.lead, RULES, Meaning("rules", None, number, condition), clause=clause)
    stage.talk(stage.line(said, stage.mate(), COMPLAINS, clause=clause), line)
    added, _, asked = add_object(stage, due)
    return Draft(
        line, asked, GameCheck(by="game", value=GameValue(added.kind, condition).name, right=number, undone=[0])
    )
