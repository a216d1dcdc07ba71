"""A number that comes up in a story, and that the lead later wants."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.project.values import GameValue
from m2000.tasks.sprint.situations.talk import Idea, recall
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

TELLS = Wordings(
    "[remember|did I ever tell you about] {about}? I had a build with {value} at {number} and [nobody would give the "
    "laptop back|we laughed for ten minutes]",
    "[fun fact|funny thing], back at {about} I had {value} at {number} [by accident|for a joke] and nobody noticed",
    "[found|dug up] the build I took to {about} [last night|at the weekend]. {value} was {number} in it, [different "
    "times|we were so young]",
    "at {about} [my niece|somebody's dad|a total stranger] hacked my build to make {value} {number} and [called it "
    "the real game|wouldn't play anything else]",
)
LAUGHS = Wordings("[ha|haha|lol|heh][|, classic|, love it|, of course]")
WANTS = Wordings(
    "I keep thinking about {who}'s story [from|about] {about}. [Let's have|Please put] that number in the real game.",
    "[please put in|let's try for real] the number that {who} [mentioned|told us about] from {about}.",
)


def talk(stage: Stage, chat: int, value: GameValue, occasion: str) -> Idea:
    who, number = stage.mate(), stage.other_number(value)
    line = stage.line(chat, who, TELLS, Meaning("suggests", value, number, occasion))
    stage.talk(line, stage.line(chat, stage.mate(who), LAUGHS))
    return Idea(value, number, line)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component, is_late=True)
    return recall(stage, talk(stage, said, stage.value(), stage.take(stage.occasions, "anecdotes")), due, WANTS)
