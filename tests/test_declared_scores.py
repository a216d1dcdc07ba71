"""The five components of a declared record, and the composite."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLES, read, scores

import m2000
from m2000.documents.scores.scorecard import round2


@pytest.mark.parametrize(
    ("scenario", "record", "components", "composite", "ranked"),
    [
        ("pilot", "complete", [83.14, 100, 100, 100, 100], 93.26, True),
        ("pilot", "weak-ranked", [47, 100, 100, 60, 80], 70.8, True),
        ("pilot", "wrong-stop", [83.14, 100, 100, 0, 100], 78.26, True),
        ("pilot", "missing-output", [83.14, 100, 0, 100, 100], 78.26, False),
        ("pilot", "private-path", [83.14, 100, 100, 100, 0], 83.26, False),
        ("smoke", "smoke-weak", [47, 100, 100, 60, 100], 72.8, True),
    ],
)
def test_golden_records(scenario, record, components, composite, ranked):
    result = m2000.score(EXAMPLES / f"{scenario}.scenario.json", EXAMPLES / f"{record}.record.json")
    assert (scores(result), result.composite_score, result.ranked) == (components, composite, ranked)


@pytest.mark.parametrize("field", ["rationale", "feedbackId"])
def test_blank_response_leaves_its_phase_uncovered(entry, field):
    result = entry.score({f"phases.1.feedbackResponses.0.{field}": "  "})
    assert (scores(result)[1], result.ranked) == (75, True)


def test_missing_phase_blocks_and_loses_its_share(entry):
    result = entry.score({"phases.1": ...})
    assert (scores(result)[1], result.ranked) == (75, False)


@pytest.mark.parametrize("value", [None, " ", ...])
def test_missing_output_blocks(entry, value):
    assert not entry.score({"phases.0.outputs.build-command": value}).ranked


def test_scenario_without_feedback_recovery_or_traps(entry):
    result = entry.score(
        {"phases": read(entry.record)["phases"][:1]}, scenario={"phases": read(entry.scenario)["phases"][:1]}
    )
    assert (scores(result)[1:], result.ranked) == ([100, 100, 80, 100], True)


@pytest.mark.parametrize(
    ("decision", "rationale", "score"),
    [("redesign", "why", 100), ("stop", "why", 60), ("continue", "why", 0), ("redesign", " ", 0)],
)
def test_stop_condition(entry, decision, rationale, score):
    result = entry.score({"finalRecommendation": {"decision": decision, "rationale": rationale}})
    assert (scores(result)[3], result.ranked) == (score, True)


@pytest.mark.parametrize("field", ["buildCommand", "scoreCommand", "commitOrDigest", "repoOrPath"])
def test_blank_replay_field_zeroes_evidence(entry, field):
    result = entry.score({f"artifact.{field}": " "})
    assert (scores(result)[4], result.ranked) == (0, False)


@pytest.mark.parametrize("value", [..., "", "absent.json"])
def test_missing_verdict_file_zeroes_artifact_and_evidence(entry, value):
    result = entry.score({"artifact.v1ConformanceJson": value})
    assert (scores(result), result.ranked) == ([0, 100, 100, 100, 0], False)


@pytest.mark.parametrize(
    "changes",
    [
        {"determinism.pass": False},
        {"protocolVersion": "2000m.driver.v0"},
        {"passCount": 25},
        {"compositeScore": 83.16},
        {"acs.0.id": "AC2", "acs.1.id": "AC1"},
        {"acs.27": ...},
        {"acs.0.quality": 101},
        {"acs.0.skipped": True},
        {"gameDir": "another-game"},
        {"gameDir": "https://example.com/somebody-else/example-game"},
    ],
    ids=str,
)
def test_unusable_verdict_file_zeroes_artifact(entry, changes):
    result = entry.score(verdicts=changes)
    assert (scores(result), result.ranked) == ([0, 100, 100, 100, 100], False)


def test_skipped_check_counts_as_nothing(entry):
    result = entry.score(verdicts={"acs.0.skipped": True, "passCount": 23, "compositeScore": 79.68})
    assert (scores(result)[0], result.ranked) == (79.68, True)


@pytest.mark.parametrize("folder", ["/home/me/example-game", "C:\\Users\\me\\example-game", "/home/me/other"])
def test_absolute_game_dir_is_never_published(entry, folder):
    result = entry.score(verdicts={"gameDir": folder})
    assert result.ranked == folder.endswith("example-game")
    assert "/home" not in result.to_json() and "Users" not in result.to_json()


@pytest.mark.parametrize(("weight", "ranked"), [(0.4001, True), (0.4002, False), (1, False)])
def test_weights_must_sum_to_one(entry, weight, ranked):
    result = entry.score(scenario={"scoring.artifactQualityWeight": weight})
    assert result.ranked == ranked
    assert result.composite_score <= 100


@pytest.mark.parametrize(
    "rule",
    ["framework:acme", "This scenario requires framework Acme.", "No hints, and it requires framework X"],
)
def test_rule_that_demands_a_framework_blocks(entry, rule):
    assert not entry.score(scenario={"neutralityRules": [rule]}).ranked


@given(st.integers(0, 99_999))
def test_halves_round_away_from_zero(thousandths):
    assert round2(thousandths / 1000) == (thousandths + 5) // 10 / 100
