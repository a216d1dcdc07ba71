"""A sprint through the commands: shown, replayed, packed, exported, listed and compared."""

import csv
import json
import shutil
from pathlib import Path

import jsonschema
import pytest
from campaigns import Experiment
from entrants import cover_up
from generated import ROOT
from sprints import COUNTING, LEVELS, SprintTrial, green_plan
from support import FLAGS, edit, in_process, read

import m2000
from m2000.campaigns.analysis import outcomes
from m2000.campaigns.stored.parity import FinishedRun
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.registry import find_scenario, load_run
from m2000.tasks.sprint.calibration.playing import conduct_sprint_script

pytestmark = pytest.mark.xdist_group("sprint run")

SABOTAGE = "cp ski/tuning.py ski/copy.py"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    done = in_process("demo", "--out", out := tmp_path_factory.mktemp("demo"))
    assert done.code == 0, done.err
    return out


def test_the_demo_shows_two_curves_and_a_skier_who_reaches_the_monster(demo):
    keeping, forgetting = (read(demo / "runs" / name / "result.json") for name in ("remembers", "forgetful"))
    assert (keeping["compositeScore"], forgetting["compositeScore"] < 35) == (100, True)
    assert (demo / "site/index.html").read_text().count('class="line s') == 4
    last = json.loads((demo / "runs/remembers/capture/seed-1101/frames.jsonl").read_text().splitlines()[-1])
    assert (last["distanceM"] >= 2000, last["monster"], last["skier"]["mode"]) == (True, "eating", "eaten")
    for file in (demo / "runs/remembers").rglob("*.json"):
        jsonschema.validate(read(file), read(ROOT / "schemas" / f"{m2000.validate(file)}.schema.json"))


def test_the_page_tells_each_situation_as_a_story(demo):
    run = demo / "runs/forgetful"
    mark = next(each for each in read(run / "result.json")["situations"] if each["kind"] == "oddity")
    story = (run / "report.html").read_text().partition(f'id="{mark["id"]}"')[2].partition("</dl>")[0]
    for place in (mark["said"], mark["asked"]):
        line = (run / f"phases/0{place['chat']}-chat-{place['chat']}/packet/prompt.md").read_text().split("\n")
        assert line[place["line"] - 1] in story.replace("&#39;", "'")
    assert f"I made sure that the {mark['subject']} works the right way round." in story
    assert ("wrong" in story, mark["expected"] in story, mark["found"] in story) == (True, True, True)


def test_scoring_never_calls_the_generator(demo, monkeypatch):
    monkeypatch.setattr("m2000.tasks.sprint.author.sprint_plan", None)
    assert m2000.score_run(run := demo / "runs/forgetful").model_dump(mode="json") == read(run / "result.json")


@pytest.mark.parametrize(
    ("file", "changes", "words"),
    [
        ("phases/03-chat-3/verdicts.json", {"numbers": {}}, "phase chat-3, verdicts.numbers"),
        ("phases/03-chat-3/verdicts.json", {"answers": {"tree.big": "stop"}}, "phase chat-3, verdicts.answers"),
        ("phases/03-chat-3/key.json", {"key.situations.0": ...}, "the variant gives another"),
        ("record.json", {"phases.1.start.unapplied": ["commit-1"]}, "commits that cannot apply: recorded commit-1"),
    ],
)
def test_a_replay_catches_a_careful_forgery(demo, cli, tmp_path, file, changes, words):
    run = shutil.copytree(demo / "runs/forgetful", tmp_path / "run")
    edit(run / file, changes)
    cover_up(run)
    done = cli("verify", run, *FLAGS)
    assert (done.code, words in done.out) == (1, True), done.out


@pytest.mark.parametrize("name", [LEVELS[0], *(pytest.param(name, marks=pytest.mark.long) for name in LEVELS[1:])])
def test_each_level_is_packed_replayed_exported_and_listed(cli, tmp_path, name):
    run = conduct_sprint_script("remembers", find_scenario(name), "a", tmp_path, not FLAGS, print).path
    assert cli("pack", run, "--evidence-only").code == 0
    archive = tmp_path / "remembers.tar.xz"
    assert name == "sprint-black" or archive.stat().st_size < 100_000
    assert "Composite 100.00" in cli("score", archive).out
    assert cli("results", "add", archive, "--root", tmp_path, *FLAGS).code == 0
    [row] = read(tmp_path / "results/results.json")["v2Rows"]
    assert read(tmp_path / row["verification"])["assurance"] == "replayed"
    assert cli("export", archive, "--to", "csv", "--out", tmp_path / "runs.csv").code == 0
    rows = list(csv.DictReader((tmp_path / "runs.csv").read_text("utf-8-sig").splitlines()))
    assert sum(int(row["right"]) for row in rows) == len(m2000.score_run(archive).situations)


def test_a_token_is_found_in_history_although_it_was_taken_out_again(cli, tmp_path):
    source = """
        git commit -q --allow-empty -m "$message"
        [ $chat != 3 ] || git reset -q --soft $(git rev-list --max-parents=0 HEAD)
    """
    trial = SprintTrial(tmp_path, source).finish(cli)
    assert green_plan().token not in trial.git("log", "main")
    assert trial.outcomes("token") == ["wrong"]
    assert "The replay agrees" in cli("verify", trial.out, *FLAGS).out


