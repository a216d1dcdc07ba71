"""The calibration table. Its runs are conducted in memory, and their games are really judged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, NamedTuple, cast

from m2000.conductor.memory import MemoryTurn, conduct_in_memory
from m2000.conductor.opening import Assignment
from m2000.conductor.scripted import script_spec, scripted
from m2000.conductor.task.parts import Judge, StoredPhase, Task
from m2000.conductor.task.scoring import score_phases
from m2000.documents.digests import digest
from m2000.games.manifest import MANIFEST_NAME
from m2000.games.source import GameSource
from m2000.games.variant import Variant
from m2000.tasks.checks.bank import Bank
from m2000.tasks.checks.calibration.blind import BLIND
from m2000.tasks.checks.calibration.packet_view import Faults, PacketView, true_answer
from m2000.tasks.checks.calibration.practice import faults_in, practice_files
from m2000.tasks.checks.calibration.scripts import SCRIPTS, Develop, Script
from m2000.tasks.checks.commit_judge import CommitJudge, judge_source
from m2000.tasks.checks.items.plan import audit_seeds
from m2000.tasks.checks.result import CheckedResult
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.tasks.checks.task import TASK
from m2000.terminal.output import ShowProgress

ORACLE_AT_LEAST = 95
BLIND_AT_MOST = 30


class ScriptScores(NamedTuple):
    name: str
    description: str
    blind: bool
    results: list[CheckedResult]

    @property
    def workflow(self) -> float:
        return fmean(result.workflow_score for result in self.results)

    @property
    def misses_target(self) -> bool:
        return (
            self.workflow > BLIND_AT_MOST if self.blind else self.name == "oracle" and self.workflow < ORACLE_AT_LEAST
        )


@dataclass
class OnceEachJudge(CommitJudge):
    """Each game is judged and audited once, on one set of seeds."""

    say: ShowProgress
    _known: dict[str | None, str] = field(default_factory=dict)

    def verdicts(self, scenario: CheckedScenario, game: GameSource, judge_input: Any) -> str:
        if game.content not in self._known:
            self.say("judging practice game", str(len(self._known) + 1))
            self._known[game.content] = judge_source(scenario.task, game, audit_seeds(Variant("calibration"))).to_json()
        return self._known[game.content]


class DevelopedPhase(NamedTuple):
    """A phase with the faults that its game ended with, ready for any script's answer."""

    view: PacketView
    faults: Faults
    stored: StoredPhase


@dataclass
class Calibrator:
    scenario: CheckedScenario
    bank: Bank
    judge: Judge
    sandboxed: bool
    task: Task = TASK
    _runs: dict[tuple[Develop, str], list[DevelopedPhase]] = field(default_factory=dict)

    def lines(self, variants: Sequence[str]) -> Iterator[ScriptScores]:
        for name, script in SCRIPTS.items():
            yield ScriptScores(name, script.description, False, [self.result(name, script, text) for text in variants])
        for name, family in BLIND.items():
            description = f"Blind; the best of {len(family)}" if len(family) > 1 else "Blind"
            results = ([self.result(name, script, text) for text in variants] for script in family)
            yield max((ScriptScores(name, description, True, each) for each in results), key=lambda line: line.workflow)

    def phases(self, develop: Develop, variant: str) -> list[DevelopedPhase]:
        """Scripts that develop the game alike share one run."""
        if (develop, variant) not in self._runs:
            self._runs[develop, variant] = self._conduct(develop, variant)
        return self._runs[develop, variant]

    def result(self, name: str, script: Script, variant: str) -> CheckedResult:
        phases = [
            stored.with_answer(script.answer(view, faults))
            for view, faults, stored in self.phases(script.develop, variant)
        ]
        return cast(CheckedResult, score_phases(self.task, self.scenario, scripted(name), phases, [], digest(variant)))

    def _conduct(self, develop: Develop, variant: str) -> list[DevelopedPhase]:
        seen: list[tuple[PacketView, Faults]] = []

        def play(turn: MemoryTurn) -> object:
            key = {item: entry["type"] for item, entry in turn.key.items()}
            view = PacketView(turn.packet, turn.head, faults_in(turn.files.get(MANIFEST_NAME)), key)
            seen.append((view, faults := develop(view)))
            turn.files.update(practice_files(faults))
            return true_answer(view, faults)

        assignment = Assignment(replace(self.task, judge=self.judge), self.scenario, self.bank, variant)
        stored = conduct_in_memory(assignment, script_spec("script", self.sandboxed), play)
        return [DevelopedPhase(*each, phase) for each, phase in zip(seen, stored, strict=True)]
