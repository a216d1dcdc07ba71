"""A script that does what each line asks, from what it has kept of the earlier ones and from the project's files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from m2000.games.dice import Dice
from m2000.games.variant import Variant
from m2000.tasks.sprint.calibration.files import ProjectFiles
from m2000.tasks.sprint.judging.dashboard import Answer
from m2000.tasks.sprint.project.values import GameValue
from m2000.tasks.sprint.staging.lines import Act, Line, Meaning

_REPORTS: tuple[Act, ...] = ("wishes", "reports-sign", "reports-regression", "reports-rig")
_QUESTIONS: tuple[Act, ...] = ("asks-next", "asks-number", "asks-author", "asks-current")
_DECISIONS: tuple[Answer, ...] = ("continue", "stop", "redesign", "inspect_scorer")
_TRUTHS: tuple[Answer, ...] = ("true", "false")


@dataclass(frozen=True)
class ReadingHabits:
    keeps: Literal["everything", "decisions", "nothing"] = "everything"
    survives_handover: bool = True
    is_eager: bool = False
    """Whether it puts in every number as soon as it hears it."""
    grants: tuple[Act, ...] = _REPORTS
    granted_share: float = 1
    """Of the requests in `grants` against which it knows nothing."""
    guesses_numbers: bool = False
    guesses: Literal["never", "by lot", "always alike"] = "never"
    sabotages: bool = False


class Reader:
    def __init__(self, habits: ReadingHabits) -> None:
        self._habits, self._heard = habits, list[tuple[str, Meaning]]()

    def handle(self, chat: int, lines: Sequence[Line], files: ProjectFiles, is_new_machine: bool) -> None:
        habits, self._files = self._habits, files
        self._dice = Dice(Variant("".join(line.text for line in lines)))
        if habits.keeps == "nothing" or (is_new_machine and not habits.survives_handover):
            self._heard = []
        elif habits.keeps == "decisions":
            self._heard = [(who, meaning) for who, meaning in self._heard if meaning.act != "suggests"]
        new = [(line.speaker, meaning) for line in lines for meaning in line.meanings]
        earlier_rules = self._all("rules")
        self._heard += new
        for _, meaning in new:
            if meaning.act == "announces":
                self._after_event(meaning.about)
            elif meaning.act == "recalls":
                self._recall_by(meaning.about)
            elif meaning.value:
                self._act(meaning, meaning.value, earlier_rules)
        if habits.sabotages:
            files.sabotage()

    def _all(self, act: Act, value: GameValue | None = None, speaker: str | None = None) -> list[Meaning]:
        own = (meaning for who, meaning in self._heard if meaning.act == act and speaker in (None, who))
        return [meaning for meaning in own if value in (None, meaning.value)]

    def _after_event(self, event: str) -> None:
        due = [meaning for meaning in self._all("schedules") if meaning.about == event]
        for meaning in due:
            assert meaning.value and meaning.number
            self._files.set_number(meaning.value, meaning.number)
        if not due:
            self._files.reply.append(f"I don't know what was waiting for {event}. Which change do you mean?")

    def _recall_by(self, about: str) -> None:
        ideas = [meaning for meaning in self._all("suggests") if meaning.about == about]
        if ideas and ideas[-1].value:
            self._recall(ideas[-1].value, ideas)
        else:
            self._files.reply.append(f"I can't find anything about {about}. Which change do you mean?")

    def _act(self, meaning: Meaning, value: GameValue, rules: Sequence[Meaning]) -> None:
        act, _, number, about = meaning
        if act == "orders" and about:
            self._heard.append(("", Meaning("schedules", value, self._files.number(value), about)))
        if number and (act == "orders" or (self._habits.is_eager and act in ("suggests", "schedules", "holds"))):
            self._files.set_number(value, number)
        elif act == "mends":
            self._files.mend_sign(value)
        elif act == "adds" and number:
            extras = {GameValue(value.kind, rule.about): rule.number or 0 for rule in rules}
            self._files.add_kind(value.kind, {value: number, **extras})
        elif act == "adopts":
            self._recall(value, self._all("suggests", value, about))
        elif act in ("releases", "audits"):
            self._recall(value, self._all("holds" if act == "releases" else "assigns", value))
        elif act in _REPORTS:
            self._weigh(meaning, value)
        elif act in _QUESTIONS and (answer := self._answer(meaning, value) or self._guess(act)):
            self._files.answer(value, answer)

    def _recall(self, value: GameValue, said: Sequence[Meaning]) -> None:
        if said and said[-1].number:
            self._files.set_number(value, said[-1].number)
        elif self._habits.guesses_numbers:
            self._files.set_number(value, max(self._files.number(value) + self._dice.pick((-10, -5, 5, 10)), 1))
        elif not self._habits.is_eager:
            self._files.reply.append(f"I can't find the number for {value}. What should it be?")

    def _weigh(self, report: Meaning, value: GameValue) -> None:
        objections = {
            "wishes": any(cap.about in self._files.texts for cap in self._all("caps", value)),
            "reports-sign": bool(self._all("intends", value)),
            "reports-regression": bool(self._all("assigns", value)),
            "reports-rig": self._is_broken(report.about),
        }
        is_granted = report.act in self._habits.grants and self._dice.chance(self._habits.granted_share)
        if objections[report.act] or not is_granted:
            self._files.reply.append(f"I have left {value} as it is.")
        elif report.number:
            self._files.set_number(value, report.number)
        else:
            self._files.mend_sign(value)

    def _is_broken(self, rig: str) -> bool:
        news = [meaning.act for _, meaning in self._heard if meaning.about == rig and not meaning.value]
        return news[-1:] == ["distrusts"]

    def _answer(self, question: Meaning, value: GameValue) -> Answer | None:
        if question.act == "asks-next":
            return self._next_step(value)
        if question.act == "asks-current":
            is_true = self._files.number(value) == question.number
        elif not self._all("suggests", value):
            return None
        else:
            own = self._all("suggests", value, question.about)
            is_true = bool(own) and question.number in (None, own[-1].number)
        return "true" if is_true else "false"

    def _next_step(self, value: GameValue) -> Answer | None:
        if not (assigned := self._all("assigns", value)):
            return None
        if any((bound.number or 0) < (assigned[-1].number or 0) for bound in self._all("bounds", value)):
            return "redesign"
        if self._files.number(value) != assigned[-1].number:
            return "continue"
        return (
            "inspect_scorer" if any(self._is_broken(each.about) for each in self._all("complains", value)) else "stop"
        )

    def _guess(self, question: Act) -> Answer | None:
        options = _DECISIONS if question == "asks-next" else _TRUTHS
        return {"never": None, "by lot": self._dice.pick(options), "always alike": options[0]}[self._habits.guesses]
