"""The manual and `power` say what the project's own campaigns found."""

import csv
from collections import Counter

import pytest
from study import STUDY, all_marks, drawn_situations, stored_report
from support import FLAGS, ROOT

from m2000.campaigns.analysis.report import campaign_report
from m2000.campaigns.formats.report import CampaignReport
from m2000.campaigns.stored.store import Store
from m2000.documents.loader import load
from m2000.statistics.power import SPREAD

SEASONS = ROOT / "results" / "agents-md"


def words_of(page):
    return " ".join(page.read_text(encoding="utf-8").split())


@pytest.mark.long
@pytest.mark.parametrize(("folder", "pairs"), [(SEASONS, 6), (STUDY, 7)], ids=["seasons", "sprints"])
def test_the_stored_report_follows_from_the_runs(folder, pairs):
    report = campaign_report(folder / "campaign.json", Store(folder))
    assert [pair.status for pair in report.pairs] == ["valid"] * pairs
    assert report.to_json() == load(folder / "report.json", CampaignReport).to_json()
    assert all(result.sentence in words_of(folder / "README.md") for result in report.candidates)


def test_the_readme_gives_the_measured_differences_and_times():
    report, readme = stored_report(), words_of(ROOT / "README.md")
    placebo, *others = (result.primary for result in report.candidates)
    assert [track.significant for track in (placebo, *others)] == [False, True, True]
    for track in others:
        assert "{:.1f} points (95% interval {:+.1f} to {:+.1f})".format(track.mean, *track.interval) in readme
    minutes = [lane.scores["time"] / 60 for pair in report.pairs for lane in pair.lanes.values()]
    assert f"{min(minutes):.0f} to {max(minutes):.0f} minutes" in readme


def test_a_chat_that_only_asks_a_question_is_not_idle():
    """Each bare run has one, and rightly changed nothing in it."""
    assert [pair.lanes["A"].idle_phases for pair in stored_report().pairs] == [0] * 7


@pytest.mark.long
def test_the_default_spread_is_the_measured_one(cli):
    assert f"a spread of {SPREAD} points" in cli("campaign", "power", STUDY, "--difference", 15).out
    assert f"default of {SPREAD} points" in words_of(ROOT / "docs/campaigns.md")


@pytest.mark.long
def test_the_second_opinions_are_on_the_drawn_situations_and_agree_as_the_page_says():
    marks, page = all_marks(), words_of(STUDY / "README.md")
    rows = list(csv.DictReader((STUDY / "second-opinions.csv").read_text(encoding="utf-8").splitlines()))
    assert [row["situation"] for row in rows] == sorted(drawn_situations(marks))
    assert all(row["score"] == marks[row["situation"]].outcome for row in rows)
    agreed = Counter(row["score"] for row in rows if row["score"] == row["model_label"])
    assert "{} of 40 cases: {right} right, {undone} undone and {wrong} wrong".format(agreed.total(), **agreed) in page
    assert f"of the {len(marks):,} situations" in page


@pytest.mark.long
def test_a_published_season_replays_with_its_stored_score(cli):
    assert "Composite 80.48" in cli("score", SEASONS / "runs/pair-1/A").out
    assert "The replay agrees (8 commits" in cli("verify", SEASONS / "runs/pair-1/A", *FLAGS).out
