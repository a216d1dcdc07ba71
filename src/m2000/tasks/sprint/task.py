"""The sprint as a task."""

from pathlib import Path

from m2000.conductor.task.parts import Task
from m2000.conductor.task.scenario import BuiltIn
from m2000.games.skiing.driver import SceneManifest
from m2000.system.places import own_code
from m2000.tasks.sprint.author import SprintAuthor
from m2000.tasks.sprint.grading.grader import SprintGrader
from m2000.tasks.sprint.judging.judge import SprintJudge, SprintVerdicts
from m2000.tasks.sprint.presenter import SprintPresenter
from m2000.tasks.sprint.result import SprintResult
from m2000.tasks.sprint.scenario import SprintScenario

SPRINTS = ("sprint-green", "sprint-blue", "sprint-black")

TASK = Task(
    scenario=SprintScenario,
    author=SprintAuthor,
    judge=SprintJudge(),
    grader=SprintGrader(),
    presenter=SprintPresenter(),
    result=SprintResult,
    built_in=BuiltIn({name: Path(__file__).with_name("data") / f"{name}.json" for name in SPRINTS}),
    manifest=SceneManifest,
    needs=lambda scenario: ["python3"],
    hidden=own_code(),
    documents={"sprint": SprintScenario, "sprint-verdicts": SprintVerdicts, "sprint-result": SprintResult},
    calibration="m2000.tasks.sprint.calibration.command",
    in_chats=True,
)
