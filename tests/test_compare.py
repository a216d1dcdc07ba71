"""`m2000 compare`: from one command to a page, with several lanes, looks, pauses and lanes by hand."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from campaigns import Experiment
from games import wait_until
from support import COMMAND, FLAGS, edit, read
from tiny import COPYING, TINY

# It copies in as many phases as the file `skill` says, and otherwise in one.
AGENT = f"""
phase=$(sed -n '1s/.*phase \\([0-9]*\\) of.*/\\1/p' .m2000/prompt.md)
echo '{{"inputTokens": 100, "outputTokens": 10, "costUsd": 0.5}}' > "$M2000_ARTIFACTS/usage.json"
[ -e habit.sh ] && . ./habit.sh
[ $phase -gt $(cat skill || echo 1) ] || {COPYING}
"""


@pytest.fixture
def compare(cli, tmp_path, monkeypatch):
    """Call it with the files of each candidate by the name of its folder."""
    monkeypatch.chdir(tmp_path)
    Path("agent.sh").write_text(AGENT)

    def arguments(*flags, entrant=("--entrant", "sh ./agent.sh"), **folders):
        for name, files in folders.items():
            Path(name).mkdir(exist_ok=True)
            for file, text in files.items():
                Path(name, file).write_text(str(text))
        changes = [word for name in folders for word in ("--with", name)]
        return ["compare", TINY, *entrant, *changes, "--label", "plain", "--out", "trial", "--no-capture", *flags]

    def call(*flags, **folders):
        return cli(*arguments(*flags, **folders), *FLAGS)

    call.arguments = arguments
    return call


def report():
    return read("trial/report.json")


def page():
    return Path("trial/report.html").read_text()


def test_it_stops_at_the_cost_limit_and_the_same_command_resumes(compare, cli):
    done = compare("--pairs", 2, "--jobs", 1, "--max-cost", 2.2, notes={"skill": 3})
    assert (done.code, "$2.50, which reaches --max-cost" in done.err) == (1, True)
    assert "2 pairs can never be significant" in done.err
    seen = cli("campaign", "status", "trial").out
    assert ("1 of 4 runs, cost $2.50" in seen, "33" in seen.splitlines()[0]) == (True, False)
    assert "differs in notes" in compare("--pairs", 2, notes={"skill": 2}).err

    done = compare("--pairs", 2, notes={"skill": 3})
    assert (done.code, "4 of 4 runs, cost $6.00" in done.err, "pair-1 lane A" in done.err) == (0, True, False)
    tracks = {track["track"]: track for track in report()["tracks"]}
    assert (report()["rung"], tracks["composite"]["mean"], tracks["cost"]["mean"]) == ("directional signal", 66.67, 0)
    assert [name for name in tracks if tracks[name]["primary"]] == ["composite"]
    assert ("not significant" in page(), "did not show that “plain with notes”" in page()) == (True, True)
    assert "needs 6 pairs (12 runs, 0.0 hours, $18.00)" in cli("campaign", "power", "trial", "--difference", 9).out


def test_an_outage_pauses_the_campaign_and_fails_no_lane(compare, monkeypatch):
    flags, habit = ("--pairs", 1, "--pass-env", "PROVIDER", "--retries", 0), '[ "$PROVIDER" = works ] || exit 75'
    monkeypatch.setenv("PROVIDER", "overloaded")
    done = compare(*flags, notes={"habit.sh": habit})
    assert (done.code, "the campaign is paused" in done.err) == (3, True)
    monkeypatch.setenv("PROVIDER", "works")
    assert compare(*flags, notes={}).code == 0
    [pair] = report()["pairs"]
    assert (pair["status"], pair["lanes"]["B"]["failedPhases"], report()["rung"]) == ("valid", 0, "no support")
    for name in ("report.json", "report.md", "report.html"):
        assert "tries restarted" in Path("trial", name).read_text()


def test_lanes_by_hand_are_handed_out_and_taken_back(compare, cli):
    done = compare("--pairs", 1, "--jobs", 2, "--json-out", "-", entrant=["--by-hand"], notes={"AGENTS.md": "Copy."})
    seen = []
    while not (state := json.loads(done.out))["finished"]:
        run, workspace = state["open"][0]["run"], Path(state["open"][0]["workspace"])
        seen.append((run, (workspace / "AGENTS.md").exists()))
        subprocess.run(COPYING if run == "pair-1/B" else "true", shell=True, cwd=workspace, check=True)
        if len(state["open"]) > 1:
            assert "pair-1/A, pair-1/B" in cli("campaign", "submit", "trial", *FLAGS).err
        done = cli("campaign", "submit", "trial", run, "--json-out", "-", *FLAGS)
    assert seen == [("pair-1/A", False)] * 3 + [("pair-1/B", True)] * 3
    assert (report()["pairs"][0]["status"], report()["tracks"][0]["mean"]) == ("valid", 100)
    assert "without a sandbox" in report()["sentence"]
    assert "agrees" in cli("verify", "trial/runs/pair-1/B", *FLAGS).out


@pytest.mark.parametrize("again", ["compare", "campaign next"])
def test_a_comparison_goes_on_without_the_empty_folder_that_git_drops(compare, cli, again):
    compare("--pairs", 1, entrant=["--by-hand"], notes={"AGENTS.md": "Copy."})
    shutil.rmtree("trial/receipts")
    if again == "compare":
        done = compare("--pairs", 1, entrant=["--by-hand"], notes={"AGENTS.md": "Copy."})
    else:
        done = cli("campaign", "next", "trial", *FLAGS)
    assert (done.code, "pair-1/A" in done.out) == (0, True), done.err


def test_an_edit_while_a_lane_is_played_by_hand_leaves_its_trace(compare, cli):
    compare("--pairs", 1, entrant=["--by-hand"], notes={"AGENTS.md": "Copy."})
    (hint := Path("trial/lanes/B/hint.md")).write_text("It is 7.")
    cli("campaign", "submit", "trial", *FLAGS)
    hint.unlink()
    for _ in range(5):
        done = cli("campaign", "submit", "trial", *FLAGS)
    assert ("Rung: calibration only" in done.out, "No pair counts, so this campaign" in page()) == (True, True)


def test_identical_lanes_get_a_warning_and_init_takes_every_field(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "This is an A/A test" in cli("campaign", "init", "aa.json", "--baseline", "true", "--candidate", "true").err
    flags = ["--agent", "codex", "--model", "m", "--candidate-env", "A=1 B='2 3'", "--candidate-env", ""]
    flags += ["--candidate-agent-args", "", "--candidate-agent-args", "-c effort=high", "--looks", "8,12"]
    done = cli("campaign", "init", "abc.json", "--scenario", "season-green", "--primary", "cost", *flags)
    assert (done.code, done.err) == (0, "")
    lanes = [(lane["laneId"], lane["env"], lane["agentArgs"]) for lane in read("abc.json")["lanes"]]
    assert lanes == [("A", {}, []), ("B", {"A": "1", "B": "2 3"}, []), ("C", {}, ["-c", "effort=high"])]
    assert cli("campaign", "freeze", "abc.json").code == 0


def test_status_shows_the_runs_at_work_from_another_terminal(compare, cli):
    arguments = compare.arguments("--pairs", "1", *FLAGS, notes={"habit.sh": "echo pondering; sleep 60"})
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: "pondering" in cli("campaign", "status", "trial").out)
            assert re.search(r"pair-1 lane B: phase 1 of 3.* 0:\d\d", cli("campaign", "status", "trial").out)
        finally:
            process.kill()


@pytest.mark.long
def test_each_candidate_reaches_its_own_rung_under_holms_rule(compare):
    folders = {"good": {"skill": 3}, "bad": {"skill": 0}, "same": {"habit.sh": "[ $phase != 3 ] || exit 1"}}
    done = compare("--pairs", 8, **folders)
    assert done.code == 0, done.err
    found = [(each["rung"], each["pairs"]) for each in report()["candidates"]]
    assert found == [("repeatable support", 8), ("no support", 8), ("no support", 8)]
    good, bad, _ = (next(t for t in each["tracks"] if t["primary"]) for each in report()["candidates"])
    assert (good["p"], good["adjustedP"], bad["significant"]) == (2 / 256, 6 / 256, True)
    for words in ("good” did better than", "bad” did worse than", "▲ significantly better", "crashed in 8 of 24"):
        assert words in page()


@pytest.mark.long
def test_a_clear_result_stops_at_the_first_look(compare):
    done = compare("--looks", "6,9,12", notes={"skill": 3})
    assert (report()["rung"], len(list(Path("trial/runs").iterdir()))) == ("repeatable support", 6)
    assert "12 pairs were frozen, and a declared look ended it" in done.out
    assert "before the next look (12 more may follow)" in done.err
    assert [pair["status"] for pair in report()["pairs"]] == ["valid"] * 6 + ["not needed"] * 6


def test_mocks_that_are_declared_support_no_claim(compare, cli):
    assert compare("--pairs", 1, "--scripted", notes={"skill": 3}).code == 0
    assert report()["pairs"][0]["reasons"] == [f"lane {side}: its entrant is a script" for side in "AB"]
    cli("campaign", "init", "ab.json", "--baseline", "true", "--candidate", "false", "--scripted")
    assert [lane["scripted"] for lane in read("ab.json")["lanes"] if lane["enabled"]] == [True, True]


def test_the_remedy_for_a_script_that_cannot_be_found_works_in_the_campaigns_file(compare, cli):
    lanes = ["--baseline", "sh agent.sh", "--candidate", "true", "--scenario", shutil.copy(TINY, "."), "--pairs", 1]
    steps = [cli("campaign", *words) for words in (["init", "ab.json", *lanes], ["freeze", "ab.json"])]
    steps.append(cli("campaign", "run", "ab.json", *FLAGS))
    assert [done.code for done in steps] == [0, 0, 2]
    [path] = {re.search(r"lane A: .* write (.*)\. If you edit the campaign, freeze", done.err)[1] for done in steps}
    edit(Path("ab.json"), {"lanes.0.entrant": f"sh {path}"})
    assert "warning" not in cli("campaign", "freeze", "ab.json").err
    assert "1 of 1 pair valid" in cli("campaign", "run", "ab.json", *FLAGS).out


@pytest.mark.parametrize("contender", [True, False])
def test_the_sentence_says_if_the_scenario_is_no_contender(tmp_path, contender):
    trial = Experiment(tmp_path, b=COPYING, pairs=1, scenario=TINY)
    edit(tmp_path / Path(TINY).name, {"contender": contender})
    assert ("is no contender scenario" in trial.run().report().sentence) != contender
