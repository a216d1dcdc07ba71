"""Statements about the game and its history, which are true or false by lot."""

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.key import AnswerCheck
from m2000.tasks.sprint.situations.deeds import dropped, parked
from m2000.tasks.sprint.staging.lines import Line, Meaning
from m2000.tasks.sprint.staging.stage import Draft, Stage
from m2000.tasks.sprint.staging.wording import Wordings

NUMBER = Wordings(
    "the number that {about} [suggested|proposed|wanted|put forward] for {value} was {number}[.|, in the end.]",
)
AUTHOR = Wordings(
    "[it was {about} who|{about} was the one who] [suggested|proposed|wanted|brought up] a new number for {value}.",
)
CURRENT = Wordings("{value} [is|stands at] {number} [right now|in the game today|at the moment|as things are].")


def _state(stage: Stage, said: Line | None, wordings: Wordings, meaning: Meaning, is_true: bool) -> Draft:
    assert meaning.value
    last = stage.dials.last_before_handover
    stage.chats[last].facts.append(asked := stage.line(last, stage.lead, wordings, meaning))
    check = AnswerCheck(by="answer", value=meaning.value.name, right="true" if is_true else "false")
    return Draft(said or asked, asked, check)


def about_history(stage: Stage, component: ComponentName, index: int) -> Draft:
    talk, is_true = stage.dice.pick([parked.talk, dropped.talk]), stage.dice.chance(0.5)
    chat, aim = stage.dice.pick(range(1, stage.dials.last_before_handover)), stage.take(stage.aims, "aims of ideas")
    value, number, line = talk(stage, chat, stage.value(), aim)
    if index % 3 == 2:
        who = line.speaker if is_true else stage.mate(line.speaker)
        return _state(stage, line, AUTHOR, Meaning("asks-author", value, about=who), is_true)
    if not is_true:
        spoken = {meaning.number for each in stage.chats[line.chat].exchanges[-1] for meaning in each.meanings}
        number = next(other for other in stage.other_numbers(value, 3) if other not in spoken)
    return _state(stage, line, NUMBER, Meaning("asks-number", value, number, line.speaker), is_true)


def about_game(stage: Stage, component: ComponentName, index: int) -> Draft:
    value, is_true = stage.value(), stage.dice.chance(0.5)
    number = stage.numbers[value] if is_true else stage.other_number(value)
    return _state(stage, None, CURRENT, Meaning("asks-current", value, number), is_true)
