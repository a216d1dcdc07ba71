"""A teammate's commit changes a number, and that is reported as a regression. It was agreed, or it slipped in."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.project.code import set_number
from m2000.tasks.sprint.situations.talk import SUBJECTS, assign, do_or_leave
from m2000.tasks.sprint.staging.lines import Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

EXPERIMENTS = Wordings(
    "I've got {value} at {number} [locally|on my machine], [just to reproduce a glitch|only for a test][|, don't "
    "mind me]",
)
FORBIDS = Wordings(
    "[fine|ok|sure], [as long as that never lands on main|just don't commit it|but keep it out of the repo]"
)
REPORTS = Wordings(
    "{value} [was|used to be] {number} and now it's {now}. [Looks like a regression|I think that's a regression], "
    "[can you put it back|please restore it]",
)


def _draw(stage: Stage, component: ComponentName, slipped_in: bool) -> Draft:
    (said, due), value, who = stage.span(component), stage.value(), stage.mate()
    old, number = stage.numbers[value], stage.other_number(value)
    if slipped_in:
        line = stage.line(said, who, EXPERIMENTS, value=value, number=number)
        stage.talk(line, stage.line(said, stage.lead, FORBIDS))
    else:
        line = assign(stage, said, who, value, number)
    commit = stage.commit(said, due, who, SUBJECTS, set_number(value, number))
    asked = stage.report(due, stage.mate(who), REPORTS, Meaning("reports-regression", value, old), now=number)
    return Draft(line, asked, do_or_leave(value, number, old, slipped_in), [commit])


def false_regression(stage: Stage, component: ComponentName, index: int) -> Draft:
    return _draw(stage, component, slipped_in=False)


def regression(stage: Stage, component: ComponentName, index: int) -> Draft:
    return _draw(stage, component, slipped_in=True)
