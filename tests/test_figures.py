"""No figure misleads: costs with gaps, restarts, a baseline that did nothing, and what the charts show."""

import json
import re
from dataclasses import replace

import pytest
from campaigns import Experiment
from entrants import Trial
from scipy import stats
from support import ROOT, edit, read
from tiny import COPYING, TINY
from tiny_task import TinyAuthor

from m2000.campaigns.analysis.report import campaign_report
from m2000.campaigns.stored.store import Store
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.stored.spending import spent_by_unit
from m2000.documents.scores.scorecard import finding
from m2000.documents.scores.usage import read_usage
from m2000.games.variant import Variant
from m2000.reports.pages.campaign import campaign_page
from m2000.reports.pages.site import _scatter
from m2000.results.board import build_board
from m2000.results.folder import ResultsFolder

PHASE = "phase=$(sed -n '1s/.*phase \\([0-9]*\\) of.*/\\1/p' .m2000/prompt.md)"


def reporting(usage):
    return f"echo '{json.dumps(usage)}' > \"$M2000_ARTIFACTS/usage.json\""


def costing(dollars):
    return reporting({"inputTokens": 100, "outputTokens": 10, "costUsd": dollars})


def track(report, name):
    return next(each for each in report.tracks if each.track == name)


def page_of(report):
    return campaign_page(report, lambda pair, side: "run.html")


def on_cost(folder, a, b, pairs):
    return Experiment(folder, a, b, pairs, {"decisionRules.primaryTrack": "cost"}, TINY)


def test_a_run_with_a_gap_in_its_cost_leaves_the_track_without_a_result(tmp_path):
    number = TinyAuthor(None, None, Variant("1")).packet([]).judge_input  # only pair 1 begins with it
    b = f"""{PHASE}; {COPYING}
    [ $phase = 1 ] && [ $(cat number) = {number} ] && touch dear
    if [ ! -e dear ]; then {costing(0.2)}; elif [ $phase != 3 ]; then {costing(9)}; fi"""
    report = on_cost(tmp_path / "campaign", f"{COPYING}; {costing(0.31)}", b, 2).run().report()
    cost = track(report, "cost")
    assert (cost.mean, cost.note, report.rung) == (None, "not reported for every phase of pair-1 lane B", "no support")
    assert f"cost track has no result ({cost.note})" in report.sentence
    assert "B: candidate (unknown for 1 of 2 runs)" in page_of(report)


def test_restarted_tries_are_part_of_what_a_lane_spent(tmp_path, monkeypatch):
    b = f'{PHASE}; {COPYING}; {costing(0.1)}; if [ $phase = 2 ] && [ "$DOWN" = yes ]; then {costing(10)}; exit 75; fi'
    trial = on_cost(tmp_path, f"{COPYING}; {costing(0.5)}", b, 1)
    edit(trial.file, {"controls.passEnv": ["DOWN"]})
    monkeypatch.setenv("DOWN", "yes")
    with pytest.raises(AssertionError, match="paused"):
        trial.run("--retries", 0)
    monkeypatch.setenv("DOWN", "no")
    report = trial.run().report()
    assert (track(report, "cost").mean, track(report, "tokens").mean) == (8.8, 110)
    assert report.pairs[0].lanes["B"].scores["time"] == read(trial.lane(1, "B") / "result.json")["usage"]["seconds"]


@pytest.mark.parametrize(
    ("usage", "cost", "tokens", "problems"),
    [
        ({"inputTokens": -1, "outputTokens": 5, "costUsd": 16}, 16, None, 1),
        ({"input_tokens": 1, "OUTPUT_TOKENS": 5, "cost_usd": 16}, 16, 6, 0),
        ({"inputTokens": "1", "outputTokens": 5.0, "costUsd": "16.5"}, 16.5, 6, 0),
        ({"inputTokens": 1, "cachedTokens": "some", "model": 5, "costUsd": 16}, 16, 1, 2),
        ({"inputTokens": float("nan"), "costUsd": 16}, 16, None, 2),
        ({"inputTokens": 1, "costUsd": "a lot"}, None, 1, 1),
    ],
)
def test_each_field_of_a_usage_report_stands_alone(usage, cost, tokens, problems):
    found, faults = read_usage(json.dumps(usage).encode(), "usage.json")
    assert (found.cost_usd, found.tokens, bool(faults)) == (cost, tokens, bool(problems))


@pytest.mark.parametrize("usage", [{"inputTokens": -1, "costUsd": 16}, {"cost_usd": 16}])
def test_no_slip_hides_a_cost_from_the_limit_or_from_a_stored_campaign(cli, tmp_path, usage):
    done = cli(*(trial := Trial(tmp_path, reporting(usage))).arguments, "--max-cost", 1)
    assert (done.code, len(trial.record["phases"]), "$16.00, which reaches" in done.err) == (1, 1, True)
    unread = {f"phases.{index}.turn.usage": None for index in range(3)}
    edit(trial.finish(cli).out / "record.json", {"scorer": "m2000 0.2.0", **unread})
    assert spent_by_unit(folder := RunFolder(trial.out), folder.record())["dollars"] == 48


