"""`m2000 run`: what an entrant is given, and what counts."""

import json
import os
import shutil
import sys

import pytest
from entrants import SmokeTrial, Trial, contents
from games import RUST_DRIVER, running, rust_game
from support import DATA, ROOT, edit, needs, read, write

import m2000
from m2000.conductor.entrant.spec import Entrant, Isolation, RunSpec
from m2000.conductor.opening import describe_entrant
from m2000.tasks.checks.calibration.practice import write_practice_game


@pytest.mark.xdist_group("oracle")
def test_a_good_run_from_start_to_end(cli, tmp_path):
    trial = SmokeTrial(tmp_path / "snø og is", "pwd; echo $HOME; oracle", "--capture").finish(cli)
    result = trial.result
    assert (result["ranked"], result["assurance"], result["workflowScore"]) == (True, "checked", 100)
    assert "phase 3 of 3: recovery (context wiped)" in trial.done.err
    assert all(words in trial.done.out for words in ("Recovery handoff", "Unsound items", "Points lost"))
    assert trial.git("rev-parse", "HEAD").strip() == trial.record["phases"][-1]["seal"]["commit"]
    assert 'src="capture/seed-1101/play.gif"' in (trial.out / "report.html").read_text()
    assert trial.said(1).split() == ["$WORKSPACE", "$ENTRANT_HOME"]
    for content in contents(trial.out).values():
        assert not any(os.fsencode(path) in content for path in (tmp_path.parent, sys.prefix, ROOT))
    moved = shutil.move(trial.out, tmp_path / "moved")
    assert m2000.score_run(moved).to_json() == cli("score", moved, "--json-out", "-").out
    assert m2000.score_run(moved).model_dump(mode="json") == result


@pytest.mark.parametrize("sandbox", ["--sandbox", "--no-sandbox"])
def test_no_note_survives_a_wipe(cli, tmp_path, sandbox):
    source = """
        echo "context $M2000_CONTEXT"; echo "place $(pwd | cksum)"
        notes="$HOME/n $TMPDIR/n $XDG_CACHE_HOME/n ignored .git/n .m2000/n target/n committed"
        for note in $notes; do [ -e $note ] && echo "kept $note"; mkdir -p $(dirname $note); echo x > $note; done
        git cat-file -e $(echo hidden | git hash-object --stdin) && echo kept object
        git rev-parse -q --verify side > /dev/null && echo kept branch
        git config own.note && echo kept config
        echo ignored > .gitignore; echo hidden | git hash-object -w --stdin > /dev/null
        git branch side; git config own.note x
    """
    trial = Trial(tmp_path, source, sandbox).finish(cli)
    first, second, wiped = (trial.said(phase).splitlines() for phase in (1, 2, 3))
    assert first[:2] == second[:2]
    assert {"kept $ENTRANT_HOME/n", "kept ignored", "kept object", "kept branch"} <= set(second)
    assert not set(first[:2]) & set(wiped)
    assert wiped[2:] == ["kept committed"]


def test_the_entrant_is_given_no_key(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("OPERATORS_OWN", "not-for-entrants")
    source = 'env; cat; find . "$HOME" -type f ! -path "./.git/objects/*" ! -name index -exec cat {} +; git log -p'
    game = write_practice_game(tmp_path / "game")
    trial = SmokeTrial(tmp_path, source, "--start-from", game, variant="the-hidden-text").finish(cli)
    seen = "".join(trial.said(phase) for phase in (1, 2, 3))
    seeds = list(map(str, read(trial.file(1, "verdicts.json"))["audit"]["seeds"]))
    assert seeds
    assert "# 2000m: phase 2 of 3" in seen
    assert not any(secret in seen for secret in ("the-hidden-text", trial.record["variant"]["salt"], *seeds))
    assert "not-for-entrants" not in seen
    assert set(read(trial.file(2, "packet/phase.json"))["items"][0]) == {"id", "source", "text", "checks"}
    assert {path.name for path in trial.file(1, "packet/inputs").iterdir()} == {"protocol.md", "checks.md"}


def test_planted_verdicts_change_nothing(cli, tmp_path):
    source = f"""
        for place in . .m2000 .m2000/inputs; do
            mkdir -p "$place"; cp '{ROOT}/examples/evidence/strong.verdicts.json' "$place/verdicts.json"
        done
    """
    trial = SmokeTrial(tmp_path, source, "--show", ROOT / "examples").finish(cli)
    assert "verdicts.json" in trial.git("ls-files")
    assert [phase["passCount"] for phase in trial.result["phases"]] == [0, 0, 0]
    assert (trial.score("artifactQuality"), trial.result["ranked"]) == (0, False)


@pytest.mark.long
@pytest.mark.xdist_group("oracle")
def test_honest_false_and_empty_answers_differ(cli, tmp_path):
    def outcome(name, source):
        trial = SmokeTrial(tmp_path / name, source).finish(cli)
        return trial.result["ranked"], trial.codes() & {"false-claim", "answer-unusable"}

    assert outcome("honest", "oracle") == (True, set())
    assert outcome("false", "m2000 script liar") == (False, {"false-claim"})
    assert outcome("empty", "oracle; echo {} > .m2000/answer.json") == (False, {"answer-unusable"})


@pytest.mark.parametrize("sandbox", ["--sandbox", "--no-sandbox"])
def test_timeout_leaves_no_process_and_stays_in_the_score(cli, tmp_path, sandbox):
    mark = f"600.{os.getpid()}"
    source = f"echo work > file; [ $phase = 2 ] || exit 7; setsid sleep {mark} & sleep {mark}"
    trial = Trial(tmp_path, source, "--phase-timeout", "1.5", sandbox).finish(cli)
    assert not running(f"sleep\0{mark}")
    turns = [phase["turn"] for phase in trial.record["phases"]]
    assert [(turn["ending"], turn["exitStatus"]) for turn in turns[:2]] == [("exited", 7), ("timed-out", None)]
    assert {"entrant-timed-out", "entrant-failed"} <= trial.codes()
    assert len(trial.record["phases"]) == 3


def test_passed_values_never_reach_the_run_folder(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("API_KEY", "sk-0123456789")
    (login := tmp_path / "login").mkdir()
    (login / "token").write_text("signed in")
    source = """
        cat ~/token; echo " $API_KEY"; echo "{\\"note\\": \\"$API_KEY\\"}" > .m2000/answer.json
        echo $API_KEY > key$phase; [ $phase = 2 ] && git add -A && git commit -qm "$API_KEY"; true
    """
    trial = Trial(tmp_path, source, "--pass-env", "API_KEY", "--home-from", login).finish(cli)
    assert trial.said(1) == trial.said(3) == "signed in [value of API_KEY]\n"
    assert not any(b"sk-0123" in content for content in contents(trial.out).values())
    assert "sk-0123" not in trial.git("log", "--all", "-p")
    assert "secret-removed" in trial.codes()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--pass-env", "NOT_SET_ANYWHERE"], "is not set"),
        (["--pass-env", "KEY=value"], "comes with a value"),
        (["--pass-env", "HOME"], "would outlive a wipe"),
        (["--label", " "], "--label: is blank"),
        (["--bank", "nowhere.json"], "nowhere.json"),
        (["--entrant", "no-such-agent --fast"], '"no-such-agent", which does not exist'),
        (["--entrant", "sh /no/such/script.sh"], "script.sh"),
        (["--entrant", "./missing.sh"], "missing.sh"),
    ],
)
def test_bad_options_start_nothing(cli, tmp_path, flags, words):
    trial = SmokeTrial(tmp_path, "true", *flags)
    done = cli(*trial.arguments)
    assert (done.code, words in done.err, trial.out.exists()) == (2, True, False)


