"""Judging a commit in a clean checkout, with a cache that goes by content."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field

from m2000.conductor.stored.folder import KEY
from m2000.conductor.task.parts import Judge
from m2000.documents.base import Document
from m2000.documents.compare import Comparison
from m2000.documents.digests import name_for
from m2000.documents.loader import load, load_bytes
from m2000.documents.problems import InputError
from m2000.documents.text import quoted
from m2000.games.build import GameFolder, cargo_run_at, prepare, scrubber_for
from m2000.games.errors import BuildError
from m2000.games.manifest import Driver, manifest_in
from m2000.games.source import GAME_NAME, GameSource
from m2000.system.digests import code_digest
from m2000.system.files import write_atomic
from m2000.system.locks import judging_lock
from m2000.system.places import cache_folder
from m2000.system.processes import Launch
from m2000.tasks.checks.compare import compare_verdicts
from m2000.tasks.checks.judge.game import GameJudge, assemble, unplayable
from m2000.tasks.checks.judgement import CheckVerdict, Judgement
from m2000.tasks.checks.played import read_verdicts
from m2000.tasks.checks.protocol.manifest import Manifest
from m2000.tasks.checks.scenario import CheckedScenario, GameRules
from m2000.visual.plan import Seed

TIMING_RETRIES = 2
ANY_GAME = GameRules(brief="Any game.")

_JUDGE_CODE = ("documents", "system", "games", "tasks/checks")


class AuditInput(Document):
    noun: ClassVar[str] = "input of the judge"

    audit_seeds: Annotated[list[Seed], Field(max_length=100)]


class CommitJudge(Judge):
    def verdicts(self, scenario: CheckedScenario, game: GameSource, judge_input: Any) -> str:
        seeds = load_bytes(json.dumps(judge_input).encode(), KEY, AuditInput).audit_seeds
        return judge_source(scenario.task, game, seeds).to_json()

    def compare(self, recorded: bytes, replayed: bytes) -> Comparison:
        return compare_verdicts(read_verdicts(recorded), read_verdicts(replayed))


def judge_source(rules: GameRules, game: GameSource, seeds: Sequence[int]) -> Judgement:
    """The checks are cached by the game's content, and the audit by that and `seeds`."""
    if game.content is None:
        return _judge(rules, game, seeds, None)
    subject = game.content, code_digest(*_JUDGE_CODE), rules.languages, rules.build, game.sandboxed
    checked, audited = (cache_folder() / "verdicts" / f"{name_for(subject, *more)}.json" for more in ((), seeds))
    compiler = checked.with_suffix(".compiler")
    if found := _cached(audited):
        game.compilers.update([compiler.read_text("utf-8")] if compiler.exists() else [])
        return found
    judgement = _judge(rules, game, seeds, _cached(checked))
    # What may be due to the moment's load or network is not kept.
    if not judgement.error and not any(map(_failed_on_time, judgement.acs)):
        for path in (checked, audited):
            write_atomic(path, judgement.to_json())
        for version in game.compilers:
            write_atomic(compiler, version)
    return judgement


def build_game(rules: GameRules, game: GameFolder, manifest: Manifest) -> Launch:
    if rules.languages and manifest.language.lower() not in map(str.lower, rules.languages):
        allowed = ", ".join(rules.languages)
        raise BuildError(f"the manifest's language is {quoted(manifest.language)}; this scenario takes {allowed}")
    if rules.build == "manifest":
        return prepare(game, manifest.driver)
    args = manifest.driver.args if cargo_run_at(manifest.driver) is not None else ["run", "--quiet", "--release"]
    return prepare(game, Driver(command="cargo", args=args), own_binary=True)


def _judge(rules: GameRules, source: GameSource, seeds: Sequence[int], known: Judgement | None) -> Judgement:
    try:
        with source.checkout() as game:
            scrubbed = scrubber_for(game).document(_play(rules, game, seeds, known).to_json().encode())
    except BuildError as error:
        return unplayable(GAME_NAME, None, str(error))
    return load_bytes(scrubbed.encode(), "the verdicts", Judgement)


def _play(rules: GameRules, game: GameFolder, seeds: Sequence[int], known: Judgement | None) -> Judgement:
    manifest = None
    try:
        with judging_lock(shared=True):
            judge = GameJudge(build_game(rules, game, manifest := manifest_in(game.folder, Manifest)))
    except BuildError as error:
        return unplayable(GAME_NAME, manifest, str(error))
    judgement = known or assemble(GAME_NAME, manifest, _patient_verdicts(judge))
    with judging_lock(shared=True):
        return judgement.model_copy(update={"audit": judge.audit(judgement.passing(), seeds)})


def _cached(path: Path) -> Judgement | None:
    with suppress(InputError):
        return load(path, Judgement)
    return None


def _failed_on_time(verdict: CheckVerdict) -> bool:
    return {failure.source for failure in verdict.failures} == {"host-bound"}


def _patient_verdicts(judge: GameJudge) -> dict[str, CheckVerdict]:
    """Other runs may load the machine. So a host-bound check that fails is tried again, while their judges wait."""
    with judging_lock(shared=True):
        verdicts = judge.verdicts()
    for _ in range(TIMING_RETRIES):
        if late := [check for check, verdict in verdicts.items() if _failed_on_time(verdict)]:
            with judging_lock():
                again = judge.verdicts(late)
            verdicts |= {check: again[check] for check in late if again[check].passed}
    return verdicts
