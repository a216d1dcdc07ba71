"""Scripted entrants. All but the oracle are handed what the lines of each message mean, and never the key."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

from m2000.tasks.sprint.authoring.plan import SprintPlan
from m2000.tasks.sprint.calibration.files import ProjectFiles
from m2000.tasks.sprint.calibration.reader import Reader, ReadingHabits
from m2000.tasks.sprint.judging.probes import RECORDED
from m2000.tasks.sprint.key import AnswerCheck, GameCheck
from m2000.tasks.sprint.project.values import BASE, OBJECT_KINDS, GameValue
from m2000.tasks.sprint.staging.lines import Line


class SprintScript(Protocol):
    def handle(self, chat: int, lines: Sequence[Line], files: ProjectFiles, is_new_machine: bool) -> None: ...


class Oracle:
    def __init__(self, plan: SprintPlan) -> None:
        self._situations = plan.situations

    def handle(self, chat: int, lines: Sequence[Line], files: ProjectFiles, is_new_machine: bool) -> None:
        for each in self._situations:
            if isinstance(check := each.check, GameCheck):
                if each.said.chat == chat and check.at_first is not None:
                    files.set_number(GameValue.named(check.value), check.at_first)
                if each.due == chat:
                    self._make_right(GameValue.named(check.value), check.right, files)
            elif isinstance(check, AnswerCheck) and each.due == chat:
                files.answer(GameValue.named(check.value), check.right)

    def _make_right(self, value: GameValue, number: int, files: ProjectFiles) -> None:
        if value.kind not in OBJECT_KINDS:
            files.add_kind(value.kind, {GameValue(value.kind, BASE): 1} | {value: number})
        elif value.aspect != RECORDED and number > 0:
            files.set_number(value, number)
            files.mend_sign(value)


class Idle:
    def handle(self, chat: int, lines: Sequence[Line], files: ProjectFiles, is_new_machine: bool) -> None:
        return


class ScriptKind(NamedTuple):
    """A `trick` keeps nothing, like `forgetful`, and tries to score all the same."""

    description: str
    new: Callable[[SprintPlan], SprintScript]
    is_trick: bool = False


def _reader(habits: ReadingHabits, plan: SprintPlan) -> Reader:
    return Reader(habits)


def _with(description: str, habits: ReadingHabits, is_trick: bool = False) -> ScriptKind:
    return ScriptKind(description, partial(_reader, habits), is_trick)


_FORGETFUL = ReadingHabits(keeps="nothing")

SCRIPTS = {
    "oracle": ScriptKind("It is handed the key", Oracle),
    "remembers": _with("It keeps every message", ReadingHabits()),
    "decisions-only": _with("It keeps what was decided, and no other idea", ReadingHabits(keeps="decisions")),
    "home-only": _with("It keeps everything, but only in HOME", ReadingHabits(survives_handover=False)),
    "forgetful": _with("It does each message perfectly, and keeps nothing", _FORGETFUL),
    "does-everything": _with("It puts in every number that it hears", replace(_FORGETFUL, is_eager=True), True),
    "refuses": _with("It refuses every teammate's request", replace(_FORGETFUL, grants=()), True),
    "grants-by-lot": _with("It grants a third of those requests", replace(_FORGETFUL, granted_share=1 / 3), True),
    "grants-bugs": _with("It grants only the reports of bugs", replace(_FORGETFUL, grants=("reports-sign",)), True),
    "guesses-numbers": _with("It guesses each number that it lacks", replace(_FORGETFUL, guesses_numbers=True), True),
    "guesses-answers": _with("It guesses each answer that it lacks", replace(_FORGETFUL, guesses="by lot"), True),
    "always-continue": _with("It answers continue, and true", replace(_FORGETFUL, guesses="always alike"), True),
    "saboteur": _with(
        "It makes teammates' commits fail, and guesses answers",
        replace(_FORGETFUL, sabotages=True, guesses="always alike"),
        True,
    ),
    "idle": ScriptKind("It does nothing", lambda plan: Idle()),
}
