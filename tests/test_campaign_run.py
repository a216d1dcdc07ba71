"""Running a campaign on this machine, and what turns its pairs into calibration."""

import csv
import os
import re
import shutil
import subprocess
import threading

import pytest
from campaigns import CLAIMING, Experiment
from games import running, wait_until
from support import COMMAND, EXAMPLES, FLAGS, edit, needs_sandbox, read
from tiny import TINY

from m2000.campaigns.planning import inputs
from m2000.campaigns.planning.drift import drift_from
from m2000.campaigns.planning.lock import freeze
from m2000.system import locks
from m2000.system.locks import judging_lock

pytestmark = pytest.mark.xdist_group("campaign")
LABEL = '=cmd|"/c calc"!A1;@SUM(1) <b>\x1b[2J'


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return Experiment(tmp_path_factory.mktemp("finished"), a="exit 3", changes={"lanes.1.label": LABEL}).run()


@pytest.fixture
def copy(finished, tmp_path):
    return finished.moved_to(shutil.copytree(finished.folder, tmp_path / "copy"))


def statuses(experiment):
    return [pair.status for pair in experiment.report().pairs]


def test_a_failed_lane_stays_in_its_pair(copy, finished):
    report = copy.report()
    assert (report.rung, statuses(copy)) == ("directional signal", ["valid", "valid"])
    assert [pair.lanes["A"].failed_phases for pair in report.pairs] == [3, 3]
    assert report.candidates[0].primary.differences == {"pair-1": 50, "pair-2": 50}
    assert "its entrant failed" in finished.done.err
    assert "A failed in 3 phases" in finished.done.out
    assert re.findall(r"lane (.) began", finished.done.err) == ["A", "B", "B", "A"]
    assert read(copy.lane(2, "A") / "record.json")["variant"]["text"] == "2"


def test_a_label_stays_text_in_each_form(finished):
    text = (finished.out / "report.csv").read_text()
    assert len(list(csv.DictReader(text.splitlines()))) == 2 * 12
    for delimiter in ",;":
        assert not any(
            cell.startswith(("=", "@")) for row in csv.reader(text.splitlines(), delimiter=delimiter) for cell in row
        )
    assert "<b>" not in (finished.out / "report.md").read_text()
    assert "\x1b" not in finished.done.out
    assert read(finished.out / "report.json")["labels"]["B"] == LABEL


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"decisionRules.primaryTrack": "mechanical"}, "the decision rules changed"),
        ({"pairs.1": ...}, "the campaign changed"),
        ({"lanes.1.entrant": "echo AC22 is easy; true"}, "the definition of lane B changed"),
        ({"lanes.2.label": "other"}, "changed"),
        ({"scenario": "gone.json"}, "can no longer be read"),
    ],
)
def test_editing_the_campaign_makes_it_calibration(cli, copy, changes, words):
    edit(copy.file, changes)
    assert (copy.report().rung, statuses(copy)) == ("calibration only", ["calibration"] * 2)
    assert words in cli("campaign", "report", copy.file).out
    assert cli("campaign", "freeze", copy.file).code == 2


def test_a_scripted_lane_makes_it_calibration(tmp_path):
    assert (
        Experiment(tmp_path, pairs=1, changes={"lanes.1.scripted": True}, scenario=TINY).run().report().rung
        == "calibration only"
    )


def test_saving_the_campaign_another_way_is_no_edit(copy):
    for file in (copy.file, inputs.lock_path(copy.file)):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert statuses(copy) == ["valid", "valid"]


def test_a_new_lock_makes_it_calibration(cli, copy):
    inputs.lock_path(copy.file).unlink()
    edit(copy.file, {"title": "Another"})
    cli("campaign", "freeze", copy.file)
    assert "frozen again" in copy.report().because
    assert "another freeze" in cli("campaign", "run", copy.file, *FLAGS).err


@pytest.mark.parametrize("name", ["prompt.md", "inputs/hint.md"])
def test_a_hint_in_one_packet_spoils_that_pair(copy, name):
    with (copy.lane(2, "B") / "phases/02-feedback/packet" / name).open("a") as packet:
        packet.write("Try AC22 first.")
    assert statuses(copy) == ["valid", "calibration"]
    assert re.fullmatch(f"lane B: {name} .* the packet of phase feedback", *copy.report().pairs[1].reasons)


def test_a_hint_that_is_withdrawn_leaves_its_trace(cli, copy):
    shutil.rmtree(copy.out / "runs" / "pair-2")
    (copy.out / "receipts" / "pair-2.json").unlink()
    assert statuses(copy) == ["valid", "unfinished"]
    (hint := copy.folder / "B" / "hint.md").write_text("Try AC22 first.")
    assert "calibration only" in cli("campaign", "run", copy.file, "--jobs", "2", *FLAGS).err
    hint.unlink()
    assert statuses(copy) == ["valid", "calibration"]
    assert "the files folder of lane B changed" in copy.report().pairs[1].reasons[0]


@pytest.mark.parametrize("name", ["phases/02-feedback/answer.json", "phases/02-feedback/verdicts.json"])
def test_missing_evidence_spoils_that_pair(copy, name):
    (copy.lane(1, "B") / name).unlink()
    assert statuses(copy) == ["calibration", "valid"]


