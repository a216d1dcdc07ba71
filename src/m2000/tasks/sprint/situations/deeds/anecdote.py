"""A number that comes up in a story, and that the lead later wants."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.project.values import Value
from m2000.tasks.sprint.situations.talk import (
    Idea,
    adopt,
)
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

TELLS = Wordings(
    "I [once|nearly] sent the publisher a build with {value} at {number}. [Still wake up sweating|Longest hour of my "
    "life]",
    "[remember|anyone remember] the build I made for the [office party|summer fair]? {value} was {number} in that one",
    "my [flatmate|brother] [hacked|fiddled with] my build to make {value} {number} and [calls it the real game|won't "
    "play anything else]",
    "[my niece|my dad|a kid on the train] played a build of mine where {value} was {number} and [wouldn't give the "
    "laptop back|laughed for ten minutes]",
    "[fun fact|funny thing], at the [game jam|hack day] I had {value} at {number} [by accident|for a joke] and "
    "nobody noticed",
    "[found|dug up] my old prototype [last night|at the weekend]. {value} was {number} back then, [different "
    "times|we were so young]",
)
LAUGHS = Wordings("[ha|haha|lol|heh][|, classic|, love it|, of course]")
WANTS = Wordings(
    "I keep thinking about [that story|the story] {about} told. [Let's make|Please set] {value} what it was in that "
    "build.",
    "[can you set|let's put] {value} [back to|at] what {about} [once had|said it was] in that old build of theirs.",
)


def talk(stage: Stage, chat: int, value: Value) -> Idea:
    who, number = stage.mate(), stage.other_number(value)
    line = stage.line(chat, who, TELLS, Meaning("suggests", value, number))
    stage.talk(line, stage.line(chat, stage.mate(who), LAUGHS))
    return Idea(value, number, line)


def draw(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component)
    return adopt(stage, talk(stage, said, stage.value()), due, WANTS)
