"""Each part of a task's behaviour has a version number, and each number stands for one fingerprint.

When a test here fails, the behaviour changed. Undo that, or raise the number in the task's `task.py` and add a line.
Never edit a line: campaigns are frozen with these numbers.
"""

import json
from functools import cache, partial

import pytest
from entrants import GOLDEN
from scripts import SplicingJudge, played_once
from seasons import scripted_season, small_season
from support import ROOT, read, scores

import m2000
from m2000.conductor.source import GameSource
from m2000.conductor.variant import Variant
from m2000.documents.digests import name_for
from m2000.documents.loader import load
from m2000.system.files import write_texts
from m2000.tasks.checks.bank import Bank
from m2000.tasks.checks.calibration.blind import BLIND
from m2000.tasks.checks.calibration.practice_game import FAULTS
from m2000.tasks.checks.calibration.scripts import SCRIPTS, weakly
from m2000.tasks.checks.calibration.table import Calibrator
from m2000.tasks.checks.library import built_in
from m2000.tasks.checks.protocol.catalogue import CHECKS
from m2000.tasks.checks.task import TASK as CHECKS_TASK
from m2000.tasks.season.calibration.entrants import game_files
from m2000.tasks.season.calibration.table import play_in_memory
from m2000.tasks.season.grading.release import read_releases
from m2000.tasks.season.plan import season_plan
from m2000.tasks.season.task import TASK as SEASON_TASK
from m2000.tasks.table import SCENARIO_NAMES, find_scenario

FINGERPRINTS = {
    ("checks", "authoring", 1): "8f19915205162c41",
    ("checks", "judging", 1): "1eae820d62a80673",
    ("checks", "scoring", 1): "dcca19c878179365",
    ("checks", "scoring", 2): "dcca19c878179365",  # it differs only on answers that are not clean
    ("season", "authoring", 1): "f0f589da57afedea",
    ("season", "judging", 1): "ad417179c352eccc",
    ("season", "scoring", 1): "a875c1550c0d9166",
}
BUILT_IN_SCENARIOS = {
    ("pilot", 1): "50488286fd7d8d18",
    ("practice", 1): "bb3d2790d4de739e",
    ("season-black", 1): "8015d086ac4cb569",
    ("season-blue", 1): "922c07389b7f277b",
    ("season-green", 1): "f1f25543f5504296",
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


def test_authoring_of_the_season():
    """The wording of messages may change, so it is left out."""
    phases, packets = play_in_memory(find_scenario("season-black"), "a", "oracle")
    facts = [[(r.key.open, r.key.contradictions), [c.id for c in r.key.criteria]] for r in read_releases(phases)]
    facts += [[phase.key.judge_input for phase in phases], [packet["inputs/recordings.jsonl"] for packet in packets]]
    assert_known("season", SEASON_TASK, "authoring", facts)


def test_judging_of_the_season(tmp_path):
    phases = scripted_season("oracle")[0]
    first = season_plan(small_season().dials.model_dump_json(), Variant("a")).release(1).rules
    source = GameSource(partial(write_texts, files=game_files(first)), False, tmp_path)
    verdicts = [json.loads(SEASON_TASK.judge.verdicts(small_season(), source, p.key.judge_input)) for p in phases]
    assert_known("season", SEASON_TASK, "judging", [each["outcomes"] for each in verdicts])


def test_scoring_of_the_season():
    """A stored run, so that neither the generator nor a script plays a part."""
    result = m2000.score_run(ROOT / "tests/recordings/amnesiac.tar.xz")
    assert_known("season", SEASON_TASK, "scoring", [scores(result), result.composite_score, result.ranked])


@pytest.mark.parametrize("name", SCENARIO_NAMES)
def test_a_built_in_scenario_changes_only_with_its_version(name):
    scenario = find_scenario(name)
    assert scenario.content_digest()[7:23] == BUILT_IN_SCENARIOS[name, scenario.scenario_version]
