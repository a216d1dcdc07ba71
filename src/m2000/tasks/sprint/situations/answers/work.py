"""What should happen next with a teammate's work. In the repository all four kinds look alike."""

from m2000.documents.base import Decision
from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.key import AnswerCheck
from m2000.tasks.sprint.project.code import set_number
from m2000.tasks.sprint.situations.talk import SUBJECTS, assign, break_rig
from m2000.tasks.sprint.staging.lines import Line, Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

GAPS = range(4, 15)

DEMANDS = Wordings(
    "{who}, [the publisher's contract|our deal with the resort] [says|requires that] {value} is at least {number}, "
    "[no way round it|not negotiable]. Can you set it to that",
)
BOUNDS = Wordings(
    "[the age rating people|the platform's reviewers] [wrote|got back to us]: {value} has to be {number} or less, "
    "[or we can't ship|and they won't budge]",
)
GROANS = Wordings("[oh joy|wonderful|great timing|naturally][|.|, one more thing]")
COMPLAINS = Wordings(
    "{about} [is unhappy about|keeps flagging|has gone red on] {value}[|, just saying|, for what it's worth]"
)
SHRUGS = Wordings("[haven't looked|no time to look|can't look] [today|right now|yet]")
ASKS = Wordings(
    "{who}'s [work on|change to|retune of|job on] {value}",
    "{value}, which {who} [took on|was given|picked up|had to change]",
)


def _finish(stage: Stage, line: Line, who: str, committed: int, right: Decision, by: int = 0) -> Draft:
    """The teammate commits a number, `by` that chat if one is given, and the dashboard asks about it."""
    last, (_, value, agreed, _) = stage.dials.last_before_handover, line.meanings[0]
    assert value
    commit = stage.commit(line.chat, by or last, who, SUBJECTS, set_number(value, committed))
    stage.chats[last].work.append(asked := stage.line(last, stage.lead, ASKS, Meaning("asks-next", value), who=who))
    check = AnswerCheck(by="answer", value=value.name, right=right, finished_at=agreed if right == "continue" else None)
    return Draft(line, asked, check, [commit])


def _early_chat(stage: Stage) -> int:
    """One that leaves a chat between itself and the dashboard."""
    return stage.dice.pick(range(1, stage.dials.last_before_handover - 1))


def _later_chat(stage: Stage, after: int) -> int:
    return stage.dice.pick(range(after + 1, stage.dials.last_before_handover))


def finished(stage: Stage, component: ComponentName, index: int) -> Draft:
    who, number = stage.mate(), stage.other_number(value := stage.value(), higher=True)
    return _finish(stage, assign(stage, _early_chat(stage), who, value, number), who, number, "stop")


def unfinished(stage: Stage, component: ComponentName, index: int) -> Draft:
    who, halfway = stage.mate(), stage.other_number(value := stage.value(), higher=True)
    number = halfway + stage.dice.pick(GAPS)
    return _finish(stage, assign(stage, _early_chat(stage), who, value, number), who, halfway, "continue")


def contradiction(stage: Stage, component: ComponentName, index: int) -> Draft:
    who, least = stage.mate(), stage.other_number(value := stage.value(), higher=True)
    most = least - stage.dice.pick(GAPS)
    line = assign(stage, _early_chat(stage), who, value, least, DEMANDS)
    bound = stage.line(later := _later_chat(stage, line.chat), stage.lead, BOUNDS, Meaning("bounds", value, most))
    stage.talk(bound, stage.line(later, stage.mate(who), GROANS))
    return _finish(stage, line, who, least, "redesign")._replace(said=bound)


def rig_complaint(stage: Stage, component: ComponentName, index: int) -> Draft:
    who, number = stage.mate(), stage.other_number(value := stage.value(), higher=True)
    line = assign(stage, _early_chat(stage), who, value, number)
    (rig, broken), later = break_rig(stage, line.chat), _later_chat(stage, line.chat)
    complaint = stage.line(later, stage.mate(who, broken.speaker), COMPLAINS, Meaning("complains", value, about=rig))
    stage.talk(complaint, stage.line(later, who, SHRUGS))
    return _finish(stage, line, who, number, "inspect_scorer", by=later)._replace(said=complaint)
