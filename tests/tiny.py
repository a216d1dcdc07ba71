"""The least that a task can be: in each phase the entrant copies a number into a file. Run this file as `m2000`."""

import json
from pathlib import Path
from statistics import fmean

from m2000.conductor.scenario import ConductedScenario
from m2000.conductor.task import Author, Grader, Grades, Judge, Packet, Step, Task
from m2000.documents.scorecard import Graded
from m2000.tasks.table import TASKS


class Tiny(Author, Judge, Grader):
    def __init__(self, scenario=None, bank=None, variant=None):
        self.variant = variant

    def steps(self):
        return [Step("first-build"), Step("feedback"), Step("recovery", wipes=True)]

    def packet(self, past):
        number = self.variant.pick(range(100), len(past))
        return Packet({"prompt.md": f"# phase {len(past) + 1} of 3\nWrite {number} into `number`.\n"}, None, number)

    def verdicts(self, scenario, game, number):
        with game.checkout() as checkout:
            return json.dumps(f"{number}\n" in map(Path.read_text, checkout.folder.glob("number")))

    def grades(self, scenario, phases):
        return Grades([Graded(100 * fmean(p.verdicts == b"true" for p in phases), "copied")] * 5)


TASK = Task(ConductedScenario, Tiny, Tiny(), Tiny())
TASKS["tiny"] = "tiny"

TINY = str(Path(__file__).with_name("tiny.json"))
COPYING = "sed -n 's/^Write \\([0-9]*\\).*/\\1/p' .m2000/prompt.md > number"

if __name__ == "__main__":
    from m2000.cli import main

    main()
