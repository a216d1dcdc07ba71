"""The least that a task can be: in each phase, the entrant copies a number into a file."""

import json
from collections.abc import Sequence
from statistics import fmean

from m2000.conductor.task.parts import Author, Grader, Grades, Judge, Packet, Step, StoredPhase, Task
from m2000.conductor.task.scenario import ConductedScenario
from m2000.documents.scores.scorecard import Graded
from m2000.games.source import GameSource
from m2000.games.variant import Variant
from m2000.system.files import read_plain


class TinyAuthor(Author):
    def __init__(self, scenario: ConductedScenario, bank: None, variant: Variant) -> None:
        self.variant = variant

    def steps(self) -> list[Step]:
        return [Step("first-build"), Step("feedback"), Step("recovery", wipes=True)]

    def packet(self, past: Sequence[StoredPhase]) -> Packet:
        number = 100 * len(past) + self.variant.pick(range(100), len(past))  # so that no old number is right again
        prompt = f"# phase {len(past) + 1} of 3\nWrite {number} into `number`.\n"
        return Packet({"prompt.md": prompt}, judge_input=number)


class TinyJudge(Judge):
    def verdicts(self, scenario: ConductedScenario, game: GameSource, judge_input: int) -> str:
        with game.checkout() as checkout:
            return json.dumps(read_plain(checkout.folder, "number", 100) == f"{judge_input}\n".encode())


class TinyGrader(Grader):
    def grades(self, scenario: ConductedScenario, phases: Sequence[StoredPhase]) -> Grades:
        share = fmean(phase.verdicts == b"true" for phase in phases)
        return Grades([Graded(100 * share, "copied")] * 5)


TASK = Task(ConductedScenario, TinyAuthor, TinyJudge(), TinyGrader())