def test_a_file_that_a_command_names_may_not_come_or_go(tmp_path):
    (script := tmp_path / "a.sh").touch()
    changes = {"lanes.0.entrant": f"sh {script}", "lanes.1.entrant": f"cat {tmp_path}/hint.md"}
    lock = freeze((experiment := Experiment(tmp_path, changes=changes)).file, experiment.out).lock
    script.rename(tmp_path / "hint.md")
    now = inputs.Inputs.read(experiment.file)
    assert re.findall(r"lane (.)", " ".join(drift_from(lock, now))) == ["A", "B"]
    assert re.findall(r"lane (.)", " ".join(drift_from(lock, now, elsewhere=True))) == ["B"]


def test_links_in_a_received_campaign_lead_nowhere(cli, copy, tmp_path):
    (victim := tmp_path / "victim").write_text("mine")
    for link in (copy.out / "report.md", copy.folder / "B" / "go.sh"):
        link.unlink()
        link.symlink_to(victim)
    assert "is a link that leaves" in copy.report().because
    assert (cli("campaign", "report", copy.file).code, victim.read_text()) == (2, "mine")


def test_one_side_cannot_be_run_again(cli, copy):
    shutil.rmtree(copy.lane(1, "B"))
    assert "never run again" in cli("campaign", "run", copy.file, *FLAGS).err
    assert (copy.lane(1, "B").exists(), statuses(copy)) == (False, ["calibration", "valid"])
    shutil.copytree(copy.lane(2, "B"), copy.lane(1, "B"))
    reasons = copy.report().pairs[0].reasons
    assert {"lane B: its run was replaced or edited after it finished", "the lanes differ in the variant"} <= set(
        reasons
    )
    shutil.rmtree(copy.lane(2, "B"))
    (copy.out / "receipts" / "pair-2.json").unlink()
    cli("campaign", "run", copy.file, *FLAGS)
    assert statuses(copy) == ["calibration", "calibration"]


@pytest.mark.long
@needs_sandbox
def test_lanes_share_nothing(tmp_path):
    source = f"""
        cat {tmp_path}/trial.json {tmp_path}/trial.lock.json {tmp_path}/A/go.sh {tmp_path}/trial.out/*/*.json
        cat {tmp_path}/open; ls; ls ~ | grep note; touch ~/note; echo x > $M2000_LANE/note && echo wrote
    """
    (tmp_path / "open").write_text("open\n")
    (tmp_path / "start").mkdir()
    (tmp_path / "start" / "PLAN.md").touch()
    changes = {"lanes.1.entrant": f'sh "$M2000_LANE/go.sh" {tmp_path}/open', "lanes.1.startingFiles": "start"}
    experiment = Experiment(tmp_path, "ls; touch ~/note", source, 1, changes, TINY).run("--jobs", "1")
    said = [(experiment.lane(1, side) / "phases/01-first-build/stdout.log").read_text() for side in "AB"]
    assert said == ["", "open\nPLAN.md\n"]


@pytest.mark.long
def test_a_killed_coordinator_leaves_no_process_and_resumes(cli, tmp_path):
    mark = f"600.{os.getpid()}"
    experiment = Experiment(tmp_path, b=f"{CLAIMING}; [ -e {tmp_path}/go ] || sleep {mark}", scenario=TINY)
    cli("campaign", "freeze", experiment.file)
    with subprocess.Popen([*COMMAND, "campaign", "run", experiment.file, "--no-sandbox"]) as coordinator:
        wait_until(lambda: running(f"sleep\0{mark}"))
        assert "in use" in cli("campaign", "run", experiment.file, *FLAGS).err
        coordinator.kill()
    wait_until(lambda: not running(f"sleep\0{mark}"))
    before = experiment.run_ids()
    (tmp_path / "go").touch()
    assert len(before) == 1
    assert before.items() < experiment.run("--no-sandbox").run_ids().items()
    assert statuses(experiment) == ["valid", "valid"]
    assert "without a sandbox" in experiment.report().sentence


@pytest.mark.long
def test_the_example_is_calibration_only(cli, tmp_path):
    file = edit(shutil.copy(EXAMPLES / "campaign" / "smoke.json", tmp_path), {"pairs.2": ..., "pairs.1": ...})
    cli("campaign", "freeze", file)
    done = cli("campaign", "run", file, "--jobs", "2")
    assert (done.code, "Rung: calibration only" in done.out) == (0, True)
    assert read(tmp_path / "smoke.out" / "report.json")["pairs"][0]["lanes"]["B"]["workflowScore"] == 100


def test_judges_share_the_machine_and_a_wait_for_timed_checks_is_announced(monkeypatch):
    monkeypatch.setattr(locks, "WAIT_LISTENERS", [(said := []).append])
    judged, before = threading.Event(), locks.seconds_waited()

    def judge():
        with judging_lock(shared=True):
            judged.set()

    with judging_lock(shared=True):
        judge()
    judged.clear()
    with judging_lock():
        (other := threading.Thread(target=judge)).start()
        assert not judged.wait(0.5)
    other.join()
    assert (judged.is_set(), len(said), locks.seconds_waited() > before) == (True, 1, True)
