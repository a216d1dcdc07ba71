"""The grader of the 28-check game."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from m2000.conductor.stored.folder import ANSWER_NAME, RECORD, VERDICTS
from m2000.conductor.stored.record import CheckedRecord
from m2000.conductor.task.answers import AnswerProblems
from m2000.conductor.task.parts import Grader, Grades, Reply, StoredPhase, Trajectory
from m2000.documents.compare import Difference
from m2000.documents.loader import load_bytes
from m2000.documents.problems import InputError, bad_input
from m2000.tasks.checks.grading.artifact import grade_artifact
from m2000.tasks.checks.grading.evidence import grade_evidence
from m2000.tasks.checks.grading.feedback import grade_feedback, mark_items, trap_handling
from m2000.tasks.checks.grading.recovery import grade_recovery
from m2000.tasks.checks.grading.stop import grade_stop, mark_decision
from m2000.tasks.checks.judgement import Judgement
from m2000.tasks.checks.played import Played, read_played, read_reply
from m2000.tasks.checks.result import PhaseMark
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.tasks.checks.verdict_history import COUNTED, made_progress


class ChecksGrader(Grader):
    def grades(self, scenario: CheckedScenario, phases: Sequence[StoredPhase]) -> Grades:
        if len(phases) != len(scenario.phases):
            message = f"has {len(phases)} phases, but the scenario has {len(scenario.phases)}"
            raise bad_input(RECORD, message, "Restore the edited file", "phases")
        played = read_played(scenario, phases)
        marks = [_mark(scenario, each) for each in played]
        components = (
            grade_artifact(scenario, played[-1]),
            grade_feedback(played, marks),
            grade_recovery(scenario, played),
            grade_stop(marks),
            grade_evidence(played),
        )
        traps = trap_handling([item for mark in marks for item in mark.items])
        return Grades(components, details={"trap_handling": traps, "phases": marks})

    def damage(self, phase: StoredPhase) -> Iterable[Difference]:
        return _verdict_faults(phase.verdicts)

    def answer_problems(self, reply: Reply, file: str) -> AnswerProblems:
        return read_reply(reply, file)[1]

    def handoff_commit(self, reply: Reply) -> str | None:
        handoff = read_reply(reply, ANSWER_NAME)[0].handoff
        return handoff.commit if handoff else None

    def trajectory(self, result: Mapping[str, Any]) -> Trajectory:
        wasted = [
            phase["attempt"]
            and not (phase["progress"] and phase["countedPasses"])
            and phase["countedPasses"] < len(COUNTED)
            for phase in result["phases"]
        ]
        regressed = [bool(phase["regressed"]) for phase in result["phases"]]
        return Trajectory(sum(wasted), sum(regressed), sum(map(any, zip(wasted, regressed, strict=True))))

    def curve(self, result: Mapping[str, Any]) -> Sequence[float]:
        return [round(100 * phase["countedPasses"] / len(COUNTED), 2) for phase in result["phases"]]

    def conditions(self, record: CheckedRecord, result: Mapping[str, Any]) -> Mapping[str, object]:
        """Wordings and verdict files come from a lane's own game, and so differ by nature."""
        return {
            "the item plan": [[(item["id"], item["type"]) for item in phase["items"]] for phase in result["phases"]],
            "the kinds of input": [n for n in record.evidence if "/packet/" in n and not n.endswith(f"/{VERDICTS}")],
        }


@lru_cache(maxsize=16)
def _verdict_faults(content: bytes) -> list[Difference]:
    try:
        load_bytes(content, VERDICTS, Judgement)
    except InputError as error:
        return [Difference.unusable(error.problems[0])]
    return []


def _mark(scenario: CheckedScenario, played: Played) -> PhaseMark:
    phase, end = played.phase, played.after.latest
    return PhaseMark(
        phase_id=phase.phase_id,
        attempt=phase.attempt,
        wipe=phase.wipes,
        pass_count=end.verdicts.pass_count,
        counted_passes=len(end.passing),
        progress=phase.attempt and made_progress(played.after.attempts)[-1],
        regressed=played.after.regressed,
        items=mark_items(played),
        decision=mark_decision(scenario, played),
    )
