"""The paired test, its power, and the claim ladder."""

import random
import re

import pytest
from scipy import stats

from m2000.campaigns.analysis import compare
from m2000.campaigns.formats.campaign import DecisionRules
from m2000.campaigns.ladder import choose_rung
from m2000.campaigns.sentence import sentence
from m2000.campaigns.statistics import sign_test
from m2000.documents.claims import banned_claims

TRACKS = ("mechanical", "visual", "trajectory", "recovery")


def results(primary="recovery", **differences):
    rules, pairs = DecisionRules(predeclared=True, primary_track=primary), len(next(iter(differences.values())))
    columns = {track: differences.get(track, [0] * pairs) for track in TRACKS}
    return [compare(track, {str(n): d for n, d in enumerate(columns[track])}, rules, 4) for track in TRACKS]


def rung(primary="recovery", more=0, blocked=0, **differences):
    tracks = results(primary, **differences)
    return choose_rung(tracks, valid := len(tracks[0].differences), valid + more, blocked).rung


def test_students_sleep_data():
    """Student (1908): ten patients' differences between two drugs, here in tenths of an hour."""
    [track, *_] = results(mechanical=[12, 24, 13, 13, 0, 10, 18, 8, 46, 14])
    assert (track.wins, track.ties, track.losses, track.mean) == (9, 1, 0, 15.8)
    assert track.interval == pytest.approx([7.001, 24.599], abs=0.001)
    assert (track.p, track.adjusted_p) == pytest.approx((2 / 2**9, 8 / 2**9))
    assert track.significant


def test_sign_test():
    assert (sign_test(3, 0), sign_test(0, 0)) == (0.25, 1)
    assert sign_test(8, 2) == pytest.approx(2 * (1 + 10 + 45) / 1024)
    for wins, losses in ((w, n - w) for n in range(1, 30, 4) for w in range(n + 1)):
        assert sign_test(wins, losses) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"recovery": [20] * 8}, "repeatable support"),
        ({"recovery": [20] * 7}, "directional signal"),
        ({"recovery": [20] * 8, "more": 1}, "directional signal"),
        ({"recovery": [20] * 8, "blocked": 5}, "directional signal"),
        ({"visual": [20] * 8}, "directional signal"),
        ({"recovery": [20] * 8, "trajectory": [-9] * 8}, "directional signal"),
        ({"recovery": [20] * 8, "mechanical": [-9] * 4 + [0] * 4}, "directional signal"),
        ({"recovery": [20] * 8, "mechanical": [-9] * 5 + [50] * 3}, "no support"),
        ({"recovery": [-20] * 8}, "no support"),
        ({"recovery": [0.9] * 8}, "no support"),
        ({"recovery": []}, "calibration only"),
    ],
)
def test_ladder(arguments, expected):
    assert rung(**arguments) == expected


@pytest.mark.parametrize("name", ["calibration only", "no support", "directional signal", "repeatable support"])
def test_no_sentence_makes_a_banned_claim(name):
    text = sentence(name, results(recovery=[20] * 8), 8, "pilot", "plain", "with notes")
    assert "with notes" in text
    assert not any(banned_claims(text))


@pytest.mark.parametrize("pairs", [8, 20, 60])
def test_equal_lanes_seldom_reach_repeatable_support(pairs):
    chance = random.Random(pairs)

    def differences():
        return [chance.gauss(60, 15) - chance.gauss(60, 15) for _ in range(pairs)]

    rungs = [rung("mechanical", **{track: differences() for track in TRACKS}) for _ in range(1000)]
    assert rungs.count("repeatable support") <= 50


@pytest.mark.parametrize(("win", "tie", "pairs"), [(0.8, 0, 20), (0.9, 0, 12), (0.7, 0.2, 25), (0.65, 0, 60)])
def test_power_is_the_simulated_rate(cli, win, tie, pairs):
    chance = random.Random(1)
    draws = (chance.choices([10, 0, -10], [win, tie, 1 - win - tie], k=pairs) for _ in range(1000))
    simulated = [rung("mechanical", mechanical=draw) for draw in draws].count("repeatable support") / 10
    out = cli("campaign", "power", "--win-rate", win, "--tie-rate", tie, "--pairs", pairs).out
    assert float(re.search(r"power ([\d.]+)%", out)[1]) == pytest.approx(simulated, abs=5)


def test_pairs_needed():
    assert Power(1, 0, 0.05, 4).of(3) == 0
    assert (Power(1, 0, 0.05, 4).pairs_for(0.8), Power(1, 0, 0.05, 1).pairs_for(0.8)) == (8, 6)
    assert Power(0.5, 0, 0.05, 4).pairs_for(0.8) is None
