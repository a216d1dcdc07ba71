"""What the first release stored opens, scores, replays, reports and resumes."""

import json
from pathlib import Path

import PIL
import pytest
from entrants import Trial, contents
from stored import FIRST_RELEASE, assert_campaign_goes_on, assert_finished_work_opens, report_of, succeeds, unpack
from support import FLAGS, edit, needs_sandbox, read, write

import m2000
from m2000.documents.scores.scorecard import Graded
from m2000.games.capture import ART


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(unpack(FIRST_RELEASE, tmp_path / "stored"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "stored/state"))
    monkeypatch.setenv("FIXTURE_HOLD", str(tmp_path / "absent"))
    return tmp_path / "stored"


def test_finished_work_opens(root):
    assert_finished_work_opens(root)
    for file in (*root.glob("campaigns/*.json"), *root.glob("runs/*/*.json"), *root.glob("campaigns/*/re*/*.json")):
        assert m2000.validate(file)


@pytest.mark.long
@pytest.mark.parametrize("name", ["seven-phases", "private-bank"])
def test_a_run_replays(root, name):
    assert "agrees" in succeeds("verify", f"runs/{name}", *FLAGS)


def test_a_capture_regenerates(root, cli):
    package = root / "campaigns/finished.out/runs/pair-1/B/capture"
    if read(package / "capture.json")["renderer"].endswith(f"Pillow {PIL.__version__}"):
        succeeds("capture", "campaigns/game-b", "--out", package, "--check")
    assert read(package / "capture.json")["renderer"].startswith(f"art {ART},")


@needs_sandbox
@pytest.mark.parametrize("name", ["not-begun", "half-run"])
@pytest.mark.long
def test_a_campaign_goes_on(root, name):
    assert_campaign_goes_on(root, name)


def test_a_killed_run_resumes(root):
    succeeds(*read("expected/resume.json"), *FLAGS)
    result = read("runs/killed/result.json")
    assert (result["ranked"], result["workflowScore"]) == (True, 100)
    assert [phase["restarts"] for phase in read("runs/killed/record.json")["phases"]] == [0, 0, 1]


def test_a_run_by_hand_goes_on_with_the_packet_that_it_was_given(root):
    packet = contents("runs/by-hand/phases/02-feedback/packet")
    for _ in range(2):
        workspace = Path(json.loads(succeeds("status", "runs/by-hand", "--json-out", "-"))["workspace"])
        items = read(workspace / ".m2000/phase.json")["items"]
        responses = [
            {"id": i["id"], "decision": "accepted", "requirementType": "sound", "rationale": "x"} for i in items
        ]
        write(workspace / ".m2000/answer.json", {"responses": responses})
        (workspace / "2000m.json").unlink(missing_ok=True)
        succeeds("submit", "runs/by-hand", "--force")
    assert contents("runs/by-hand/phases/02-feedback/packet") == packet
    ours, oracles = (read(f"runs/{name}/result.json")["phases"] for name in ("by-hand", "private-bank"))
    assert {item["credit"] for item in ours[0]["items"]} == {1}
    assert [(item["id"], item["type"]) for item in ours[1]["items"]] == [
        (i["id"], i["type"]) for i in oracles[1]["items"]
    ]


@needs_sandbox
def test_a_silent_change_of_scoring_is_caught_and_spares_what_is_finished(root, cli, monkeypatch):
    monkeypatch.setattr("m2000.tasks.checks.grading.grader.grade_stop", lambda marks: Graded(50, "changed"))
    assert "calibration only" in cli("campaign", "run", "campaigns/half-run.json", "--jobs", "2").err
    monkeypatch.undo()
    assert [pair["status"] for pair in report_of(root, "half-run")["pairs"]] == ["valid", "calibration"]


def test_a_run_of_a_later_release_is_refused(cli, tmp_path):
    run = Trial(tmp_path, "true").finish(cli).out
    edit(run / "record.json", {"versions.scoring": 99})
    assert "Upgrade m2000" in cli("score", run).err
