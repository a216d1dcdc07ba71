"""Scripted runs of the 28-check game in memory, without waiting for a judge."""

import tempfile
from functools import cache
from pathlib import Path

from entrants import GOLDEN
from games import audit_in_memory, verdict

from m2000.documents.loader import load
from m2000.tasks.checks.calibration.practice import faults_in
from m2000.tasks.checks.calibration.practice_game import CHEAT, FAULTS
from m2000.tasks.checks.calibration.table import Calibrator
from m2000.tasks.checks.commit_judge import CommitJudge
from m2000.tasks.checks.judge.game import assemble
from m2000.tasks.checks.judgement import Judgement
from m2000.tasks.checks.library import built_in, public_bank


class SplicingJudge(CommitJudge):
    """Puts the practice game's verdicts together from real ones: each fault breaks one check and no other."""

    def verdicts(self, scenario, game, judge_input):
        with tempfile.TemporaryDirectory() as folder:
            game.export(Path(folder))
            faults = faults_in(Path(folder, "2000m.json").read_text())
        return spliced(faults)


played_once = cache(verdict)


@cache
def spliced(faults):
    whole = load(GOLDEN / "oracle/phases/03-recovery/verdicts.json", Judgement)
    checks = {"determinism": played_once("determinism"), **{check.id: check for check in whole.acs}}
    checks |= {FAULTS[fault][0]: played_once(FAULTS[fault][0], fault) for fault in faults - {CHEAT}}
    audit = audit_in_memory(CHEAT) if CHEAT in faults else whole.audit
    return assemble("game", None, checks).model_copy(update={"audit": audit}).to_json()


@cache
def calibrator(name="practice"):
    return Calibrator(built_in(name), public_bank(), SplicingJudge(), sandboxed=False)
