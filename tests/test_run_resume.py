"""Interruptions, second processes, and runs by hand."""

import json
import os
import subprocess
import sys
from unittest.mock import Mock

import pytest
from entrants import Killed, SmokeTrial, Trial, contents, kill_at_every_write
from games import running, wait_until
from support import read

from m2000.conductor.run import Run

COUNTING = "echo $phase >> log; echo log.tmp > .gitignore; echo $phase >> log.tmp; cat log.tmp"


def assert_whole(trial):
    phases = trial.record["phases"]
    assert trial.git("show", "HEAD:log") == "1\n2\n3\n"
    assert [trial.said(phase) for phase in (1, 2, 3)] == ["1\n", "1\n2\n", "3\n"]
    assert trial.record["entrantSeconds"] == pytest.approx(sum(phase["turn"]["seconds"] for phase in phases))
    assert "evidence-altered" not in trial.codes()


@pytest.mark.long
def test_every_write_can_be_the_last(cli, tmp_path, monkeypatch):
    trial = Trial(tmp_path, COUNTING, "--no-sandbox")
    kills = kill_at_every_write(cli, trial, monkeypatch, spares=lambda name: "/packet/inputs/" in name)
    assert_whole(trial)
    assert kills > 40


@pytest.mark.parametrize("sandbox", ["--sandbox", "--no-sandbox"])
def test_killed_twice_while_the_entrant_works(cli, tmp_path, sandbox):
    mark, gate = f"600.{os.getpid()}", tmp_path / "gate"
    trial = Trial(
        tmp_path, f"{COUNTING}; if [ $phase = $(cat '{gate}') ]; then sleep {mark}; fi", sandbox, "--show", gate
    )
    for phase in (2, 3):
        gate.write_text(str(phase))
        earlier = set(running(f"sleep\0{mark}"))
        process = trial.spawn()
        wait_until(lambda earlier=earlier: set(running(f"sleep\0{mark}")) - earlier)
        assert "in use by another m2000 process" in cli(*trial.arguments).err
        assert f"{phase - 1} of 3 phases are done" in cli("status", trial.out).out
        assert "calibration-1" not in (trial.out / "record.json").read_text()
        process.kill()
        process.wait()
    assert "unfinished" in cli("score", trial.out).err
    gate.write_text("0")
    assert_whole(trial.finish(cli))
    assert [phase["restarts"] for phase in trial.record["phases"]] == [0, 1, 1]
    assert not running(f"sleep\0{mark}")


def test_ctrl_c_says_how_to_go_on(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(Run, "judge", Mock(side_effect=KeyboardInterrupt))
    done = cli(*Trial(tmp_path, "true").arguments)
    assert (done.code, "same command resumes" in done.err) == (130, True)


def test_resuming_needs_the_same_secrets_and_minds_no_git_activity(cli, tmp_path, monkeypatch):
    (tmp_path / "start" / ".git").mkdir(parents=True)
    monkeypatch.setenv("API_KEY", "sk-0123456789")
    trial = Trial(tmp_path, "echo $API_KEY > key", "--start-from", tmp_path / "start")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Run, "judge", Mock(side_effect=Killed))
        cli(*trial.arguments, "--pass-env", "API_KEY")
    (tmp_path / "start" / ".git" / "index").touch()
    assert "lacks API_KEY" in cli(*trial.arguments).err
    assert cli(*trial.arguments, "--pass-env", "API_KEY").code == 0


def test_an_existing_folder_is_never_overwritten(cli, tmp_path):
    trial = Trial(tmp_path, "true").finish(cli)
    before = contents(trial.out)
    assert "phase 1" not in trial.finish(cli).done.err
    assert "another --label" in cli(*trial.arguments, "--label", "other").err
    assert "another --variant" in cli(*trial.arguments, "--variant", "other").err
    assert contents(trial.out) == before
    for taken in (tmp_path, tmp_path / "entrant.sh"):
        assert "is not a run" in cli(*trial.arguments, "--out", taken).err


@pytest.mark.xdist_group("oracle")
@pytest.mark.long
def test_by_hand_gives_what_a_command_gives(cli, tmp_path):
    run, contexts = tmp_path / "by-hand", []
    assert "prompt.md" in cli("start", "smoke", "--label", "me", "--out", run, "--variant", "calibration-1").out
    for _ in range(3):
        state = json.loads(cli("status", run, "--json-out", "-").out)
        contexts.append(state["context"])
        assert "nothing was submitted" in cli("submit", run).err
        subprocess.run([sys.executable, "-m", "m2000", "script", "oracle"], cwd=state["workspace"], check=True)
        assert cli("validate", f"{state['workspace']}/.m2000/answer.json").code == 0
        done = cli("submit", state["workspace"])
    assert contexts[0] == contexts[1] != contexts[2]
    assert "Workflow score" in done.out
    assert read(run / "result.json")["phases"][2]["items"] == []
    commanded = SmokeTrial(tmp_path, "oracle").finish(cli)
    assert read(run / "result.json")["workflowScore"] == commanded.result["workflowScore"] == 100
    assert read(run / "phases/02-feedback/packet/phase.json") == read(commanded.file(2, "packet/phase.json"))
    assert "is a finished run" in cli("submit", run).err
