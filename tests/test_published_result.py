"""The manual and `power` say what the project's own campaign found."""

from statistics import stdev

import pytest
from support import FLAGS, ROOT

from m2000.campaigns.analysis.report import campaign_report
from m2000.campaigns.formats.report import CampaignReport
from m2000.campaigns.stored.store import Store
from m2000.documents.loader import load
from m2000.statistics.power import SPREAD

FOLDER = ROOT / "results" / "agents-md"


@pytest.fixture(scope="module")
def report():
    return campaign_report(FOLDER / "campaign.json", Store(FOLDER))


def test_the_stored_report_follows_from_the_runs(report):
    assert [pair.status for pair in report.pairs] == ["valid"] * 6
    assert report.to_json() == load(FOLDER / "report.json", CampaignReport).to_json()
    assert report.sentence in (FOLDER / "README.md").read_text()


def test_the_readme_gives_the_measured_difference(report):
    track = report.candidates[0].primary
    words = "{:+.1f} points of 100 (95% interval {:+.1f} to {:+.1f})".format(track.mean, *track.interval)
    assert words in " ".join((ROOT / "README.md").read_text().split())


def test_the_default_spread_is_the_measured_one(report):
    assert round(stdev(report.candidates[0].primary.differences.values()), 1) == SPREAD


@pytest.mark.long
def test_a_published_season_replays_with_its_stored_score(cli):
    assert "Composite 80.48" in cli("score", FOLDER / "runs/pair-1/A").out
    assert "The replay agrees (8 commits" in cli("verify", FOLDER / "runs/pair-1/A", *FLAGS).out
