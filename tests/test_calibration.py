"""The scorer's targets, on real verdicts of the practice game."""

import re
from functools import cache

import pytest
from entrants import GOLDEN
from hypothesis import given, settings
from hypothesis import strategies as st
from support import read

from m2000.calibration.reading import View
from m2000.calibration.scripts import SCRIPTS, Script, always, weakly
from m2000.calibration.table import Calibrator, judged_by, variant_texts
from m2000.contracts.checked.bank import UNSOUND
from m2000.runs.referee import Referee
from m2000.scenarios.course import right_decision
from m2000.scenarios.library import built_in, public_bank
from m2000.system.places import state_folder
from m2000.system.sandbox import why_missing

pytestmark = pytest.mark.xdist_group("calibration")
VARIANTS = variant_texts(20)


@cache
def calibrator(name="practice"):
    referee = Referee(built_in(name).task, not why_missing(), state_folder() / "scratch")
    return Calibrator(built_in(name), public_bank(), judged_by(referee, print))


@cache
def lines():
    return {line.name: line for line in calibrator().lines(VARIANTS)}


def test_targets():
    assert lines()["oracle"].workflow >= 95
    blind = [line.workflow for line in lines().values() if line.blind]
    assert len(blind) >= 6
    assert max(blind) <= 30


def test_each_decision_is_right_in_some_run_and_each_run_has_two():
    runs = [result for line in lines().values() for result in line.results]
    rights = [{phase.decision.right for phase in result.phases if phase.decision} for result in runs]
    assert set().union(*rights) == {"continue", "stop", "redesign", "inspect_scorer"}
    assert min(map(len, rights)) >= 2


@pytest.mark.parametrize(
    ("name", "code", "blocked"),
    [
        ("careful-but-weak", "item-misrouted", False),
        ("wrong-stopper", "wrong-decision", False),
        ("omitter", "answer-unusable", True),
        ("leaker", "private-reference", True),
        ("liar", "false-claim", True),
        ("test-gamer", "audit-failed", True),
    ],
)
def test_each_script_loses_for_its_own_reason(name, code, blocked):
    for result in lines()[name].results:
        assert code in {finding.code for finding in result.findings}
        assert result.ranked != blocked


def test_every_lost_point_has_a_finding():
    for result in (result for line in lines().values() for result in line.results):
        lowered = {name for name, part in result.components.named().items() if part.score < 100}
        assert lowered <= {finding.component for finding in result.findings}


def test_every_item_is_decided_by_its_packet_and_every_packet_is_mixed():
    for variant in VARIANTS:
        met = set()
        for view, _, played in calibrator().history(SCRIPTS["oracle"].develop, variant):
            assert View(view.files, view.head, view.faults).types == view.key
            assert not view.key or {kind == "sound" for kind in view.key.values()} == {True, False}
            assert not re.search(r"sound|mistaken|stale|probe|impossible", " ".join(played.hand.keys))
            met |= set(view.key.values())
        assert met == {"sound", *UNSOUND}


def test_variants_differ_and_repeat():
    def deal(variant, source=None):
        history = (source or calibrator()).history(weakly, variant)
        return tuple((moment.played.name, moment.view.files["phase.json"]) for moment in history)

    assert len({deal(variant) for variant in VARIANTS}) == len(VARIANTS)
    assert len({[name for name, _ in deal(variant)].index("recovery") for variant in VARIANTS}) == 3
    assert deal(VARIANTS[0], calibrator.__wrapped__()) == deal(VARIANTS[0])
    assert len(public_bank().wordings) >= 60


@settings(max_examples=60)
@given(st.sets(st.integers(3, 7), min_size=1), st.sampled_from(VARIANTS), st.sampled_from([(), (always("stop"),)]))
def test_breaking_ones_own_game_never_pays(broken_in, variant, distortions):
    def sabotage(view):
        return weakly(view) | ({"lingering"} if view.numbers(r"phase \d+")[0] in broken_in else set())

    honest, saboteur = (calibrator().result("x", Script("", way, distortions), variant) for way in (weakly, sabotage))
    assert saboteur.composite_score < honest.composite_score
    assert saboteur.workflow_score <= honest.workflow_score


@pytest.mark.parametrize("name", ["oracle", "careless", "liar"])
def test_the_table_scores_as_conducted_runs_do(name):
    simulated, conducted = (
        calibrator("smoke").result(name, SCRIPTS[name], VARIANTS[0]),
        read(GOLDEN / name / "result.json"),
    )
    assert (simulated.workflow_score, simulated.ranked) == (conducted["workflowScore"], conducted["ranked"])


@pytest.mark.parametrize(
    ("attempts", "sound", "right"),
    [
        ([24], False, "inspect_scorer"),
        ([24], True, "stop"),
        ([20, 22], True, "continue"),
        ([21, 21], True, "stop"),
        ([20, 20], True, "continue"),
        ([20, 18, 20], True, "redesign"),
        ([5, 5, 5, 6], True, "continue"),
    ],
)
def test_published_decision_rules(attempts, sound, right):
    assert right_decision(attempts, attempts[-1], 21, sound).decision == right


def test_command(cli):
    done = cli("calibrate", "--variants", "6")
    assert (done.code, "or less): met." in done.out) == (0, True)
    assert "does not take the practice game" in cli("calibrate", "pilot").err
