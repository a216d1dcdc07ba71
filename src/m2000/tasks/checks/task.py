"""The 28-check game as a task."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from m2000.conductor.stored.record import Versions
from m2000.conductor.stored.result import trap_lines
from m2000.conductor.task.parts import EarlierVersions, Presenter, StoredPhase, Task
from m2000.documents.text import shorten
from m2000.games.build import GameFolder
from m2000.games.manifest import manifest_in
from m2000.tasks.checks.answer import ANSWER_FORM, Answer
from m2000.tasks.checks.author import ChecksAuthor
from m2000.tasks.checks.bank import Bank
from m2000.tasks.checks.commit_judge import ANY_GAME, CommitJudge, build_game
from m2000.tasks.checks.first_release import derive_old_key
from m2000.tasks.checks.grading.grader import ChecksGrader
from m2000.tasks.checks.grading.recovery import handoff_sum
from m2000.tasks.checks.library import BUILT_IN, find_bank
from m2000.tasks.checks.phase_file import PhaseFile
from m2000.tasks.checks.played import read_played
from m2000.tasks.checks.playthrough import play_launched
from m2000.tasks.checks.protocol.manifest import Manifest
from m2000.tasks.checks.result import CheckedResult
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.tasks.checks.verdict_history import COUNTED
from m2000.tasks.checks.verdicts import VerdictFile
from m2000.visual.playthrough import Play


class ChecksPresenter(Presenter):
    def progress(self, scenario: CheckedScenario, phases: Sequence[StoredPhase]) -> Sequence[str]:
        verdicts = (played := read_played(scenario, phases)[-1]).after.latest.verdicts
        facts = [f"{verdicts.pass_count} of 28 checks pass"]
        if played.false_claims:
            facts.append("a claim is false")
        return [*facts, shorten(verdicts.error.splitlines()[0].rstrip(":"), 100)] if verdicts.error else facts

    def summary(self, result: CheckedResult) -> Sequence[str]:
        return trap_lines(result.trap_handling)

    def phase_figures(self, result: CheckedResult) -> Sequence[Mapping[str, object]]:
        return [{"checks_passed": phase.pass_count, "checks_broken": len(phase.regressed)} for phase in result.phases]

    def page(
        self, scenario: CheckedScenario, phases: Sequence[StoredPhase], result: CheckedResult
    ) -> tuple[Path, dict[str, object]]:
        marked = list(zip(read_played(scenario, phases), result.phases, strict=True))
        return Path(__file__).with_name("page.html.j2"), {
            "phases": marked,
            "counted_checks": COUNTED,
            "handoff_sum": partial(handoff_sum, scenario),
            "item_ids": [item.id for phase in result.phases for item in phase.items],
        }

    def player(self, scenario: CheckedScenario | None, game: GameFolder) -> Play:
        rules = scenario.task if scenario else ANY_GAME
        return partial(play_launched, build_game(rules, game, manifest_in(game.folder, Manifest)))


TASK = Task(
    scenario=CheckedScenario,
    author=ChecksAuthor,
    judge=CommitJudge(),
    grader=ChecksGrader(),
    presenter=ChecksPresenter(),
    result=CheckedResult,
    versions=Versions(authoring=1, judging=1, scoring=2),
    earlier=EarlierVersions(scoring={1: ChecksGrader()}),  # it reads an answer by the version that its `Reply` names
    needs=lambda scenario: [] if scenario.task.build == "manifest" else ["cargo"],
    built_in=BUILT_IN,
    manifest=Manifest,
    bank=Bank,
    find_bank=find_bank,
    judge_command="m2000 judge game --audit",
    old_key=derive_old_key,
    documents={
        "manifest": Manifest,
        "verdicts": VerdictFile,
        "checked-scenario": CheckedScenario,
        "bank": Bank,
        "phase": PhaseFile,
        "answer": Answer,
        "checked-result": CheckedResult,
    },
    phase_file=PhaseFile,
    answer_form=ANSWER_FORM,
    calibration="m2000.tasks.checks.calibration.command",
    reviewed_blind=True,
)
