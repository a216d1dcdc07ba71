"""Judging a game from start to finish."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic

from m2000.documents.release import WRITER
from m2000.games.connection import REPLY_SECONDS
from m2000.system.processes import Launch, job_scope
from m2000.tasks.checks.judge.audit import audit
from m2000.tasks.checks.judge.grading import grade, grade_determinism, unmarked
from m2000.tasks.checks.judge.schedule import Schedule
from m2000.tasks.checks.judge.trial import PlaySettings, own_faults
from m2000.tasks.checks.judgement import Audit, CheckVerdict, Judgement, SeedRates
from m2000.tasks.checks.protocol.catalogue import ALL, CHECKS, DETERMINISM
from m2000.tasks.checks.protocol.manifest import Manifest
from m2000.tasks.checks.verdicts import tally
from m2000.terminal.output import ShowProgress

JUDGE_SECONDS = 300.0
# No one check may use up the time of all the others.
CHECK_SHARE = 0.4
SEED_STRIDE = 10_007


def _quiet(subject: str, count: str) -> None:
    pass


@dataclass(frozen=True)
class GameJudge:
    """A built game, ready to be played. The checks, the audit and each further seed get `seconds` apiece."""

    launch: Launch
    seconds: float = JUDGE_SECONDS
    reply_seconds: float = REPLY_SECONDS
    progress: ShowProgress = _quiet

    def verdicts(self, checks: Collection[str] = CHECKS, trace: Path | None = None) -> dict[str, CheckVerdict]:
        """The verdict of the determinism check and of each of `checks`."""
        with job_scope() as job, own_faults("running the checks"):
            schedule = Schedule(replace(self._settings(job), trace=trace))
            self.progress(DETERMINISM.id, "")
            opening = schedule.alone(DETERMINISM.id)
            verdicts = {DETERMINISM.id: grade(opening)}
            if opening.hopeless:
                detail = "not played: the driver did not answer the determinism check in time"
                return verdicts | {check: unmarked(ALL[check], "not-played", detail) for check in checks}
            for trial in schedule.trials(checks):
                verdicts[trial.check] = grade(trial)
                self.progress("checks", f"{len(verdicts) - 1}/{len(checks)}")
        return verdicts

    def seed_rates(self, checks: Collection[str], seeds: int) -> SeedRates:
        passes = Counter(dict.fromkeys(checks, 0))
        for number in range(1, seeds + 1):
            self.progress("other seeds", f"{number}/{seeds}")
            with job_scope() as job, own_faults("trying other seeds"):
                trials = Schedule(self._settings(job)).trials(checks, number * SEED_STRIDE)
                passes.update(trial.check for trial in trials if grade(trial).passed)
        return SeedRates(seeds=seeds, passes=dict(passes))

    def audit(self, passing: Collection[str], seeds: Sequence[int]) -> Audit:
        self.progress("audit", "")
        with job_scope() as job, own_faults("the audit"):
            return audit(self._settings(job), passing, seeds)

    def _settings(self, job: str) -> PlaySettings:
        deadline = monotonic() + self.seconds
        return PlaySettings(self.launch.in_job(job), self.reply_seconds, deadline, self.seconds * CHECK_SHARE)


def assemble(name: str, manifest: Manifest | None, verdicts: Mapping[str, CheckVerdict]) -> Judgement:
    acs = [verdicts.get(key) or unmarked(check, "not-selected", "not selected") for key, check in CHECKS.items()]
    passes, composite = tally(acs)
    broken = next((v for v in (verdicts[DETERMINISM.id], *acs) if v.outcome == "driver-error"), None)
    return Judgement(
        protocol_version="2000m.driver.v1",
        game_dir=name,
        determinism=grade_determinism(verdicts[DETERMINISM.id]),
        pass_count=passes,
        total_acs=28,
        composite_score=composite,
        acs=acs,
        judge=WRITER,
        declared_protocol=manifest.protocol_version if manifest else None,
        language=manifest.language if manifest else None,
        error=f"{broken.id}: {broken.detail}" if broken else None,
    )


def unplayable(name: str, manifest: Manifest | None, error: str) -> Judgement:
    """The verdicts of a game that could not be built or started."""
    detail = f"not played: {error.splitlines()[0].rstrip(':')}"
    verdicts = {key: unmarked(check, "not-played", detail) for key, check in ALL.items()}
    return assemble(name, manifest, verdicts).model_copy(update={"error": error})
