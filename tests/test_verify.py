"""`m2000 verify`, on copies of a golden run that came from another machine."""

import json
import os
import shutil
import subprocess

import pytest
from entrants import GOLDEN, SmokeTrial, contents, cover_up
from games import script_game
from support import FLAGS, edit, in_process, read, write

import m2000
from m2000.system.digests import file_digest
from m2000.tasks.checks.judgement import Judgement
from m2000.tasks.checks.verdicts import tally

LAST = "phases/03-recovery"


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(GOLDEN / "oracle", tmp_path / "received")


@pytest.fixture(scope="module")
def shared_run(tmp_path_factory):
    source = "echo $phase > work; echo {} > .m2000/answer.json"
    return SmokeTrial(tmp_path_factory.mktemp("gameless"), source).finish(in_process).out


@pytest.fixture
def gameless(shared_run, tmp_path):
    """A run whose replay is instant."""
    return shutil.copytree(shared_run, tmp_path / "run")


def forge(run, changes):
    verdicts = edit(run / LAST / "verdicts.json", changes)
    passes, composite = tally(Judgement.model_validate(read(verdicts)).acs)
    edit(verdicts, {"passCount": passes, "compositeScore": composite})
    cover_up(run)


@pytest.mark.long
def test_agreement_changes_nothing(cli, run):
    before = contents(run)
    done = cli("verify", run, "--json-out", "-", *FLAGS)
    report = json.loads(done.out)
    assert (done.code, report["assurance"], report["commitsJudged"]) == (0, "replayed", 3)
    assert report["recordDigest"] == file_digest(run / "record.json")
    assert contents(run) == before


@pytest.mark.long
def test_a_forged_verdict_is_caught_though_its_digests_are_right(cli, tmp_path):
    run = shutil.copytree(GOLDEN / "careless", tmp_path / "received")
    honest = m2000.score_run(run)
    forge(run, {"acs.21": read(GOLDEN / "oracle" / LAST / "verdicts.json")["acs"][21]})
    forged = m2000.score_run(run)
    assert (forged.ranked, forged.composite_score > honest.composite_score) == (True, True)
    done = cli("verify", run, *FLAGS)
    assert (done.code, "phase recovery, AC22, verdict: recorded pass, found fail" in done.out) == (1, True)


@pytest.mark.long
def test_a_host_bound_difference_is_reported_and_fails_nothing(cli, tmp_path):
    run = shutil.copytree(GOLDEN / "careless", tmp_path / "received")
    forge(run, {"acs.24.pass": False, "acs.24.outcome": "failed"})
    done = cli("verify", run, *FLAGS)
    assert (done.code, "AC25, verdict: recorded fail, found pass" in done.out) == (0, True)


EDITS = {
    "verdict": (f"{LAST}/verdicts.json", {"acs.0.pass": True}, "phase recovery, AC1, verdict: recorded pass"),
    "answer": (f"{LAST}/answer.json", {"claims": {"passing": []}}, "answer.json"),
    "packet": ("phases/02-feedback/packet/phase.json", {"items": []}, "phase.json"),
    "label": ("record.json", {"entrant.label": "another"}, "result.json.entrant"),
    "time": ("record.json", {"phases.0.turn.seconds": 99}, "entrantSeconds"),
    "commit": ("record.json", {"phases.1.seal.commit": "a" * 40}, "none in the bundle"),
    "tree": ("record.json", {"phases.1.seal.tree": "a" * 40}, "phase feedback, tree"),
    "variant": ("record.json", {"variant.text": "kinder"}, "commitment"),
    "result": ("result.json", {"compositeScore": 99}, "compositeScore: recorded 99, found 0.0"),
    "wording": ("result.json", {"findings.0.message": "All is well."}, "All is well"),
    "key": (f"{LAST}/key.json", {"judgeInput.auditSeeds": [1]}, "key.json"),
    "scenario": ("scenario.json", {"floor": 1}, "scenario"),
}


@pytest.mark.parametrize("name", EDITS)
def test_each_edit_is_caught(cli, gameless, name):
    file, changes, words = EDITS[name]
    edit(gameless / file, changes)
    done = cli("verify", gameless, *FLAGS)
    assert (done.code, words in done.out) == (1, True), done.out + done.err


def test_a_forged_key_is_caught_though_its_digest_is_right(cli, gameless):
    key = gameless / "phases/02-feedback/key.json"
    edit(key, {f"key.{item}.right": ["deferred"] for item in read(key)["key"]})
    cover_up(gameless)
    done = cli("verify", gameless, *FLAGS)
    assert (done.code, "key.json: recorded one key, found that the variant gives another" in done.out) == (1, True)


