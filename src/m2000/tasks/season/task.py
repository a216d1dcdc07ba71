"""The season as a task."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from m2000.conductor.stored.record import Versions
from m2000.conductor.stored.result import trap_lines
from m2000.conductor.task.parts import EarlierVersions, Presenter, StoredPhase, Task
from m2000.conductor.task.scenario import BuiltIn
from m2000.documents.text import counted, shorten
from m2000.games.build import GameFolder
from m2000.games.skiing.driver import SceneManifest, build_scene_game
from m2000.games.skiing.judge import SceneJudge
from m2000.games.skiing.playthrough import ski_down
from m2000.games.skiing.verdicts import SeasonVerdicts, read_season_verdicts
from m2000.system.places import own_code
from m2000.tasks.season.answer import SEASON_ANSWER_FORM, ReleaseFile, SeasonAnswer
from m2000.tasks.season.authoring.author import SeasonAuthor
from m2000.tasks.season.earlier_versions import FirstSceneDriver
from m2000.tasks.season.grading.grader import SeasonGrader
from m2000.tasks.season.grading.release import read_releases
from m2000.tasks.season.grading.stop import why_right
from m2000.tasks.season.result import SeasonResult
from m2000.tasks.season.scenario import SeasonScenario
from m2000.tasks.season.story import lost_scene, message_lives, quirk_lives
from m2000.visual.playthrough import Play

SEASONS = ("season-green", "season-blue", "season-black")


class SeasonPresenter(Presenter):
    def progress(self, scenario: SeasonScenario, phases: Sequence[StoredPhase]) -> Sequence[str]:
        """An entrant may be reading along, so it says nothing of the hidden scenes."""
        verdicts = read_season_verdicts(phases[-1].verdicts)
        if verdicts.error:
            return [shorten(verdicts.error.splitlines()[0].rstrip(":"), 100)]
        failed = sum(failure.scenes for failure in verdicts.failures)
        return [f"the game gave no states for {counted(failed, 'scene')}" if failed else "the game played every scene"]

    def summary(self, result: SeasonResult) -> Sequence[str]:
        lines = ["", "  Release  matched  forecast  criteria"]
        for row in result.releases:
            forecast, bar = "-" if row.forecast is None else f"{row.forecast:.1%}", "#" * round(30 * row.matched)
            passed = f"{row.criteria_passed}/{row.criteria}"
            lines.append(f"  {row.release:>7}{row.matched:>9.1%}{forecast:>10}{passed:>10}  {bar}")
        return [*lines, *trap_lines(result.trap_handling)]

    def phase_figures(self, result: SeasonResult) -> Sequence[Mapping[str, object]]:
        return [
            {
                "matched": row.matched,
                "forecast": row.forecast,
                "message_credit": round(fmean([mark.credit for mark in row.messages] or [0]), 4),
                "decisions_right": sum(mark.answered == mark.right for mark in row.decisions),
                "handoff_score": row.handoff.score if row.handoff else None,
            }
            for row in result.releases
        ]

    def page(
        self, scenario: SeasonScenario, phases: Sequence[StoredPhase], result: SeasonResult
    ) -> tuple[Path, dict[str, object]]:
        releases = read_releases(phases)
        return Path(__file__).with_name("page.html.j2"), {
            "releases": [
                (each, row, message_lives(each, row)) for each, row in zip(releases, result.releases, strict=True)
            ],
            "series": [
                ("matched", [100 * row.matched for row in result.releases]),
                ("forecast", [None if row.forecast is None else 100 * row.forecast for row in result.releases]),
            ],
            "quirks": quirk_lives(releases),
            "lost": lost_scene(releases, phases),
            "why_right": why_right,
            "item_ids": [mark.id for row in result.releases for mark in row.messages],
        }

    def player(self, scenario: SeasonScenario | None, game: GameFolder) -> Play:
        return partial(ski_down, build_scene_game(game))


TASK = Task(
    scenario=SeasonScenario,
    author=SeasonAuthor,
    judge=SceneJudge(),
    grader=SeasonGrader(),
    presenter=SeasonPresenter(),
    result=SeasonResult,
    versions=Versions(authoring=1, judging=2, scoring=1),
    earlier=EarlierVersions(judging={1: SceneJudge(FirstSceneDriver)}),
    built_in=BuiltIn({name: Path(__file__).with_name("data") / f"{name}.json" for name in SEASONS}),
    manifest=SceneManifest,
    needs=lambda scenario: ["python3"],
    hidden=own_code(),
    documents={
        "season": SeasonScenario,
        "season-manifest": SceneManifest,
        "release": ReleaseFile,
        "season-answer": SeasonAnswer,
        "season-verdicts": SeasonVerdicts,
        "season-result": SeasonResult,
    },
    phase_file=ReleaseFile,
    answer_form=SEASON_ANSWER_FORM,
    calibration="m2000.tasks.season.calibration.command",
)
