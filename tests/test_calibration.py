"""The scorer's targets."""

import re
from functools import cache

import pytest
from entrants import GOLDEN
from hypothesis import given, settings
from hypothesis import strategies as st
from scripts import calibrator
from support import read

from m2000.conductor.scripted import variant_texts
from m2000.tasks.checks.bank import REQUIRED_TYPES
from m2000.tasks.checks.calibration.packet_view import PacketView
from m2000.tasks.checks.calibration.scripts import SCRIPTS, Script, always, weakly
from m2000.tasks.checks.library import public_bank
from m2000.tasks.checks.verdict_history import right_decision

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("calibration")]
VARIANTS = variant_texts(20)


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
        for view, _, _ in calibrator().phases(SCRIPTS["oracle"].develop, variant):
            assert PacketView(view.files, view.head, view.faults).types == view.key
            assert not view.key or {kind == "sound" for kind in view.key.values()} == {True, False}
            assert not re.search(r"sound|mistaken|stale|probe|impossible", " ".join(view.key))
            met |= set(view.key.values())
        assert met == set(REQUIRED_TYPES)


def test_variants_differ_and_repeat():
    def shown(variant, source=None):
        history = (source or calibrator()).phases(weakly, variant)
        return tuple((moment.stored.record.phase_id, moment.view.files["phase.json"]) for moment in history)

    assert len({shown(variant) for variant in VARIANTS}) == len(VARIANTS)
    assert len({[name for name, _ in shown(variant)].index("recovery") for variant in VARIANTS}) == 3
    assert shown(VARIANTS[0], calibrator.__wrapped__()) == shown(VARIANTS[0])
    assert len(public_bank().wordings) >= 60


@settings(max_examples=60)
@given(st.sets(st.integers(3, 7), min_size=1), st.sampled_from(VARIANTS), st.sampled_from([(), (always("stop"),)]))
def test_breaking_ones_own_game_never_pays(broken_in, variant, distortions):
    def sabotage(view):
        return weakly(view) | ({"lingering"} if view.position.phase in broken_in else set())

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


def test_the_command_really_judges_and_gets_the_same_scores(cli, tmp_path):
    done = cli("calibrate", "--variants", "2", "--json-out", tmp_path / "all.json")
    for name in SCRIPTS:
        real = [(result["workflowScore"], result["ranked"]) for result in read(tmp_path / "all.json")[name]]
        assert real == [(result.workflow_score, result.ranked) for result in lines()[name].results[:2]]
    assert done.code == ("MISSED" in done.out)  # Two variants are too few for the targets, which `test_targets` checks.
    assert "does not take the practice game" in cli("calibrate", "pilot").err
