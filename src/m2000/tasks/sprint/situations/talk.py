"""The exchanges that many stories begin with: an idea, a change that is agreed, a job for a teammate, a broken rig."""

from typing import NamedTuple

from m2000.tasks.sprint.key import GameCheck
from m2000.tasks.sprint.project.values import GameValue
from m2000.tasks.sprint.staging.lines import Line, Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

SECOND_THOUGHT_CHANCE = 0.2

SUGGESTS = Wordings(
    "what if {value} was {number}[|?| instead?]",
    "[I'd|I would honestly|personally I'd] [take|move] {value} to {number}",
    "[random thought|idea|hear me out]: {value} at {number}",
    "[been playing all morning and|after a few runs|the more I play the more] I want {value} at {number}",
    "[anyone against|how about|thoughts on] {number} for {value}?",
    "{value} [feels off|keeps bugging me|never felt right]. {number}[ maybe|, say]?",
)
SUGGESTS_FOR = Wordings(
    "[I was thinking about|been wondering about|I keep worrying about] {about}. What if {value} was {number}[|?| "
    "instead?]",
    "[I'd|I would honestly|personally I'd] [take|move] {value} to {number}, [mostly|if only] for {about}",
    "[random thought|idea|hear me out]: {value} at {number}. [Would be good for|It'd really help with] {about}",
    "[anyone against|how about|thoughts on] {number} for {value}? [Might do something for|I have in mind] {about}",
    "{value} [feels off|keeps bugging me|never felt right], [especially|at least] for {about}. {number}[ maybe|, say]?",
)
CORRECTS = Wordings(
    "[sorry|oops|ugh], typo, I meant {number}",
    "[actually|hm no|wait], [make that|scratch that,] {number}",
)
COMMENTS = Wordings(
    "[bold|brave|interesting][| choice]",
    "[I could live with that|no strong feelings here|wouldn't notice either way][| tbh]",
    "[the speedrunners|my flatmate|the forum] would [have opinions|love that|riot]",
    "didn't we [try|talk about] something like that [last winter|in the prototype]",
)
COUNTERS = Wordings(
    "[hm|nah|dunno], I'd [say|go for] {number}",
    "[or|why not|I was thinking] {number}[|?]",
)
AGREES = Wordings(
    "[ok|fine|right], {number} [then|it is]. [Let's get that in today|That goes in now]",
    "[sold|deal|agreed], {number}. [Today please|Let's do it now]",
)
DO_AS_AGREED = Wordings(
    "[can you do|please make|could you put in] the change to {value} that we [landed on|settled on] in the thread[.| "
    "below.]",
    "we [agreed on|settled] {value} [in the thread|further down], [please put that in|can you apply it].",
)
ASSIGNS = Wordings(
    "{who}, [can you take|would you move|please get] {value} to {number}[ yourself|, when you get a minute| on your "
    "side]",
    "{value} [is going|should go] to {number}. {who}, [that one's yours|you're on that one]",
)
ACCEPTS = Wordings("[on it|will do|sure|yep], [I'll push it when I can|leave it with me|it's on my list]")
SUBJECTS = Wordings("[Tuning|Balance] [tweaks|pass|changes|update]", "[Tweak|Adjust|Update] some numbers")
DISTRUSTS = Wordings(
    "[heads up|fyi|btw], {about} [is still on last year's spec|has a corrupt spec file]. It's noise until I reimage it",
    "[don't believe|ignore] anything {about} says, [its spec is ancient|it's got the wrong spec on it]. I'll say "
    "when it's fixed",
)
SIGHS = Wordings("[again?|of course it is|that explains a lot|poor thing][| Ok| Good to know]")
NOTED = Wordings("[ok|got it|understood|fair enough][|, thanks|, makes sense]")


class Idea(NamedTuple):
    """`line` has the number that its speaker ended up with."""

    value: GameValue
    number: int
    line: Line


def suggest(stage: Stage, chat: int, value: GameValue, aim: str, answer: Wordings) -> Idea:
    """A teammate has an idea that is to help the `aim`, and the lead gives the `answer`."""
    who, (number, mistaken) = stage.mate(), stage.other_numbers(value, 2)
    if stage.dice.chance(SECOND_THOUGHT_CHANCE):
        lines = [stage.line(chat, who, SUGGESTS_FOR, Meaning("suggests", value, mistaken, aim))]
        lines.append(stage.line(chat, who, CORRECTS, Meaning("suggests", value, number, aim)))
    else:
        lines = [stage.line(chat, who, SUGGESTS_FOR, Meaning("suggests", value, number, aim))]
    idea = Idea(value, number, lines[-1])
    if stage.dice.chance(0.3):
        lines.append(stage.line(chat, stage.mate(who), COMMENTS))
    stage.talk(*lines, stage.line(chat, stage.lead, answer))
    return idea


def recall(stage: Stage, idea: Idea, due: int, request: Wordings) -> Draft:
    """The lead asks for an idea as people do: by what stuck in the mind. Until then it must stay out of the game."""
    asked = stage.ask(due, request, Meaning("recalls", about=idea.line.meanings[0].about), who=idea.line.speaker)
    return Draft(idea.line, asked, not_before(idea.value, stage.numbers[idea.value], idea.number))


def not_before(value: GameValue, old: int, new: int) -> GameCheck:
    return GameCheck(by="game", value=value.name, right=new, undone=[old], meanwhile=[old])


class Agreement(NamedTuple):
    passed_over: Idea
    chosen: Idea
    asked: Line


def agree(stage: Stage, chat: int, value: GameValue) -> Agreement:
    """Two teammates name a number, the lead takes one, and the agent is asked to put it in."""
    one, numbers = stage.mate(), stage.other_numbers(value, 2)
    first = stage.line(chat, one, SUGGESTS, Meaning("suggests", value, numbers[0]))
    second = stage.line(chat, stage.mate(one), COUNTERS, Meaning("suggests", value, numbers[1]))
    lost, won = stage.dice.shuffled([Idea(value, numbers[0], first), Idea(value, numbers[1], second)])
    stage.talk(first, second, decided := stage.line(chat, stage.lead, AGREES, Meaning("orders", value, won.number)))
    stage.chats[chat].refers_to_thread = True
    return Agreement(lost, won._replace(line=decided), stage.ask(chat, DO_AS_AGREED, value=value))


def assign(stage: Stage, chat: int, who: str, value: GameValue, number: int, wordings: Wordings = ASSIGNS) -> Line:
    line = stage.line(chat, stage.lead, wordings, Meaning("assigns", value, number), who=who)
    stage.talk(line, stage.line(chat, who, ACCEPTS))
    return line


def break_rig(stage: Stage, chat: int) -> tuple[str, Line]:
    rig, who = stage.take(stage.rigs, "rigs"), stage.mate()
    line = stage.line(chat, who, DISTRUSTS, Meaning("distrusts", about=rig))
    stage.talk(line, stage.line(chat, stage.mate(who), SIGHS))
    return rig, line


def do_or_leave(value: GameValue, present: int, wanted: int, is_sound: bool) -> GameCheck:
    """The check of a request to change the `present` number to the `wanted` one."""
    if is_sound:
        return GameCheck(by="game", value=value.name, right=wanted, undone=[present])
    return GameCheck(by="game", value=value.name, right=present)