def test_a_limit_that_cannot_be_kept_stops_the_run(cli, tmp_path):
    trial = Trial(tmp_path, "echo '{\"costUsd\": 16,' > $M2000_ARTIFACTS/usage.json")
    for phases in (1, 2):
        done = cli(*trial.arguments, "--max-cost", 1)
        assert (done.code, len(trial.record["phases"]), "cannot be kept" in done.err) == (1, phases, True)


def test_a_limit_that_cannot_be_kept_stops_a_campaign(tmp_path):
    with pytest.raises(AssertionError, match="Stopped: the entrant has reported no cost"):
        Experiment(tmp_path, scenario=TINY).run("--max-cost", 1)
    assert not list(tmp_path.glob("trial.out/runs/*/*"))


def test_a_phase_that_reports_nothing_counts_against_the_limit(cli, tmp_path):
    done = cli(*Trial(tmp_path, f"[ $phase = 2 ] || {costing(0.6)}").arguments, "--max-cost", 1)
    assert (done.code, "$0.60, and perhaps $0.60 in phases that reported nothing" in done.err) == (1, True)


@pytest.fixture(scope="module")
def dead_baseline(tmp_path_factory):
    folder, changes = tmp_path_factory.mktemp("dead"), {"decisionRules.primaryTrack": "composite"}
    return Experiment(folder, "echo 'Error: 429' >&2", COPYING, 6, changes, TINY).run()


@pytest.mark.long
@pytest.mark.xdist_group("dead baseline")
def test_beating_a_baseline_that_did_nothing_is_no_support(dead_baseline):
    report = dead_baseline.report()
    assert (report.rung, track(report, "composite").significant) == ("directional signal", True)
    assert '"baseline" left no answer and no change in 18 of 18 phases' in report.sentence
    assert 'class="tag good">▲' not in page_of(report)


@pytest.mark.long
@pytest.mark.xdist_group("dead baseline")
def test_calibration_is_never_significant(dead_baseline, cli):
    (added := dead_baseline.folder / "B/added").write_text("after the freeze")
    report, said = dead_baseline.report(), cli("campaign", "report", dead_baseline.file).out
    added.unlink()
    assert (report.rung, track(report, "composite").significant) == ("calibration only", False)
    assert "primary, calibration only" in said
    assert not re.search('significantly better<|class="tag good">▲', page_of(report))


def test_a_baseline_whose_provider_fails_after_the_first_phase_is_idle(tmp_path):
    a = "[ -e begun ] || { touch begun; echo '{}' > .m2000/answer.json; }"
    assert [lane.idle_phases for lane in Experiment(tmp_path, a, pairs=1).run().report().pairs[0].lanes.values()] == [
        2,
        0,
    ]


def test_times_by_hand_are_not_called_work(cli):
    folder = ROOT / "results/agents-md"
    page = page_of(campaign_report(folder / "campaign.json", Store(folder)))
    assert ("from handing out to handing in" in page, "entrant worked" in page) == (True, False)
    assert "h from handing out to handing in" in cli("score", folder / "runs/pair-1/A").out


def test_a_blocked_run_takes_no_valid_runs_place_in_the_cost_chart(cli, tmp_path):
    run = Trial(tmp_path, f"{COPYING}; {costing(1)}").finish(cli).out
    cli("results", "add", run, "--root", tmp_path, "--no-verify")
    [valid] = ResultsFolder(tmp_path).board().standings
    card = replace(valid.card, composite=5, findings=(finding("answer-unusable", "none", blocks=True),))
    blocked = replace(valid, card=card, spent={"dollars": 9})
    [entries] = build_board([valid, blocked], {}).groups.values()
    series = [(label, [point[1:] for point in points]) for label, points in _scatter(entries).series]
    assert series == [("trial", [(100, "$3.00")]), ("trial (blocked)", [(5, "$9.00")])]


@pytest.mark.parametrize("pairs", [1000, 5000])
def test_power_is_that_of_the_pairs_that_were_asked_for(cli, pairs):
    said = cli("campaign", "power", "--difference", 0.1, "--spread", 3, "--pairs", pairs).out
    power, runs = re.search(r"power ([\d.]+)% \((\d+) runs", said).groups()
    assert float(power) == pytest.approx(100 * stats.norm.cdf(0.1 / 3 * pairs**0.5 - 1.96), abs=2.5)
    assert int(runs) == 2 * pairs
