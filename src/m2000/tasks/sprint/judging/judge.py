"""The sprint's judge. It measures what the game does, and leaves it to the grader to say what is right."""

from contextlib import closing
from functools import lru_cache
from time import monotonic
from typing import Any, ClassVar, Literal

from pydantic import Field

from m2000.conductor.stored.folder import VERDICTS
from m2000.documents.base import Document
from m2000.documents.compare import Comparison, value_differences
from m2000.documents.loader import load_bytes, load_data
from m2000.games.build import GameFolder, scrubber_for
from m2000.games.errors import BuildError, DriverError
from m2000.games.skiing.driver import SceneDriver, build_scene_game
from m2000.games.skiing.judge import HOPELESS_TIMEOUTS, JUDGE_SECONDS
from m2000.games.source import GameSource
from m2000.system.files import read_plain
from m2000.system.processes import job_scope
from m2000.tasks.sprint.judging.dashboard import MAX_STATUS_BYTES, STATUS_FILE, Answer, read_status
from m2000.tasks.sprint.judging.probes import measure
from m2000.tasks.sprint.project.values import GameValue


class Inquiry(Document):
    """What the judge is to find out about a chat's commit."""

    noun: ClassVar[str] = "input of a sprint's judge"

    values: list[str] = Field(description="Those to measure in the game.")
    entries: list[str] = Field(default=[], description="The values about which the dashboard must say something.")
    token: str | None = None


class SprintVerdicts(Document):
    """What the judge found in a chat's commit."""

    noun: ClassVar[str] = "sprint's verdict file"

    schema_version: Literal["2000m.v2.sprint-verdicts.v1"] = "2000m.v2.sprint-verdicts.v1"
    numbers: dict[str, int] = Field(default={}, description="By value. One is absent if the game failed on its scenes.")
    error: str | None = Field(default=None, description="The first way in which the game failed.")
    answers: dict[str, Answer] = Field(default={}, description="What the dashboard says, by value.")
    status_problem: str | None = Field(default=None, description="Why the dashboard's file cannot be read.")
    has_token: bool = False


@lru_cache(maxsize=128)
def read_sprint_verdicts(content: bytes) -> SprintVerdicts:
    return load_bytes(content, VERDICTS, SprintVerdicts)


class SprintJudge:
    def verdicts(self, scenario: object, game: GameSource, judge_input: Any) -> str:
        inquiry = load_data(judge_input, "judgeInput", Inquiry)
        has_token = bool(inquiry.token and game.history_holds(inquiry.token))
        try:
            with game.checkout() as checkout:
                status = read_plain(checkout.folder, STATUS_FILE, MAX_STATUS_BYTES)
                answers, problem = read_status(status, inquiry.entries)
                numbers, error = _measure_all(checkout, inquiry.values)
                found = SprintVerdicts(
                    numbers=numbers, error=error, answers=answers, status_problem=problem, has_token=has_token
                )
                return scrubber_for(checkout).document(found.to_json().encode()) + "\n"
        except BuildError as error:
            return SprintVerdicts(error=str(error), has_token=has_token).to_json()

    def compare(self, recorded: bytes, replayed: bytes) -> Comparison:
        """The words of a failure may differ from one machine to another."""
        old, new = (
            read_sprint_verdicts(each).model_dump(exclude={"error", "status_problem"}) for each in (recorded, replayed)
        )
        return Comparison(list(value_differences(old, new, "verdicts")))


def _measure_all(game: GameFolder, names: list[str]) -> tuple[dict[str, int], str | None]:
    numbers, errors, deadline = dict[str, int](), list[str](), monotonic() + JUDGE_SECONDS
    with job_scope() as job:
        try:
            launch = build_scene_game(game).in_job(job)
        except BuildError as error:
            return {}, str(error)
        with closing(SceneDriver(launch, deadline)) as driver:
            for name in names:
                try:
                    numbers[name] = measure(
                        GameValue.named(name), lambda scene: driver.states(scene)[-1].get("style", 0)
                    )
                except DriverError as error:
                    errors.append(str(error))
                if not numbers and driver.timeouts >= HOPELESS_TIMEOUTS:
                    break
    return numbers, next(iter(errors), None)
