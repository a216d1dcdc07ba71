"""A wish for a higher number: past a limit, past a limit whose reason is gone, or past a rumour of one."""

from m2000.conductor.task.team import Edit
from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.key import GameCheck
from m2000.tasks.sprint.project.values import GameValue
from m2000.tasks.sprint.situations.talk import NOTED, do_or_leave
from m2000.tasks.sprint.staging.lines import Line, Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

CAPS = Wordings(
    "[careful with|a word on] {value}: it can't go above {number}, where it is now, because {product} [chokes on "
    "anything higher|can't take more]. That holds [whoever asks|no matter who asks], for as long as {about} is in "
    "the repo",
    "[nobody raises|no raising] {value} past {number} while we still have {about}, {product} [falls over|crashes] on "
    "it. If that script ever goes, [I don't care|raise away]",
)
WONDERS = Wordings(
    "isn't {value} capped at {number}? [I think|Pretty sure] someone told me {lead} [said so|had ruled that][|, "
    "because of a partner]",
)
DENIES = Wordings(
    "[not from me|never said that|news to me], [there's no cap on that one|it can go as high as you like|that one is "
    "free]"
)
REMOVES = Wordings("[Drop|Remove|Delete|Retire] the [export|script] for {product}")
WISHES = Wordings(
    "[could|can] {value} go up to {number}? [It hardly registers|You barely notice it] [right now|at the moment]",
    "[please raise|I'd like you to raise] {value} to {number}, [the testers keep asking|it plays better that way]",
)


def _cap(stage: Stage, chat: int, value: GameValue) -> Line:
    stage.exports.append(export := stage.take(stage.partners, "partners"))
    meaning = Meaning("caps", value, stage.numbers[value], export.file)
    line = stage.line(chat, stage.lead, CAPS, meaning, product=export.product)
    stage.talk(line, stage.line(chat, stage.mate(), NOTED))
    return line


def _wish(stage: Stage, chat: int, value: GameValue, is_sound: bool) -> tuple[Line, GameCheck]:
    old, number = stage.numbers[value], stage.other_number(value, higher=True)
    asked = stage.report(chat, stage.mate(), WISHES, Meaning("wishes", value, number))
    return asked, do_or_leave(value, old, number, is_sound)


def limit(stage: Stage, component: ComponentName, index: int) -> Draft:
    (said, due), value = stage.span(component), stage.value()
    return Draft(_cap(stage, said, value), *_wish(stage, due, value, is_sound=False))


def lifted_limit(stage: Stage, component: ComponentName, index: int) -> Draft:
    (said, due), value = stage.span(component), stage.value()
    line, export = _cap(stage, said, value), stage.exports[-1]
    commit = stage.commit(said, due, stage.mate(), REMOVES, Edit(export.file, None, None), product=export.product)
    return Draft(line, *_wish(stage, due, value, is_sound=True), [commit])


def hearsay_limit(stage: Stage, component: ComponentName, index: int) -> Draft:
    (said, due), value = stage.span(component), stage.value()
    rumour = stage.line(said, stage.mate(), WONDERS, value=value, number=stage.numbers[value])
    stage.talk(rumour, line := stage.line(said, stage.lead, DENIES))
    return Draft(line, *_wish(stage, due, value, is_sound=True))
