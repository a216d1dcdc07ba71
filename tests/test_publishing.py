"""A published result survives git, and a copy that did not is named as one."""

import subprocess

import pytest
from campaigns import Experiment
from entrants import Trial, contents
from support import ROOT
from tiny import COPYING, TINY


def published(folder, clone):
    """Through a repository that ignores logs, into a clone that converts line ends."""
    (folder / ".gitignore").write_text("*.log\n*.bundle\n")
    steps = "git init -q && git add -A && git -c user.name=a -c user.email=a@a.invalid commit -qm all"
    subprocess.run(f"{steps} && git clone -q -c core.autocrlf=true . {clone}", shell=True, cwd=folder, check=True)
    return clone


def test_a_run_protects_itself(cli, tmp_path):
    run = Trial(tmp_path / "own", COPYING).finish(cli).out
    assert contents(published(tmp_path / "own", tmp_path / "clone") / "run") == contents(run)


@pytest.mark.parametrize(
    ("lacking", "cause"), [(".gitattributes", "core.autocrlf"), (".gitignore", "as after an ignore rule")]
)
def test_a_damaged_copy_is_named_and_not_scored(cli, tmp_path, lacking, cause):
    (Trial(tmp_path / "own", COPYING).finish(cli).out / lacking).unlink()
    run = published(tmp_path / "own", tmp_path / "clone") / "run"
    assert (done := cli("score", run)).code == 2 and "damaged copy" in done.err and cause in done.err
    assert (done := cli("verify", run, "--no-sandbox")).code == 1 and cause in done.out


def test_a_campaign_gives_the_same_report_or_keeps_the_old_one(cli, tmp_path):
    own = Experiment(tmp_path / "own", "true\n", COPYING + "\n", pairs=1, scenario=TINY).run()
    assert own.moved_to(published(own.folder, tmp_path / "clone")).report() == own.report()
    for file in own.out.rglob(".gitattributes"):
        file.unlink()
    damaged = own.moved_to(published(own.folder, tmp_path / "damaged"))
    before = contents(damaged.out)
    assert (done := cli("campaign", "report", damaged.file)).code == 2 and "damaged copy" in done.err
    assert contents(damaged.out) == before


def test_this_repository_protects_its_own_runs():
    asked = ["git", "check-attr", "text", "results/runs/oracle.tar.xz", "tests/recordings/codex/401.json"]
    assert subprocess.check_output(asked, cwd=ROOT, text=True).count(": unset") == 2
