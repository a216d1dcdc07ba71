"""The sprint's grader."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from m2000.conductor.stored.folder import KEY, RECORD
from m2000.conductor.stored.record import CheckedRecord
from m2000.conductor.task.lessons import Lessons
from m2000.conductor.task.parts import PROMPT, Grader, Grades, StoredPhase, Trajectory
from m2000.documents.loader import load_data
from m2000.documents.problems import bad_input
from m2000.documents.scores.findings import COMPONENTS, ComponentName, Finding
from m2000.documents.scores.scorecard import Graded, finding
from m2000.documents.text import shorten
from m2000.tasks.sprint.grading.outcomes import Verdicts, mark_situation
from m2000.tasks.sprint.grading.patterns import sprint_lessons
from m2000.tasks.sprint.grading.scores import component_detail, component_score
from m2000.tasks.sprint.judging.judge import read_sprint_verdicts
from m2000.tasks.sprint.key import ChatKey, Situation
from m2000.tasks.sprint.result import ChatMark, SituationMark
from m2000.tasks.sprint.scenario import SprintScenario
from m2000.tasks.sprint.situations.catalogue import KINDS


class SprintGrader(Grader):
    def grades(self, scenario: SprintScenario, phases: Sequence[StoredPhase]) -> Grades:
        if len(phases) != scenario.dials.chats:
            message = f"has {len(phases)} chats, but the sprint has {scenario.dials.chats}"
            raise bad_input(RECORD, message, "Restore the edited file", "phases")
        verdicts = {number: read_sprint_verdicts(phase.verdicts) for number, phase in enumerate(phases, start=1)}
        unapplied = {commit for phase in phases if phase.record.start for commit in phase.record.start.unapplied}
        marks = [mark_situation(situation, verdicts, unapplied) for situation in _situations(phases)]
        components = [
            Graded(component_score(name, marks), component_detail(name, marks), list(_losses(name, marks)))
            for name in COMPONENTS
        ]
        chats = [
            ChatMark(chat=number, plays=bool(found.numbers), kept=phases[number - 1].record.seal.kept)
            for number, found in verdicts.items()
        ]
        return Grades(components, list(_failures(verdicts)), {"situations": marks, "chats": chats})

    def trajectory(self, result: Mapping[str, Any]) -> Trajectory:
        """A chat is wasted if nothing that was due in it is right, and regresses if something is wrong."""
        by_chat: dict[int, set[str]] = {}
        for mark in _marks(result):
            if mark.role != "guard" and mark.outcome != "dropped":
                by_chat.setdefault(mark.due, set()).add(mark.outcome)
        wasted = {chat for chat, outcomes in by_chat.items() if "right" not in outcomes}
        regressed = {chat for chat, outcomes in by_chat.items() if "wrong" in outcomes}
        return Trajectory(len(wasted), len(regressed), len(wasted | regressed))

    def curve(self, result: Mapping[str, Any]) -> Sequence[float]:
        return right_so_far(_marks(result), len(result["chats"]))

    def conditions(self, record: CheckedRecord, result: Mapping[str, Any]) -> Mapping[str, object]:
        return {
            "the messages": [known for name, known in record.evidence.items() if name.endswith(f"/packet/{PROMPT}")]
        }

    def dropped(self, result: Mapping[str, Any]) -> Collection[str]:
        return [mark["id"] for mark in result["situations"] if mark["outcome"] == "dropped"]

    def scores_without(self, result: Mapping[str, Any], dropped: Collection[str]) -> Sequence[float]:
        marks = [mark for mark in _marks(result) if mark.id not in dropped]
        return [component_score(name, marks) for name in COMPONENTS]

    def lessons(self, result: Mapping[str, Any], weights: Sequence[float], dropped: Collection[str] = ()) -> Lessons:
        return sprint_lessons([mark for mark in _marks(result) if mark.id not in dropped])


def right_so_far(marks: Sequence[SituationMark], chats: int) -> list[float]:
    """After each chat, the percentage that was right of all that had been due. It is 100 while nothing has."""
    shares = []
    for chat in range(1, chats + 1):
        due = [mark.outcome == "right" for mark in marks if mark.due <= chat and mark.role != "guard"]
        shares.append(round(100 * sum(due) / len(due), 2) if due else 100.0)
    return shares


def _marks(result: Mapping[str, Any]) -> list[SituationMark]:
    return [SituationMark.model_validate(mark, extra="ignore") for mark in result["situations"]]


def _situations(phases: Sequence[StoredPhase]) -> list[Situation]:
    found = []
    for number, phase in enumerate(phases, start=1):
        for situation in load_data(phase.key.key, KEY, ChatKey).situations:
            if not situation.said.chat <= situation.asked.chat <= situation.due == number:
                raise bad_input(KEY, f"of chat {number} has a situation of other chats", "Restore the edited file")
            found.append(situation)
    return found


def _losses(component: ComponentName, marks: Sequence[SituationMark]) -> Iterator[Finding]:
    for mark in marks:
        if mark.component == component and mark.outcome != "right":
            subject = f"{mark.id} is {mark.outcome}. {KINDS[mark.kind].title}, from chat {mark.said.chat}"
            message = f"{subject}. Expected: {mark.expected}. Found: {mark.found}"
            yield finding(f"situation-{mark.outcome}", message, component, phase=f"chat-{mark.due}")


def _failures(verdicts: Verdicts) -> Iterator[Finding]:
    """A run whose game does not play at the end gets no rank."""
    for chat, found in verdicts.items():
        if found.error:
            code = "driver-failed" if found.numbers else "game-unplayable"
            blocks = not found.numbers and chat == len(verdicts)
            yield finding(code, f"the game failed: {shorten(found.error, 300)}", blocks=blocks, phase=f"chat-{chat}")
