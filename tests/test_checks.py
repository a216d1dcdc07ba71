"""Each check passes on the practice game, and fails for the right reason on the fault that is made for it."""

import json

import pytest
from games import InMemory, verdict
from hypothesis import given
from hypothesis import strategies as st

from m2000.tasks.checks.calibration.practice_game import FAULTS
from m2000.tasks.checks.judge.grading import grade
from m2000.tasks.checks.judge.trial import play
from m2000.tasks.checks.protocol import canonical
from m2000.tasks.checks.protocol.catalogue import ALL, CHECKS
from m2000.tasks.checks.protocol.conditions import names_in
from m2000.tasks.checks.protocol.messages import Keys

BROKEN_CONDITION = {
    "late-start": "tick == 0",
    "no-left": "left > 0.1",
    "slow-start": "leastRise > 0",
    "walled": "wrapped",
    "one-slope": "varies",
    "sliding": "slide <= 0.001",
    "ghost": "crashed",
    "stays-down": "recovered",
    "no-cap": "span <= 0.5",
    "no-boost": "excess > 0.5",
    "flat-ramps": "flew",
    "free-crashes": "loss > 0",
    "early-monster": "overshoot >= 0",
    "slow-monster": "closed > 1",
    "toothless": "eaten",
    "lingering": "fled",
    "dirty-reset": "style <= 0.001",
    "scattered": "tunnels == 0",
    "sparse": "most >= 50",
    "teleporting": "teleports == 0",
    "drifting": "equal",
    "leaking": "memoryFine",
    "overshoot": "error <= 0.1",
    "laggy": "moved > 80",
    "quiet-misses": "near > 50",
    "stuttering": "variance < 4",
    "bad-checksum": "matches",
    "short-profile": "window >= 1000",
}


@pytest.fixture
def still_clock(monkeypatch):
    """Step times of zero, so that the machine's load decides nothing."""
    monkeypatch.setattr("m2000.tasks.checks.judge.plays.timing.perf_counter", lambda: 0.0)


@pytest.mark.parametrize("check", [check for check in ALL if check != "AC28"])
def test_practice_game_passes(check, still_clock):
    found = verdict(check)
    assert (found.outcome, found.failures, found.breakdown.basic) == ("passed", [], 100)


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_fails_its_check_on_the_right_condition(fault):
    found = verdict(FAULTS[fault][0], fault)
    assert not found.passed
    assert BROKEN_CONDITION[fault] in [failure.required for failure in found.failures]


def test_every_check_that_can_pass_has_a_fault():
    assert {check for check, _ in FAULTS.values()} == CHECKS.keys() - {"AC28"}


def test_ac28_fails_with_every_event_present():
    found = verdict("AC28")
    assert (found.passed, found.provenance, found.breakdown.precision) == (False, "probe-only", 95)


def test_failure_names_the_values_the_tick_and_the_object():
    [failure] = verdict("AC17", "scattered").failures
    assert failure.observed.startswith("tunnels = ")
    assert failure.where.startswith("tick ")
    assert " at (" in failure.where


def test_wrong_checksum_shows_both_checksums():
    assert verdict("AC26", "bad-checksum").failures[0].where.count("sha256:") == 2


def test_provenance_of_marks():
    assert verdict("AC27").mark_provenance == {
        "basic": "driver-reported",
        "precision": "driver-reported",
        "performance": "host-bound",
        "polish": "driver-reported",
    }
    assert verdict("AC1").mark_provenance["polish"] == "constant"


def test_refused_challenge_skips():
    class Refusing(InMemory):
        def exchange(self, command):
            return b'{"ok":false,"error":"no"}' if b"challenge" in command else super().exchange(command)

    found = grade(play("AC18", Refusing))
    assert (found.skipped, found.passed, found.quality) == (True, False, 0)


@pytest.mark.parametrize("check", ALL.values(), ids=list(ALL))
def test_conditions_use_only_documented_measures(check):
    ladders = [mark for mark in (check.precision, check.performance, check.polish) if isinstance(mark, list)]
    steps = [step[0] for ladder in ladders for step in ladder if not isinstance(step, int)]
    for condition in [*check.needs, *check.passes, *filter(None, [check.skip]), *steps]:
        assert set(names_in(condition)) <= check.measures.keys()


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ('{"b":2.50,"a":3.0,"c":3}', '{"a":3.0,"b":2.5,"c":3}'),
        ('{"x":0.00001,"y":0.000001}', '{"x":0.00001,"y":1e-6}'),
        ('{"x":0.30000000000000004}', '{"x":0.30000000000000004}'),
        ('{"quality":{},"n":{"quality":"\\u00f8"}}', '{"n":{"quality":"\u00f8"}}'),
    ],
)
def test_canonical_text(sent, expected):
    assert canonical.canonical(canonical.state_fields(b'{"state":%s}' % sent.encode())).decode() == expected


@given(st.dictionaries(st.text("abc"), st.floats(allow_nan=False, allow_infinity=False)))
def test_canonical_text_reads_back_the_same(state):
    assert json.loads(canonical.canonical(canonical.state_fields(json.dumps({"state": state}).encode()))) == state


@given(st.lists(st.builds(Keys, st.integers(-1, 1), st.booleans(), st.booleans())))
def test_input_sequence_round_trip(inputs):
    assert canonical.decode_inputs(canonical.encode_inputs(inputs)) == inputs
