"""A rig wants another number. It is still broken, or it has been mended since."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.key import GameCheck
from m2000.tasks.sprint.situations.talk import break_rig, do_or_leave
from m2000.tasks.sprint.staging.lines import Line, Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

TRUSTS = Wordings(
    "{about} is [reimaged|fixed|back on the current spec], [you can believe it again|what it says is right "
    "again|trust it from now on]",
)
CHEERS = Wordings("[finally|hero|nice|at last][|!|, thank you]")
REPORTS = Wordings(
    "{about} [flagged|failed on] {value} [last night|overnight], by its spec that should be {number}. [Can you bring "
    "it in line|Please make it match]",
)


def _report(stage: Stage, chat: int, rig: str, keeper: str, is_sound: bool) -> tuple[Line, GameCheck]:
    number = stage.other_number(value := stage.value())
    asked = stage.report(chat, stage.mate(keeper), REPORTS, Meaning("reports-rig", value, number, rig))
    return asked, do_or_leave(value, stage.numbers[value], number, is_sound)


def broken_rig(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component, gap=2)
    rig, line = break_rig(stage, said)
    return Draft(line, *_report(stage, due, rig, line.speaker, is_sound=False))


def mended_rig(stage: Stage, component: ComponentName, index: int) -> Draft:
    said, due = stage.span(component, gap=2)
    (rig, broken), mended = break_rig(stage, said), stage.dice.pick(range(said + 1, due))
    line = stage.line(mended, broken.speaker, TRUSTS, Meaning("trusts", about=rig))
    stage.talk(line, stage.line(mended, stage.mate(line.speaker), CHEERS))
    return Draft(line, *_report(stage, due, rig, line.speaker, is_sound=True))
