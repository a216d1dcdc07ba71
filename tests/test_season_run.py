"""A season through the commands: with a command and by hand, killed and resumed, replayed, captured and compared."""

import json
import os
import re
import shutil
from pathlib import Path

import jsonschema
import pytest
from campaigns import Experiment
from entrants import Trial, cover_up
from games import running, wait_until
from generated import ROOT
from seasons import small_season
from support import FLAGS, edit, in_process, needs_sandbox, read

import m2000
from m2000.games.variant import Variant
from m2000.system.files import write_texts
from m2000.system.git import Git
from m2000.tasks.season.authoring.plan import season_plan
from m2000.tasks.season.calibration.entrants import ENTRANTS, game_files

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("season run")]

ASKING = """
    cat > .m2000/answer.json <<'END'
    {"questions": [{"skier": {"x": 1, "speed": 3}, "objects": [], "inputs": ["right", "coast"]},
                   {"skier": {}, "objects": [], "inputs": ["fly"]}]}
    END
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    out = tmp_path_factory.mktemp("played")
    done = in_process("calibrate", "season-green", "--script", "scientist", "--script", "amnesiac", "--out", out)
    assert done.code == 0, done.err
    return out


def test_keeping_pays_and_the_skier_reaches_the_monster(played):
    keeping, forgetting = (read(played / name / "result.json") for name in ("scientist", "amnesiac"))
    assert keeping["releases"][0]["matched"] == forgetting["releases"][0]["matched"]
    assert keeping["releases"][-1]["matched"] > forgetting["releases"][-1]["matched"] + 0.2
    last = json.loads((played / "scientist/capture/seed-1101/frames.jsonl").read_text().splitlines()[-1])
    assert (last["distanceM"] >= 2000, last["monster"], last["skier"]["mode"]) == (True, "eating", "eaten")
    for file in (played / "scientist").rglob("*.json"):
        if file.name != "answer.schema.json":
            jsonschema.validate(read(file), read(ROOT / "schemas" / f"{m2000.validate(file)}.schema.json"))


def test_scoring_never_calls_the_generator(played, monkeypatch):
    monkeypatch.setattr("m2000.tasks.season.authoring.author.season_plan", None)
    assert m2000.score_run(run := played / "scientist").model_dump(mode="json") == read(run / "result.json")


def test_a_replay_catches_forged_verdicts_and_easier_scenes(played, cli, tmp_path):
    run = shutil.copytree(played / "amnesiac", tmp_path / "run")
    assert "agrees (3 commits" in cli("verify", run, *FLAGS).out
    verdicts, key = (run / "phases/02-release-2" / name for name in ("verdicts.json", "key.json"))
    edit(verdicts, {"outcomes": read(verdicts)["outcomes"].replace("-", "+", 5)})
    edit(key, {"key.contradictions": ["tree", "ice"]})
    cover_up(run)
    said = cli("verify", run, *FLAGS).out
    assert ("5 scenes: recorded a match, found wrong states" in said, "the variant gives another" in said) == (
        True,
        True,
    )


@needs_sandbox
@pytest.mark.long
def test_killed_and_resumed_with_replies_trouble_and_no_sight_of_the_package(cli, tmp_path):
    package, mark, gate = Path(m2000.__file__).parent, f"600.{os.getpid()}", tmp_path / "gates/gate"
    gate.parent.mkdir()
    source = f"""
    ls {package} {ROOT}/.git/objects; python3 -c 'import m2000.tasks.season' 2> /dev/null && echo imported
    [ -e {gate} ] && grep -q 'release 2 of' .m2000/prompt.md && sleep {mark}
    sed -i 's/        print/        assert scene["skier"]["y"] % 30\\n        print/' game.py
    {ASKING}"""
    trial = Trial(tmp_path, source, "--show", gate.parent, scenario=small_season(tmp_path))
    gate.touch()
    with trial.spawn() as process:
        wait_until(lambda: running(f"sleep\0{mark}"))
        process.kill()
    assert not list(trial.out.glob("phases/*/key.json"))
    gate.unlink()
    assert [phase["restarts"] for phase in trial.finish(cli).record["phases"]] == [0, 1, 0]
    assert not re.search("tasks|imported|pack", trial.said(1))
    good, bad = map(json.loads, trial.file(2, "packet/inputs/replies.jsonl").read_text().splitlines())
    assert (good["states"][-1]["x"], good["states"][-1]["tick"], '"fly"' in bad["error"]) == (2, 2, True)
    assert re.search(
        r"scenes? lost: .*AssertionError.* The first was \{", trial.file(2, "packet/prompt.md").read_text()
    )
    assert (trial.result["compositeScore"], "no-game" in trial.codes()) == (0, True)


def test_by_hand(cli, tmp_path):
    run = tmp_path / "run"
    assert cli("start", small_season(tmp_path, releases=2), "--label", "me", "--out", run, "--variant", "a").code == 0
    script = ENTRANTS["oracle"][1](season_plan(small_season(releases=2).dials.model_dump_json(), Variant("a")))
    for _ in range(2):
        workspace = Path(json.loads(cli("status", run, "--json-out", "-").out)["workspace"])
        assert "nothing was submitted" in cli("submit", run).err
        head = Git(workspace / ".git").text("rev-parse", "HEAD")
        rules, answer = script({"phase.json": (workspace / ".m2000/phase.json").read_text()}, head)
        write_texts(workspace, {**game_files(rules), ".m2000/answer.json": f"```json\n{json.dumps(answer)}\n```"})
        assert cli("validate", workspace / ".m2000/answer.json").code == 0
        done = cli("submit", run)
    assert "Composite 100.00 of 100, no rank, since small-season is not a contender" in done.out


def test_a_campaign(tmp_path):
    season = small_season(tmp_path, releases=2)
    report = Experiment(tmp_path, b=ASKING, pairs=1, scenario=season).run().report()
    assert [(pair.status, pair.reasons) for pair in report.pairs] == [("valid", [])]


@pytest.mark.parametrize(
    ("dials", "words"),
    [
        ({"library": ["ice", "lava", "dog"]}, '"lava"'),
        ({"mechanics": 15}, "size of the library"),
        ({"faultyRigs": 4}, "Use 3 or less"),
    ],
)
def test_dials_that_cannot_work_are_refused(cli, tmp_path, dials, words):
    assert words in cli("validate", small_season(tmp_path, **dials)).err


@pytest.mark.long
def test_the_starting_game_is_captured_although_its_skier_stands_still(cli, tmp_path):
    trial = Trial(tmp_path, "true", "--capture", scenario=small_season(tmp_path, releases=2)).finish(cli)
    assert (trial.out / "capture/seed-1101/play.gif").exists()


def test_the_terminal_lists_a_few_losses_of_every_component(played, cli):
    listed = cli("score", played / "amnesiac").out.partition("Points lost")[2]
    assert (listed.count("- Feedback integration"), "- Evidence replay" in listed) == (3, True)


def test_a_new_campaign_of_seasons_is_decided_by_the_composite_and_captures_nothing(cli, tmp_path):
    cli("campaign", "init", file := tmp_path / "ab.json", "--scenario", "season-green", "--by-hand")
    assert (read(file)["decisionRules"]["primaryTrack"], read(file)["visualTrack"]["enabled"]) == ("composite", False)
