"""The claim ladder and the sentence that may be published, under both tests."""

import pytest

from m2000.campaigns.analysis.ladder import Grounds, choose_rung
from m2000.campaigns.analysis.sentence import failures, sentence
from m2000.campaigns.analysis.tracks import Look, compare
from m2000.campaigns.formats.campaign import DecisionRules
from m2000.campaigns.formats.report import LaneOutcome
from m2000.campaigns.formats.tracks import FIRST_TRACKS, TRACK_KINDS
from m2000.documents.claims import banned_claims
from m2000.statistics.permutations import Permutations

SOUND = LaneOutcome(
    ranked=True,
    composite_score=50,
    workflow_score=50,
    wasted_attempts=0,
    regressions=0,
    failed_phases=0,
    starts=1,
    confined=True,
    scores={},
    phases=7,
)


def claim(test, primary="recovery", more=0, blocked=0, baseline=SOUND, **differences):
    """The rung and the sentence."""
    rules = DecisionRules(predeclared=True, primary_track=primary, test=test)
    count, names = len(next(iter(differences.values()))), FIRST_TRACKS if test == "sign" else TRACK_KINDS
    columns = {track: differences.get(track, [0] * count) for track in names}
    p = Permutations(columns[primary]).p
    look = Look(count + more, 0.05, p, p <= 0.05, True)
    tracks = [compare(name, {str(n): d for n, d in enumerate(columns[name])}, rules, look, 4) for name in names]
    runs = [(baseline, SOUND.model_copy(update={"ranked": number >= blocked})) for number in range(count)]
    rung = choose_rung(grounds := Grounds(tracks, runs, count + more, rules), "B")
    caveats = list(failures("plain", [a for a, _ in runs]))
    return rung.rung, sentence(rung, grounds, "pilot", "plain", "with notes", caveats)


BOTH = [
    ({"recovery": [20] * 8}, "repeatable support"),
    ({"recovery": [20] * 5}, "directional signal"),
    ({"recovery": [20] * 8, "more": 1}, "directional signal"),
    ({"recovery": [20] * 8, "blocked": 5}, "directional signal"),
    ({"recovery": [20] * 8, "mechanical": [-9] * 4 + [0] * 4}, "directional signal"),
    ({"recovery": [20] * 8, "mechanical": [-9] * 5 + [50] * 3}, "no support"),
    ({"recovery": [-20] * 8}, "no support"),
    ({"recovery": [0.9] * 8}, "no support"),
    ({"recovery": []}, "calibration only"),
]


@pytest.mark.parametrize(
    ("test", "arguments", "expected"),
    [
        *((test, *case) for test in ("sign", "permutation") for case in BOTH),
        ("sign", {"recovery": [20] * 7}, "directional signal"),
        ("sign", {"visual": [20] * 8}, "directional signal"),
        ("sign", {"recovery": [20] * 8, "trajectory": [-9] * 8}, "directional signal"),
        ("permutation", {"recovery": [20] * 6}, "repeatable support"),
        ("permutation", {"visual": [20] * 8}, "no support"),
        ("permutation", {"recovery": [20] * 8, "composite": [-9] * 8}, "directional signal"),
        ("permutation", {"cost": [-0.5] * 6, "primary": "cost"}, "repeatable support"),
        ("permutation", {"cost": [0.5] * 6, "primary": "cost"}, "no support"),
    ],
)
def test_ladder(test, arguments, expected):
    rung, text = claim(test, **arguments)
    assert (rung, "with notes" in text, list(banned_claims(text))) == (expected, True, [])


@pytest.mark.parametrize("test", ["sign", "permutation"])
def test_a_loss_on_the_primary_track_leads_the_sentence(test):
    rung, text = claim(test, recovery=[-20] * 12, trajectory=[2] + [0] * 11)
    assert (rung, "ahead" in text) == ("no support", False)
    assert 'did significantly worse than "plain" on the predeclared handoff and evidence track' in text.split(";")[0]


@pytest.mark.parametrize("test", ["sign", "permutation"])
def test_beating_a_baseline_that_crashes_is_no_support_and_says_so(test):
    crashing = SOUND.model_copy(update={"failed_phases": 7, "crashed_phases": 7})
    rung, text = claim(test, recovery=[20] * 8, baseline=crashing)
    assert (rung, '"plain" crashed in 56 of 56 phases' in text) == ("directional signal", True)


@pytest.mark.parametrize("test", ["sign", "permutation"])
@pytest.mark.parametrize("values", [[37.14] * 3, [0, 66.7]])
def test_too_few_pairs_give_no_interval(test, values):
    assert "interval" not in claim(test, recovery=values)[1]
