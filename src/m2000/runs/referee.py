"""Judging a commit in a clean checkout, with a cache that goes by content."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from m2000.contracts.judgement import CheckVerdict, Judgement
from m2000.contracts.loader import load, load_bytes
from m2000.contracts.problems import InputError
from m2000.driver.build import Site
from m2000.driver.errors import BuildError
from m2000.judge.game import Judge, assemble, unplayable
from m2000.runs.workshop import GAME_NAME, Export, Workshop, machine, manifest_at, scrubber_for
from m2000.system.digests import code_digest, name_for
from m2000.system.files import write_atomic
from m2000.system.places import cache_folder

JUDGE_CODE = ("contracts", "system", "protocol", "driver", "judge")
TIMING_RETRIES = 2


@dataclass(frozen=True)
class Referee(Workshop):
    def cached(self, content: str, export: Export, seeds: Sequence[int]) -> Judgement:
        """`content` is a digest of the game's files. The checks are cached by it, and the audit by it and `seeds`."""
        rules = code_digest(*JUDGE_CODE), self.rules
        checked, audited = (
            cache_folder() / "verdicts" / f"{name_for(content, rules, *more)}.json" for more in ((), seeds)
        )
        if found := _stored(audited):
            return found
        with machine():
            judgement = _stored(audited) or self._judge(export, seeds, _stored(checked))
            # What may be due to the moment's load or network is not kept.
            if not judgement.error and not any(map(_failed_on_time, judgement.acs)):
                for path in (checked, audited):
                    write_atomic(path, judgement.to_json())
        return judgement

    def afresh(self, export: Export, seeds: Sequence[int]) -> Judgement:
        with machine():
            return self._judge(export, seeds, None)

    def _judge(self, export: Export, seeds: Sequence[int], known: Judgement | None) -> Judgement:
        try:
            with self.checkout(export) as site:
                scrubbed = scrubber_for(site).document(self._play(site, seeds, known).to_json().encode())
        except BuildError as error:
            return unplayable(GAME_NAME, None, str(error))
        return load_bytes(scrubbed.encode(), "the verdicts", Judgement)

    def _play(self, site: Site, seeds: Sequence[int], known: Judgement | None) -> Judgement:
        manifest = None
        try:
            judge = Judge(self.build(site, manifest := manifest_at(site)))
        except BuildError as error:
            return unplayable(GAME_NAME, manifest, str(error))
        judgement = known or assemble(GAME_NAME, manifest, _patient_verdicts(judge))
        return judgement.model_copy(update={"audit": judge.audit(judgement.passing(), seeds)})


def _stored(path: Path) -> Judgement | None:
    with suppress(InputError):
        return load(path, Judgement)
    return None


def _failed_on_time(verdict: CheckVerdict) -> bool:
    return {failure.source for failure in verdict.failures} == {"host-bound"}


def _patient_verdicts(judge: Judge) -> dict[str, CheckVerdict]:
    """Other entrants' work may load the machine, so a host-bound check that fails is tried again."""
    verdicts = judge.verdicts()
    for _ in range(TIMING_RETRIES):
        if late := [check for check, verdict in verdicts.items() if _failed_on_time(verdict)]:
            again = judge.verdicts(late)
            verdicts |= {check: again[check] for check in late if again[check].passed}
    return verdicts
