"""The seasons and comparisons that each later release stored open, replay and resume. `make fixtures` adds one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from releases.make_fixtures import SCRIPT
from stored import LATER_RELEASES, assert_kept, succeeds, unpack
from support import FLAGS, needs_sandbox, read

import m2000
from m2000.system.files import write_atomic


@pytest.fixture(autouse=True, params=LATER_RELEASES, ids=lambda archive: archive.name.partition(".")[0])
def root(request, tmp_path, monkeypatch):
    monkeypatch.chdir(root := unpack(request.param, tmp_path / "stored"))
    monkeypatch.setenv("XDG_STATE_HOME", str(root / "state"))
    monkeypatch.setenv("FIXTURE_HOLD", str(tmp_path / "absent"))
    write_atomic(SCRIPT, (root / "entrant.py").read_bytes())
    return root


def play(workspace):
    subprocess.run([sys.executable, SCRIPT], cwd=workspace, check=True)


def scores_of(run):
    return {name: part["score"] for name, part in read(f"{run}/result.json")["components"].items()}


@pytest.mark.parametrize("run", ["runs/season", "runs/packed.tar.xz"])
def test_a_finished_season_scores_and_replays(run):
    assert_kept(read("runs/season/result.json")["components"], m2000.score_run(run).model_dump()["components"])
    assert "agrees" in succeeds("verify", run, *FLAGS)


def test_the_results_and_every_document_open():
    succeeds("results", "render", "--check")
    assert_kept(read("runs/season/result.json"), m2000.score_run("runs/season").model_dump(mode="json"))
    for pattern in ("runs/*/*.json", "runs/season/phases/*/*.json", "half-run/*.json", "*/receipts/*.json"):
        assert all([m2000.validate(file) for file in Path().glob(pattern)] or [False])


def test_a_killed_season_resumes():
    succeeds(*read("expected/resume.json"), *FLAGS)
    assert scores_of("runs/killed") == scores_of("runs/season")
    assert [phase["restarts"] for phase in read("runs/killed/record.json")["phases"]] == [0, 1, 0]


def test_a_season_by_hand_goes_on():
    for _ in range(2):
        play(json.loads(succeeds("status", "runs/by-hand", "--json-out", "-"))["workspace"])
        succeeds("submit", "runs/by-hand", *FLAGS)
    assert scores_of("runs/by-hand") == scores_of("runs/season")
    assert read("runs/by-hand/result.json")["usage"]["restarts"] == 0


@needs_sandbox
def test_the_same_command_finishes_a_comparison():
    records = [*Path().glob("half-run/runs/*/*/record.json"), *Path().glob("state/m2000/lanes/*/run/record.json")]
    begun = {record["runId"] for record in map(read, records) if record["entrant"]["commandDigest"]}
    before = read("half-run/report.json")
    assert "follow from the campaign" in succeeds("verify", "half-run")
    succeeds(*read("expected/half-run.json"))
    report = read("half-run/report.json")
    assert (report["lock"], [pair["status"] for pair in report["pairs"]]) == (before["lock"], ["valid", "valid"])
    assert_kept(before["pairs"][0], report["pairs"][0])
    assert len(begun & {read(record)["runId"] for record in Path().glob("half-run/runs/*/*/record.json")}) == 3


@needs_sandbox
def test_a_comparison_by_hand_goes_on():
    state = json.loads(succeeds("campaign", "next", "by-hand", "--json-out", "-"))
    assert [(run["run"], run["phasesDone"]) for run in state["open"]] == [("pair-1/B", 1)]
    while not state["finished"]:
        assert Path(state["open"][0]["workspace"], "AGENTS.md").is_file()
        play(state["open"][0]["workspace"])
        state = json.loads(succeeds("campaign", "submit", "by-hand", "--json-out", "-"))
    [pair] = read("by-hand/report.json")["pairs"]
    assert (pair["status"], pair["lanes"]["B"]["restarts"]) == ("valid", 0)