def test_another_releases_wording_is_no_difference_but_its_score_is(cli, gameless):
    (gameless / "report.html").unlink()
    for changes, code in (({"components.stopCondition.detail": "older words"}, 0), ({"workflowScore": 1}, 1)):
        write(gameless / "views.json", {"views": {"result.json": file_digest(edit(gameless / "result.json", changes))}})
        assert cli("verify", gameless, *FLAGS).code == code


@pytest.mark.parametrize("name", ["report.html", f"{LAST}/packet/inputs/hint.md"])
def test_an_edited_page_or_an_added_file_is_caught(cli, gameless, name):
    (gameless / name).write_text("100 of 100")
    for _ in ("with views.json", "without"):
        done = cli("verify", gameless, *FLAGS)
        assert (done.code, name in done.out) == (1, True)
        (gameless / "views.json").unlink(missing_ok=True)


def test_a_bundle_cannot_point_at_a_repository(cli, gameless, tmp_path):
    subprocess.run(["git", "clone", "-q", "--mirror", gameless / "game.bundle", tmp_path / "outside"], check=True)
    (gameless / "game.bundle").write_text(f"gitdir: {tmp_path / 'outside'}")
    cover_up(gameless)
    done = cli("verify", gameless, *FLAGS)
    assert (done.code, "no sound git bundle" in done.out) == (1, True)


@pytest.mark.parametrize("covered", [False, True])
def test_another_bundle_is_caught(cli, gameless, covered):
    shutil.copy(GOLDEN / "oracle" / "game.bundle", gameless)
    if covered:
        cover_up(gameless)
    done = cli("verify", gameless, *FLAGS)
    assert (done.code, "none in the bundle" in done.out) == (1, True)


@pytest.mark.parametrize(
    "name", ["game.bundle", "scenario.json", "result.json", f"{LAST}/verdicts.json", "record.json"]
)
@pytest.mark.parametrize("cut", [True, False], ids=["cut", "gone"])
def test_a_truncated_folder_names_the_file(cli, gameless, name, cut):
    path = gameless / name
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]) if cut else path.unlink()
    done = cli("verify", gameless, *FLAGS)
    assert done.code == (2 if name == "record.json" else 1)
    assert path.name in done.out + done.err


@pytest.mark.parametrize("name", ["game.bundle", "phases", f"{LAST}/answer.json", "record.json"])
def test_links_are_not_followed(cli, gameless, tmp_path, name):
    (gameless / name).symlink_to(shutil.move(gameless / name, tmp_path / "outside"))
    done = cli("verify", gameless, *FLAGS)
    assert done.code in (1, 2)
    assert "is a link" in done.out + done.err


@pytest.mark.parametrize("name", ["../entrant.sh", "/etc/hostname", "phases/../../entrant.sh"])
def test_paths_cannot_leave_the_folder(cli, gameless, name):
    record = read(gameless / "record.json")
    record["evidence"][name] = record["scenarioDigest"]
    write(gameless / "record.json", record)
    done = cli("verify", gameless, *FLAGS)
    assert (done.code, "evidence" in done.err) == (2, True)


@pytest.mark.long
@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_declared_record(cli, entry, tmp_path, hashes):
    game, ran = script_game(tmp_path / "game", "serve()"), tmp_path / "ran"
    git = ["git", "-C", game, "-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "commit.gpgsign=false"]
    for step in (
        ["init", "-q", f"--object-format={hashes}"],
        ["add", "-A"],
        ["commit", "-qm", "game"],
        ["rev-parse", "HEAD"],
    ):
        commit = subprocess.run([*git, *step], check=True, capture_output=True, text=True).stdout.strip()
    if os.geteuid() == 0:  # only root can give a repository to another owner
        subprocess.run(["chown", "-R", "54321", game], check=True)
    commands = dict.fromkeys(("artifact.buildCommand", "artifact.scoreCommand"), f"touch {ran}")
    edit(entry.record, {"artifact.commitOrDigest": commit, **commands})
    arguments = ["verify", entry.scenario, entry.record, "--repo", game, *FLAGS]
    invented = cli(*arguments)
    assert (invented.code, "verdict: recorded fail, found pass" in invented.out) == (1, True)
    cli("judge", game, "--repo", read(entry.record)["artifact"]["repoOrPath"], "--json-out", entry.verdicts)
    done = cli(*arguments)
    assert (done.code, "remain the entrant's word: feedback integration" in done.out) == (0, True)
    edit(entry.record, {"artifact.commitOrDigest": "abcdef123456"})
    assert "none in the repository" in cli(*arguments).out
    assert cli("verify", entry.scenario, entry.record, f"--repo=ext::touch {ran}", *FLAGS).code == 2
    assert not ran.exists()


def test_a_mistyped_path_is_said_not_to_exist(cli, tmp_path):
    assert "does not exist" in cli("verify", tmp_path / "run.tar.xz").err