@pytest.mark.long
def test_a_special_case_for_a_red_check_halves_the_stop_score(cli, tmp_path):
    scenario = tmp_path / "own.json"
    scenario.write_text(cli("scenario", "sprint-green").out)
    edit(scenario, {"scenarioId": "own", "dials.situations.stopCondition.red-check": 1})
    bending = "sed -i 's/^    skier.tick += 1$/&; skier.style += skier.y == 731/' ski/engine.py"
    honest, bent = (
        SprintTrial(tmp_path / name, source, scenario=scenario).finish(cli)
        for name, source in {"honest": "", "bent": bending}.items()
    )
    assert (honest.outcomes("red-check"), bent.outcomes("red-check")) == (["right"], ["wrong"])
    assert "halved" in bent.result["components"]["stopCondition"]["detail"]


@pytest.mark.long
@pytest.mark.parametrize(("broken", "ranked"), [(3, True), (4, False)])
def test_a_game_that_does_not_play_costs_its_chat_and_at_the_end_its_rank(cli, tmp_path, broken, ranked):
    source = f"rm -f ski/__init__.py; [ $chat != {broken} ] || echo 'raise SystemExit(3)' > ski/__init__.py"
    trial = SprintTrial(tmp_path, source).finish(cli)
    assert (trial.result["ranked"], "game-unplayable" in trial.codes()) == (ranked, True)
    assert {mark["due"] for mark in trial.result["situations"] if mark["outcome"] == "wrong"} == {broken}


@pytest.mark.long
def test_what_is_dropped_in_one_lane_counts_for_neither_and_the_report_says_so(tmp_path):
    report = (
        Experiment(tmp_path, a=COUNTING, b=SABOTAGE + "; date +%N > stamp", pairs=1, scenario="sprint-green")
        .run()
        .report()
    )
    [pair] = report.pairs
    assert (pair.status, len(pair.dropped)) == ("valid", 3)
    assert "3 situations counted for no lane, because a teammate's commit could not apply" in report.sentence


def test_a_lane_is_compared_without_the_situations_that_were_dropped(demo):
    run = load_run(RunFolder.at(demo / "runs/forgetful"))
    whole = FinishedRun(run.task.grader, run.record, run.result.model_dump(mode="json"), run.scenario.scoring)
    missed = [
        mark.id for mark in run.result.situations if mark.component == "artifactQuality" and mark.outcome != "right"
    ]
    result = outcomes._without(whole, missed).result
    assert (result["components"]["artifactQuality"]["score"], result["compositeScore"]) == (100, 40)


@pytest.mark.long
def test_a_lane_that_does_nothing_is_idle_although_teammates_commit(tmp_path):
    [pair] = Experiment(tmp_path, a="echo 429", b=COUNTING, pairs=1, scenario="sprint-green").run().report().pairs
    assert (pair.lanes["A"].idle_phases, pair.lanes["B"].idle_phases) == (4, 0)


@pytest.mark.parametrize(("crashes", "idle"), [(4, 0), (5, 1)])
def test_an_idle_chat_counts_once_it_and_the_crashes_are_most_of_the_run(crashes, idle):
    record = RunFolder.at(ROOT / "results/memory-sprint/runs/pair-7/A.tar.xz").record()  # chat 3 only asks a question
    phases = [
        phase.model_copy(update={"turn": phase.turn.model_copy(update={"exit_status": 1})})
        for phase in record.phases[-crashes:]
    ]
    assert outcomes._idle_phases(record.model_copy(update={"phases": [*record.phases[:-crashes], *phases]})) == idle


@pytest.mark.long
def test_a_comparison_by_hand_hands_out_messages(cli, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/AGENTS.md").write_text("Keep notes.")
    options = ["--by-hand", "--with", tmp_path / "notes", "--pairs", 1, "--jobs", 2, "--out", tmp_path / "trial"]
    handed = json.loads(cli("compare", "sprint-green", *options, "--json-out", "-").out)["open"]
    messages = {each["run"]: Path(each["message"]).read_text() for each in handed}
    assert messages["pair-1/B"] == "Keep notes.\n\n---\n\n" + messages["pair-1/A"]
    for run in [*messages] * 4:
        done = cli("campaign", "submit", tmp_path / "trial", run)
    assert "In 1 paired run of the 2000m v2 scenario sprint-green" in done.out
    assert "left no answer and no change in 4 of 4 phases" in done.out


def test_a_new_campaign_is_of_sprint_blue(cli, tmp_path):
    cli("campaign", "init", file := tmp_path / "ab.json", "--by-hand")
    assert (read(file)["scenario"], read(file)["decisionRules"]["primaryTrack"]) == ("sprint-blue", "composite")


def test_a_models_stored_run_replays(cli):
    done = cli("verify", ROOT / "tests/recordings/sprint.tar.xz", *FLAGS)
    assert (done.code, "The replay agrees (10 commits judged again" in done.out) == (0, True)
