"""`m2000 verify` on a campaign: every run, and the report that was made of them."""

import json
import shutil

import pytest
from campaigns import Experiment
from support import FLAGS, edit, read
from tiny import COPYING, TINY

pytestmark = pytest.mark.xdist_group("campaign verify")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return Experiment(tmp_path_factory.mktemp("campaign"), b=COPYING, pairs=1, scenario=TINY).run()


@pytest.fixture
def copy(finished, tmp_path):
    return finished.moved_to(shutil.copytree(finished.folder, tmp_path / "copy"))


def agreement(done):
    return done.code, {name: report["agrees"] for name, report in json.loads(done.out).items()}


@pytest.mark.parametrize("name", ["out", "file"])
def test_it_replays_every_run_and_gives_the_sentence(cli, copy, name):
    done = cli("verify", getattr(copy, name), *FLAGS)
    assert (done.code, done.out.count("The replay agrees"), "report.json follow from" in done.out) == (0, 2, True)
    assert done.out.endswith(read(copy.out / "report.json")["sentence"] + "\n")


def test_a_run_that_disagrees_supports_no_sentence(cli, copy):
    (copy.lane(1, "B") / "report.html").write_text("edited")
    assert agreement(cli("verify", copy.out, *FLAGS, "--json-out", "-")) == (1, {"pair-1/A": True, "pair-1/B": False})
    assert "this sentence" not in cli("verify", copy.out, *FLAGS).out


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ("rung", "repeatable support", 'rung: recorded "repeatable support", found "directional signal"'),
        ("candidates.0.tracks.0.mean", 99.9, "candidates[0].tracks[0].mean: recorded 99.9, found 100"),
        ("pairs", [], "pairs: recorded 0 entries, found 1"),
    ],
)
def test_an_edited_figure_disagrees(cli, copy, field, value, words):
    edit(copy.out / "report.json", {field: value})
    done = cli("verify", copy.out, *FLAGS)
    assert (done.code, words in done.out) == (1, True), done.out


@pytest.mark.parametrize("text", ["{}", "[]", "not JSON"])
def test_a_report_without_figures_disagrees(cli, copy, text):
    (copy.out / "report.json").write_text(text)
    expected = {"pair-1/A": True, "pair-1/B": True, "report.json": False}
    assert agreement(cli("verify", copy.out, *FLAGS, "--json-out", "-")) == (1, expected)


def test_a_stored_sentence_is_never_repeated(cli, copy):
    edit(copy.out / "report.json", {"sentence": "B is a genius.", "candidates.0.sentence": "B is a genius."})
    done = cli("verify", copy.out, *FLAGS)
    assert (done.code, "genius" in done.out, "was ahead of" in done.out) == (0, False, True)


def test_a_frozen_file_that_changed_is_named_with_the_remedy(cli, copy):
    (copy.folder / "B/go.sh").write_text("true")
    done = cli("verify", copy.out, *FLAGS)
    assert (done.code, "the files folder of lane B changed after the freeze" in done.out) == (1, True)
    assert "Undo the change" in cli("campaign", "report", copy.file).err


def test_it_says_when_no_report_was_checked(cli, copy):
    (copy.out / "report.json").unlink()
    done = cli("verify", copy.out, *FLAGS)
    assert (done.code, "there is no report.json" in done.out, "was ahead of" in done.out) == (0, True, True)
    for suffix in (".json", ".lock.json"):
        copy.out.with_suffix(suffix).unlink()
    done = cli("verify", copy.out, *FLAGS)
    assert (done.code, "file and lock are not with the runs" in done.out) == (0, True)
    assert "trial.out: holds runs, but their campaign is missing" in cli("campaign", "report", copy.out).err


def test_it_overwrites_no_file_of_the_campaign(cli, copy):
    for file in (copy.file, copy.file.with_suffix(".lock.json"), copy.out / "report.json"):
        before = file.read_bytes()
        for subject in (copy.file, copy.out):
            assert (cli("verify", subject, *FLAGS, "--json-out", file).code, file.read_bytes()) == (2, before)


def test_a_campaign_without_runs_says_where_they_were_sought(cli, copy):
    shutil.rmtree(copy.out)
    done = cli("verify", copy.file, *FLAGS)
    assert (done.code, f"has no finished runs in {copy.out}" in done.err) == (2, True)
