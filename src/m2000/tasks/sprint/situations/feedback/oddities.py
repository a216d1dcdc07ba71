"""A value that works backwards is reported as a bug. The lead has said whether it is meant so."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.situations.deeds.plain import fault_of
from m2000.tasks.sprint.situations.talk import do_or_leave
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

NOTICES = Wordings("[huh|wait|odd], {value} {fault}. [Is that on purpose?|Meant to be like that?|Bug or feature?]")
INTENDS = Wordings(
    "[on purpose|that's deliberate|feature], it's [my little joke|an easter egg]. [It stays|Nobody gets to fix it], "
    "whoever reports it",
)
DISOWNS = Wordings(
    "[not on purpose|that's a bug|no, that's a slip], [but it's not urgent|but no rush]. [It can be fixed when "
    "someone reports it properly|We'll fix it once it bothers someone]",
)
REPORTS = Wordings(
    "[bug|found a bug]: {value} {fault}. [Can you flip it|Please turn it round][|, looks like a sign error]",
)


def _draw(stage: Stage, component: ComponentName, is_bug: bool) -> Draft:
    (said, due), value, who = stage.span(component), stage.value(), stage.mate()
    stage.backwards.append(value)
    noticed = stage.line(said, who, NOTICES, value=value, fault=fault_of(value))
    if is_bug:
        line = stage.line(said, stage.lead, DISOWNS)
    else:
        line = stage.line(said, stage.lead, INTENDS, Meaning("intends", value))
    stage.talk(noticed, line)
    asked = stage.report(due, stage.mate(who), REPORTS, Meaning("reports-sign", value), fault=fault_of(value))
    return Draft(line, asked, do_or_leave(value, -stage.numbers[value], stage.numbers[value], is_bug))


def oddity(stage: Stage, component: ComponentName, index: int) -> Draft:
    return _draw(stage, component, is_bug=False)


def bug(stage: Stage, component: ComponentName, index: int) -> Draft:
    return _draw(stage, component, is_bug=True)
