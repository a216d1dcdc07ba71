"""Sprints for the tests: their plans, and shell scripts as their entrants."""

import textwrap
from functools import partial

from entrants import Trial

from m2000.conductor.task.registry import find_scenario
from m2000.games.variant import Variant
from m2000.tasks.sprint.authoring.plan import sprint_plan

LEVELS = ("sprint-green", "sprint-blue", "sprint-black")

# The chat's number is counted in a committed file, since nothing tells it to the entrant.
COUNTING = "message=$(cat); chat=$(($(cat chats 2> /dev/null || echo 0) + 1)); echo $chat > chats\n"


def plan_of(name, variant="calibration-1"):
    return sprint_plan(find_scenario(name).dials.model_dump_json(), Variant(variant))


class SprintTrial(Trial):
    """One run of a script that has `$chat` and `$message`."""

    def __init__(self, folder, source, *flags, scenario="sprint-green", variant="calibration-1"):
        super().__init__(folder, "", *flags, scenario=scenario, variant=variant)
        (folder / "entrant.sh").write_text(COUNTING + textwrap.dedent(source) + "\ntrue\n")

    def outcomes(self, *kinds):
        return [mark["outcome"] for mark in self.result["situations"] if mark["kind"] in kinds]


green_plan = partial(plan_of, "sprint-green")
