"""The paired tests, their error rates and their power."""

import itertools
import random
import re
from statistics import fmean
from types import SimpleNamespace

import pytest
from scipy import stats

from m2000.campaigns.analysis.tracks import Look, compare, take_looks
from m2000.campaigns.formats.campaign import DecisionRules
from m2000.reports.pages.charts import Scale
from m2000.reports.pages.render import _environment
from m2000.statistics.corrections import holm, look_alphas, sign_test
from m2000.statistics.permutations import Permutations
from m2000.statistics.power import Design

SLEEP = [12, 24, 13, 13, 0, 10, 18, 8, 46, 14]  # Student (1908): ten patients' differences, in tenths of an hour

SCORES = {
    "normal": lambda chance: chance.gauss(60, 15),
    "skewed": lambda chance: min(chance.lognormvariate(2, 1), 100),
    "tied": lambda chance: chance.choice([0, 0, 50, 100, 100]),
    "crashing": lambda chance: 0 if chance.random() < 0.2 else round(chance.gauss(90, 2)),
}


def by_signs(values):
    rules = DecisionRules(predeclared=True, primary_track="mechanical")
    return compare("mechanical", dict(zip(map(str, itertools.count()), values, strict=False)), rules, ANY_LOOK, 4)


ANY_LOOK = Look(0, 0.05, None, False, True)


def looks_of(rows, looks):
    """`rows` holds each pair's scores, the baseline's first."""
    sides = "BCDEFGH"[: len(rows[0]) - 1]
    pairs = [
        SimpleNamespace(
            pair_id=str(number),
            by_candidate=dict.fromkeys(sides, "valid"),
            difference=lambda track, side, row=row: row[1 + sides.index(side)] - row[0],
        )
        for number, row in enumerate(rows)
    ]
    rules = DecisionRules(predeclared=True, primary_track="composite", test="permutation", looks=looks[:-1])
    return list(take_looks(rules, sides, pairs).values())


def test_campaigns_of_the_first_release_keep_the_sign_test():
    track = by_signs(SLEEP)
    assert (track.wins, track.ties, track.losses, track.mean) == (9, 1, 0, 15.8)
    assert track.interval == pytest.approx([7.001, 24.599], abs=0.001)
    assert (track.p, track.adjusted_p) == pytest.approx((2 / 2**9, 8 / 2**9))
    assert track.significant


@pytest.mark.parametrize(
    ("name", "outcomes"), [("composite", "tie tie tie win loss"), ("cost", "loss win tie loss win")]
)
def test_the_chart_marks_each_pair_as_it_is_counted(name, outcomes):
    rules = DecisionRules(predeclared=True, primary_track=name, test="permutation", tie_margin=1)
    track = compare(name, dict(zip("abcde", [0.4, -1, 0, 1.1, -5], strict=True)), rules, ANY_LOOK, 1)
    chart = _environment().get_template("charts.html.j2").module.differences(track, Scale(10, track.kind.sign), "B", 9)
    marks = re.findall('<g class="(.*?)"', chart)
    assert marks == outcomes.split()
    assert [track.wins, track.ties, track.losses] == [marks.count(mark) for mark in ("win", "tie", "loss")]


def test_sign_test():
    assert (sign_test(3, 0), sign_test(0, 0)) == (0.25, 1)
    assert sign_test(8, 2) == pytest.approx(2 * (1 + 10 + 45) / 1024)
    for wins, losses in ((w, n - w) for n in range(1, 30, 4) for w in range(n + 1)):
        assert sign_test(wins, losses) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


@pytest.mark.parametrize("values", [SLEEP, [3, -1, 4, -1, 5, 9], [5, 5, 5, 5, 5, -5, 0], [-2.5, -7, 1]])
def test_the_permutation_test_is_scipys_and_its_interval_is_what_it_does_not_reject(values):
    theirs = stats.permutation_test([values], fmean, permutation_type="samples", vectorized=False).pvalue
    assert Permutations(values).p == pytest.approx(theirs)
    if len(values) < 6:
        assert Permutations(values).interval(0.05) is None
        return
    for end, outwards in zip(Permutations(values).interval(0.05), (-0.001, 0.001), strict=True):
        inside, outside = (Permutations([v - end - step for v in values]).p for step in (-outwards, outwards))
        assert outside <= 0.05 < inside


def test_holms_rule_and_the_shares_of_looks():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert look_alphas([6, 9, 12], 1, 0.05) == pytest.approx([2 / 64, 0.009375, 0.009375])
    assert look_alphas([3, 12], 1, 0.05) == [0, 0.05]


@pytest.mark.parametrize("kind", SCORES)
@pytest.mark.parametrize(
    ("lanes", "looks", "trials"),
    [
        (2, [6], 1500),
        (2, [6, 9, 12], 1500),
        (3, [8], 1500),
        pytest.param(8, [9, 12], 1500, marks=pytest.mark.long),
        pytest.param(2, [12, 24], 600, marks=pytest.mark.long),
    ],
)
def test_false_positives_stay_under_alpha(kind, lanes, looks, trials):
    """Any significant result of any lane, in either direction, counts."""
    chance = random.Random(f"{kind} {lanes} {looks}")
    campaigns = ([[SCORES[kind](chance) for _ in range(lanes)] for _ in range(looks[-1])] for _ in range(trials))
    false = sum(any(look.significant for look in looks_of(rows, looks)) for rows in campaigns)
    print(f"false positives: {false / trials:.3f}")
    assert stats.binomtest(false, trials, 0.05, alternative="greater").pvalue > 0.05


@pytest.mark.parametrize("looks", [[6], [6, 9, 12]])
def test_15_points_with_a_spread_of_8_are_found_by_6_pairs_and_power_says_how_often(looks):
    chance = random.Random(1)
    found = [looks_of([[0, chance.gauss(15, 8)] for _ in range(looks[-1])], looks)[0] for _ in range(2000)]
    power, pairs = Design(15, 8).outcome(looks)
    assert fmean(look.significant and look.pairs == 6 for look in found) >= 0.8
    assert fmean(look.significant for look in found) == pytest.approx(power, abs=0.025)
    assert fmean(look.pairs for look in found) == pytest.approx(pairs, abs=0.15)


def test_power_answers_in_pairs_hours_and_dollars(cli):
    out = cli("campaign", "power", "--difference", 15, "--spread", 8, "--hours-per-run", 1.5, "--cost-per-run", 10).out
    assert "needs 6 pairs (12 runs, 18.0 hours, $120.00)" in out