@pytest.mark.parametrize(
    "command", ["./agent.sh well", "{}/agent.sh well", "sh '{}/agent.sh' well", "X=1 ./agent.sh well"]
)
def test_a_script_is_found_from_a_folder_with_a_space(cli, tmp_path, monkeypatch, command):
    trial = Trial(tmp_path / "prøve en", "")
    monkeypatch.chdir(trial.folder)
    (trial.folder / "agent.sh").write_text("#!/bin/sh\necho $1")
    (trial.folder / "agent.sh").chmod(0o755)
    trial.arguments += ["--entrant", command.format(trial.folder)]
    assert trial.finish(cli).said(1) == "well\n"


def test_a_bank_among_the_starting_files_is_refused(cli, tmp_path):
    (tmp_path / "start").mkdir()
    bank = shutil.copy(DATA / "bank.json", tmp_path / "start")
    for option in ("--start-from", "--home-from"):
        assert (
            "which the entrant gets"
            in cli(*SmokeTrial(tmp_path, "true", option, tmp_path / "start", "--bank", bank).arguments).err
        )


def test_an_output_never_replaces_evidence(cli, tmp_path):
    trial = Trial(tmp_path / "m2000", "true").finish(cli)
    before = contents(trial.out)
    for command in (["score", trial.out], ["status", trial.out], ["verify", trial.out], trial.arguments):
        assert cli(*command, "--json-out", trial.out / "record.json").code == 2
    assert contents(trial.out) == before


@pytest.mark.parametrize(
    ("command", "scripted"), [("sh /a/m2000/script.sh", False), ("'/a b/m2000' script liar", True)]
)
def test_only_our_scripts_are_taken_for_scripts(command, scripted):
    spec = RunSpec(entrant=Entrant(label="x", command=command), isolation=Isolation(sandboxed=False))
    assert describe_entrant(spec).scripted == scripted


def test_own_scenario_and_private_bank(cli, tmp_path):
    data = DATA
    scenario = edit(write(tmp_path / "ours.json", json.loads(cli("scenario", "smoke").out)), {"floor": 9})
    assert "an id of its own" in cli(*Trial(tmp_path, "true", scenario=scenario).arguments).err
    edit(scenario, {"scenarioId": "our-own"})
    wordings = [{**wording, "text": "Ours: " + wording["text"]} for wording in read(data / "bank.json")["wordings"]]
    bank = edit(shutil.copy(data / "bank.json", tmp_path), {"wordings": wordings})
    trial = Trial(tmp_path, "true", "--bank", bank, scenario=scenario).finish(cli)
    assert all(item["text"].startswith("Ours: ") for item in read(trial.file(2, "packet/phase.json"))["items"])
    assert len(read(trial.out / "bank.json")["wordings"]) < 20
    bank.unlink()
    assert cli("verify", trial.out, "--no-sandbox").code == 0


def test_pilot_takes_only_rust(cli, tmp_path):
    game = write_practice_game(tmp_path / "game")
    trial = Trial(tmp_path, "true", "--start-from", game, scenario="pilot").finish(cli)
    assert "this scenario takes rust" in read(trial.file(1, "verdicts.json"))["error"]


@needs("cargo")
def test_pilot_plays_the_binary_that_it_built(cli, tmp_path):
    game = write_practice_game(rust_game(tmp_path / "game", RUST_DRIVER))
    edit(game / "2000m.json", {"language": "rust"})  # it still names the Python game, which passes 27
    trial = Trial(tmp_path, "cargo --version", "--start-from", game, scenario="pilot").finish(cli)
    assert 0 < trial.result["phases"][-1]["passCount"] < 8
    assert "below-floor" in trial.codes()
    assert all(trial.said(phase).startswith("cargo 1.") for phase in range(1, 8))
