"""Each part of a task's behaviour has a version number, and each number stands for one fingerprint.

When a test here fails, the behaviour changed. Undo that, or raise the number in the task's `task.py` and add a line.
Never edit a line: campaigns are frozen with these numbers.
"""

from functools import cache

import pytest
from entrants import GOLDEN
from scripts import SplicingJudge, played_once
from support import read, scores

from m2000.documents.digests import name_for
from m2000.documents.loader import load
from m2000.tasks.checks.bank import Bank
from m2000.tasks.checks.calibration.blind import BLIND
from m2000.tasks.checks.calibration.practice_game import FAULTS
from m2000.tasks.checks.calibration.scripts import SCRIPTS, weakly
from m2000.tasks.checks.calibration.table import Calibrator
from m2000.tasks.checks.library import built_in
from m2000.tasks.checks.protocol.catalogue import CHECKS
from m2000.tasks.checks.task import TASK as CHECKS_TASK
from m2000.tasks.table import SCENARIO_NAMES, find_scenario

FINGERPRINTS = {
    ("checks", "authoring", 1): "8f19915205162c41",
    ("checks", "judging", 1): "1eae820d62a80673",
    ("checks", "scoring", 1): "dcca19c878179365",
}
BUILT_IN_SCENARIOS = {
    ("pilot", 1): "50488286fd7d8d18",
    ("practice", 1): "bb3d2790d4de739e",
    ("smoke", 1): "4d40d57f5218ebab",
}


def assert_known(name, task, part, facts):
    assert name_for(facts)[:16] == FINGERPRINTS[name, part, getattr(task.versions, part)]


@cache
def first_calibrator():
    """With the first release's bank, so that adding a wording changes nothing."""
    bank = load(CHECKS_TASK.built_in.released_copy(read(GOLDEN / "oracle/record.json")["bankDigest"]), Bank)
    return Calibrator(built_in("practice"), bank, SplicingJudge(), sandboxed=False)


def test_authoring_of_the_checks():
    phases = [phase for variant in "abc" for phase in first_calibrator().phases(weakly, variant)]
    facts = [
        [stored.record.phase_id, stored.key.key, stored.key.judge_input, sorted(view.files), view.phase.goal]
        + [item.checks for item in view.phase.items]
        for view, _, stored in phases
    ]
    assert_known("checks", CHECKS_TASK, "authoring", facts)


def test_judging_of_the_checks():
    steady = [fault for fault, (check, _) in FAULTS.items() if not CHECKS[check].timed]
    verdicts = [played_once(FAULTS[fault][0], *faults) for fault in steady for faults in ([], [fault])]
    rules = [
        (c.seed, c.given, c.needs, c.passes, c.skip, c.precision, c.performance, c.polish) for c in CHECKS.values()
    ]
    assert_known("checks", CHECKS_TASK, "judging", [rules, [(v.outcome, v.breakdown.model_dump()) for v in verdicts]])


def test_scoring_of_the_checks():
    scripts = {**SCRIPTS, **{name: family[0] for name, family in BLIND.items()}}
    results = [
        first_calibrator().result(name, script, variant) for name, script in scripts.items() for variant in "abc"
    ]
    assert_known("checks", CHECKS_TASK, "scoring", [(scores(r), r.composite_score, r.ranked) for r in results])


@pytest.mark.parametrize("name", SCENARIO_NAMES)
def test_a_built_in_scenario_changes_only_with_its_version(name):
    scenario = find_scenario(name)
    assert scenario.content_digest()[7:23] == BUILT_IN_SCENARIOS[name, scenario.scenario_version]
