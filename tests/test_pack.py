"""`m2000 pack` loses nothing, and a packed run is read like its folder."""

import shutil
from pathlib import Path

import pytest
from campaigns import Experiment
from entrants import Trial, contents
from support import FLAGS, edit, read
from tiny import COPYING, TINY

from m2000.conductor.stored import packing
from m2000.conductor.stored.folder import RunFolder
from m2000.system.archives import pack_files
from m2000.system.digests import files_in

pytestmark = pytest.mark.xdist_group("pack")

CACHED = f"""{COPYING}
mkdir -p "$M2000_ARTIFACTS/game/__pycache__" && echo compiled > "$M2000_ARTIFACTS/game/__pycache__/rules.pyc"
"""


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    return Experiment(tmp_path_factory.mktemp("campaign"), b=CACHED, pairs=1, scenario=TINY).run()


@pytest.fixture
def run(campaign, tmp_path):
    return shutil.copytree(campaign.lane(1, "B"), tmp_path / "runs/run")


def test_a_packed_run_is_read_like_its_folder(cli, campaign, tmp_path):
    copy = campaign.moved_to(shutil.copytree(campaign.folder, tmp_path / "copy"))
    score = cli("score", run := copy.lane(1, "B"), "--json-out", "-").out
    assert (cli("pack", run).code, run.exists()) == (0, False)
    packed = f"{run}.tar.xz"
    assert cli("score", packed, "--json-out", "-").out == score
    assert copy.report() == campaign.report()
    assert cli("results", "add", packed, "--root", copy.folder, *FLAGS).code == 0
    assert cli("results", "render", "--root", copy.folder, "--site", tmp_path / "site").code == 0
    [download] = tmp_path.glob("site/runs/*/run.tar.gz")
    assert cli("verify", download, *FLAGS).code == 0
    Path(packed).write_bytes(Path(packed).read_bytes()[:500])
    assert "cannot be unpacked" in cli("score", packed).err


@pytest.mark.parametrize("flags", [[], ["--evidence-only"]])
def test_a_run_packed_without_its_pictures_still_replays(cli, campaign, tmp_path, flags):
    copy = campaign.moved_to(shutil.copytree(campaign.folder, tmp_path / "copy"))
    RunFolder(run := copy.lane(1, "B")).add_views({"capture/play.gif": b"GIF89a"})
    assert cli("pack", run, *flags).code == 0
    assert [(RunFolder.at(run).path / name).exists() for name in ("capture", "report.html")] == [not flags] * 2
    assert cli("verify", f"{run}.tar.xz", *FLAGS).code == 0
    assert copy.report() == campaign.report()


@pytest.mark.parametrize("extra", ["link-to-file", "link-to-folder", "broken-link", ".git", "capture/.git"])
def test_a_run_that_cannot_be_packed_whole_is_left_as_it_was(cli, run, extra):
    RunFolder(run).add_views({"capture/play.gif": b"GIF89a"})
    if target := {"link-to-file": "report.html", "link-to-folder": "capture", "broken-link": "gone"}.get(extra):
        (run / extra).symlink_to(target)
    else:
        (run / extra).mkdir()
    before = sorted(run.rglob("*"))
    assert f"{extra}: is a link or a repository" in cli("pack", run, "--evidence-only").err
    assert sorted(run.rglob("*")) == before
    assert not Path(f"{run}.tar.xz").exists()


def test_every_file_is_packed(cli, run):
    (run / "__pycache__").mkdir()
    (run / "__pycache__/of-the-operator").write_text("x")
    before = contents(run)
    assert cli("pack", run).code == 0
    assert contents(RunFolder.at(run).path) == before
    assert [path.name for path in run.parent.iterdir()] == ["run.tar.xz"]


@pytest.mark.parametrize("flags", [[], ["--evidence-only"]])
def test_nothing_is_deleted_if_the_archive_lacks_a_file(cli, run, monkeypatch, flags):
    monkeypatch.setattr(packing, "pack_files", lambda files, target: pack_files(files_in(run), target))
    before = contents(run.parent)
    assert "rules.pyc, so it was kept" in cli("pack", run, *flags).err
    assert contents(run.parent) == before


def test_a_run_that_lacks_evidence_is_kept(cli, run):
    (run / "phases/02-feedback/verdicts.json").unlink()
    assert "does not match its record" in cli("pack", run).err
    assert [path.name for path in run.parent.iterdir()] == ["run"]


@pytest.mark.parametrize("step", ["writing", "written", "deleting", "deleting in place", "done"])
def test_a_pack_that_was_killed_resumes(cli, run, tmp_path, step):
    before, workbench = contents(run), run.with_name(".run.packing")
    copy = shutil.copytree(run, tmp_path / "copy")
    if step == "writing":
        workbench.mkdir()
        (workbench / "run.tar.xz").write_text("half")
    else:
        cli("pack", run)
    if step in ("written", "deleting in place"):
        copy.rename(run)
    if step == "deleting in place":
        (run / "record.json").unlink()
    if step == "deleting":
        shutil.copytree(copy, workbench / "packed")
    assert (done := cli("pack", run)).code == 0, done.err
    assert [path.name for path in run.parent.iterdir()] == ["run.tar.xz"]
    assert contents(RunFolder.at(run).path) == before


def test_another_runs_archive_is_not_taken_for_this_ones(cli, run, campaign):
    cli("pack", run)
    shutil.copytree(campaign.lane(1, "A"), run)
    before = contents(run.parent)
    assert "Move one of the two away" in cli("pack", run).err
    assert contents(run.parent) == before


def test_a_run_that_the_second_release_packed_without_its_caches_scores(cli, run):
    edit(run / "record.json", {"scorer": "m2000 0.2.0"})
    pack_files(files_in(run), archive := run.with_name("old.tar.xz"))
    assert f"Composite {read(run / 'result.json')['compositeScore']:.2f} of 100, ranked" in cli("score", archive).out


def test_the_same_command_shows_a_packed_run_and_plays_nothing(cli, tmp_path):
    trial = Trial(tmp_path, COPYING).finish(cli)
    first = trial.done.out
    cli("pack", trial.out)
    assert (trial.finish(cli).done.out, "phase 1" in trial.done.err) == (first, False)
    assert "another --label" in cli(*trial.arguments, "--label", "other").err
    assert "is conducted by a command" in cli("submit", trial.out).err
    assert not trial.out.exists()
