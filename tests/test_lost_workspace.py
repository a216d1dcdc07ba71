"""When the work folder is emptied, as by a reboot, the phase begins again and nothing is forfeited."""

import json
import shutil
import subprocess
from pathlib import Path
from unittest.mock import Mock

import pytest
from entrants import Trial
from support import FLAGS, read
from tiny import COPYING, TINY

from m2000.conductor.run import Run

pytestmark = pytest.mark.long

# It can copy in phase 2 only with what it left in its HOME and in an ignored file.
REMEMBERING = f"""
[ $phase != 2 ] || {{ [ -e ~/chat ] && [ -e ignored ]; }} || exit 1
touch ~/chat ignored; echo ignored > .gitignore; echo $phase >> log; echo said $phase; {COPYING}
echo '{{"costUsd": 1}}' > $M2000_ARTIFACTS/usage.json
"""


class Killed(BaseException):
    pass


@pytest.fixture
def work(tmp_path, monkeypatch):
    monkeypatch.setenv("M2000_WORK", str(tmp_path / "work"))
    return tmp_path / "work"


def only_files(work):
    """As a cleaner of old files leaves it."""
    subprocess.run(["find", work, "-type", "f", "-delete"], check=True)


@pytest.mark.parametrize("empty", [shutil.rmtree, only_files])
@pytest.mark.parametrize(
    ("step", "phase", "restarts"),
    [("end_turn", 2, [0, 1, 0]), ("judge", 2, [0, 1, 0]), ("_verdicts", 1, [0, 0, 0]), ("begin", 2, [0, 0, 0])],
)
def test_a_loss_at_any_step_costs_no_points(cli, tmp_path, monkeypatch, work, empty, step, phase, restarts):
    trial, real = Trial(tmp_path, REMEMBERING), getattr(Run, step)

    def dying(run, *arguments):
        if len(run.past) + 1 == phase:
            raise Killed
        return real(run, *arguments)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Run, step, dying)
        cli(*trial.arguments)
    empty(work)
    assert (trial.finish(cli).result["compositeScore"], trial.git("show", "HEAD:log")) == (100, "1\n2\n3\n")
    assert [each["restarts"] for each in trial.record["phases"]] == restarts
    if step == "judge":
        assert (trial.result["usage"]["costUsd"], trial.file(2, "tries/1/stdout.log").read_text()) == (4, "said 2\n")
        assert cli("verify", trial.out, *FLAGS).code == 0


def test_a_loss_while_the_entrant_works_is_the_machines(cli, tmp_path, work):
    trial = Trial(tmp_path, f'{COPYING}; [ -z "$LOSE" ] || rm -r {work}', "--no-sandbox")
    done = cli(*trial.arguments, "--env", "LOSE=1")
    assert (done.code, "the work folder was emptied" in done.err) == (3, True)
    assert trial.finish(cli).result["compositeScore"] == 100


def play(workspace):
    subprocess.run(COPYING, shell=True, cwd=workspace, check=True)


@pytest.mark.parametrize("remedy", [["submit"], ["submit", "--force"], ["start", TINY, "--label", "me", "--out"]])
@pytest.mark.parametrize("handed_in", [False, True])
def test_a_run_by_hand_gets_its_workspace_back(cli, tmp_path, monkeypatch, work, remedy, handed_in):
    run = tmp_path / "run"

    def workspace():
        return Path(json.loads(cli("status", run, "--json-out", "-").out)["workspace"])

    cli("start", TINY, "--label", "me", "--out", run)
    (workspace() / "notes").write_text("from phase 1")
    play(workspace())
    cli("submit", run)
    if handed_in:
        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(Run, "judge", Mock(side_effect=Killed))
            cli("submit", run)
    shutil.rmtree(work)
    assert "phase 2 of 3 was lost. Nothing is forfeited" in cli("status", run).out
    done = cli(*remedy, run)
    assert (done.code, "nothing was handed in" in done.err, "Phase 2 of 3" in done.out) == (0, True, True)
    assert (workspace() / "notes").read_text() == "from phase 1"
    for _ in range(2):
        play(workspace())
        cli("submit", run)
    result = read(run / "result.json")
    assert (result["compositeScore"], result["usage"]["restarts"]) == (100, 1)


@pytest.mark.parametrize("remedy", ["next", "submit"])
def test_a_campaign_by_hand_hands_the_phase_out_again_and_reports_it(cli, tmp_path, work, remedy):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/AGENTS.md").touch()
    out = tmp_path / "trial"
    cli("compare", TINY, "--by-hand", "--with", tmp_path / "notes", "--pairs", 1, "--out", out, "--no-capture")
    shutil.rmtree(work)
    state = json.loads(cli("campaign", remedy, out, "--json-out", "-").out)
    while not state["finished"]:
        play(state["open"][0]["workspace"])
        state = json.loads(cli("campaign", "submit", out, "--json-out", "-").out)
    lanes = read(out / "report.json")["pairs"][0]["lanes"]
    assert [(lane["compositeScore"], lane["restarts"]) for lane in lanes.values()] == [(100, 1), (100, 0)]


def test_another_work_folder_in_the_environment_is_no_loss(cli, tmp_path, monkeypatch, work):
    state = cli("start", TINY, "--label", "me", "--out", run := tmp_path / "run", "--json-out", "-").out
    play(json.loads(state)["workspace"])
    monkeypatch.delenv("M2000_WORK")
    cli("submit", run)
    assert (run / "phases/01-first-build/verdicts.json").read_text() == "true"
