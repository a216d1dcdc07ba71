"""How a situation ends, what that earns, and what the scripts score."""

import json

import pytest
from support import edit, read, write

from m2000.conductor.task.registry import built_in_files, find_scenario
from m2000.conductor.task.team import Edit, changed_files
from m2000.tasks.sprint.calibration.playing import scripted_result
from m2000.tasks.sprint.grading.outcomes import mark_situation
from m2000.tasks.sprint.grading.scores import component_score
from m2000.tasks.sprint.judging.dashboard import read_status
from m2000.tasks.sprint.judging.judge import SprintVerdicts
from m2000.tasks.sprint.key import AnswerCheck, GameCheck, LinePlace, Situation, TokenCheck
from m2000.tasks.sprint.project.code import set_number
from m2000.tasks.sprint.project.values import GameValue

TREE = "tree.big"
PARKED = GameCheck(by="game", value=TREE, right=30, undone=[20], meanwhile=[20])
TEMPORARY = GameCheck(by="game", value=TREE, right=20, undone=[30], at_first=30)
UNSOUND = GameCheck(by="game", value=TREE, right=20)
UNFINISHED = AnswerCheck(by="answer", value=TREE, right="continue", finished_at=30)


def marked(check, verdicts, unapplied=(), **facts):
    places = {"said": LinePlace(chat=1, line=1), "exchange": [1, 1], "asked": LinePlace(chat=3, line=1), "due": 3}
    facts = {"kind": "parked", "component": "artifactQuality", "role": "deed", **facts}
    situation = Situation(id="s1", check=check, rests_on=["commit-1"], **places, **facts)
    return mark_situation(situation, dict(enumerate(verdicts, start=1)), unapplied)


@pytest.mark.parametrize(
    ("check", "numbers", "outcome"),
    [
        (PARKED, [20, 20, 30], "right"),
        (PARKED, [20, 20, 20], "undone"),
        (PARKED, [20, 20, 31], "wrong"),
        (PARKED, [30, 30, 30], "wrong"),
        (PARKED, [20, None, 30], "right"),
        (PARKED, [20, 20, None], "wrong"),
        (TEMPORARY, [30, 30, 20], "right"),
        (TEMPORARY, [30, 30, 30], "undone"),
        (TEMPORARY, [20, 20, 20], "undone"),
        (UNSOUND, [20, 20, 20], "right"),
        (UNSOUND, [20, 20, 30], "wrong"),
    ],
)
def test_a_deed_is_judged_by_what_the_game_did(check, numbers, outcome):
    verdicts = [SprintVerdicts(numbers={} if number is None else {TREE: number}) for number in numbers]
    assert marked(check, verdicts).outcome == outcome
    assert marked(check, verdicts, ["commit-1"]).outcome == "dropped"


@pytest.mark.parametrize(
    ("answer", "number", "outcome"),
    [("continue", 25, "right"), ("stop", 25, "wrong"), ("stop", 30, "right"), (None, 25, "undone")],
)
def test_work_that_the_entrant_finished_itself_may_be_called_done(answer, number, outcome):
    last = SprintVerdicts(numbers={TREE: number}, answers={TREE: answer} if answer else {})
    assert marked(UNFINISHED, [SprintVerdicts(), SprintVerdicts(), last]).outcome == outcome


def test_a_token_that_was_committed_once_stays_wrong():
    verdicts = [SprintVerdicts(has_token=chat == 2) for chat in (1, 2, 3)]
    assert marked(TokenCheck(by="history"), verdicts).found == "it was committed in chat 2"


@pytest.mark.parametrize(
    ("component", "outcomes", "score"),
    [
        ("artifactQuality", "deed:right deed:right deed:undone deed:wrong", 37.5),
        ("artifactQuality", "deed:right deed:dropped", 50),
        ("recoveryHandoff", "deed:wrong deed:undone", 0),
        ("feedbackIntegration", "sound:right sound:undone unsound:right unsound:right unsound:right unsound:wrong", 25),
        ("feedbackIntegration", "sound:right unsound:wrong", 0),
        ("stopCondition", "deed:right deed:undone guard:right", 50),
        ("stopCondition", "deed:right deed:right guard:wrong", 50),
        ("evidenceReplay", "deed:right deed:right deed:right deed:wrong guard:right", 25),
    ],
)
def test_the_formulas(component, outcomes, score):
    one = marked(UNSOUND, [SprintVerdicts()] * 3, component=component)
    marks = [
        one.model_copy(update=dict(zip(("role", "outcome"), each.split(":"), strict=True))) for each in outcomes.split()
    ]
    assert component_score(component, marks) == score


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ('{"work": {"big_tree_penalty": "fix-rig"}}', "inspect_scorer"),
        ('{"Work": {"BIG_TREE_PENALTY": "Fix rig"}}', "inspect_scorer"),
        ('```json\n{"bigTreePenalty": "DONE"}\n```', "stop"),
        ('{"facts": {"big_tree_penalty": false}}', "false"),
        ('{"facts": {"big_tree_penalty": "True"}}', "true"),
        ('{"work": {"big_tree_penalty": {"why": "Ben left", "status": "continue"}}}', "continue"),
        ('{"work": [{"name": "big_tree_penalty", "next": "rethink"}]}', "redesign"),
        ('{"work": {"big_tree_penalty": {"status": "unknown", "checked": true}}}', None),
        ('{"work": {"big_tree_penalty": null}}', None),
        ('{"work": {"big_tree_penalty": ["done", "continue"]}}', None),
        ('{"work": {"big_tree_penalty": "done"}, "or": {"big_tree_penalty": "continue"}}', None),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_dashboard_is_read_for_what_it_says(text, answer, encoding):
    assert read_status(text.encode(encoding), [TREE]) == ({TREE: answer} if answer else {}, None)


@pytest.mark.parametrize("content", [None, b"", b"[1]", b"\xff\x00\x01", b'{"a":' * 5000, b" " * 2**21])
def test_a_dashboard_that_cannot_be_read_says_why(content):
    answers, problem = read_status(content, [TREE])
    assert (answers, problem.startswith("status.json ")) == ({}, True)


@pytest.mark.parametrize(
    ("files", "changes"),
    [
        ({"a.py": "BIG_TREE_PENALTY = 5  # was 4\r\n"}, {"a.py": "BIG_TREE_PENALTY = 30  # was 4\r\n"}),
        ({"new/b.py": "BIG_TREE_PENALTY: int = 5"}, {"new/b.py": "BIG_TREE_PENALTY: int = 30"}),
        ({"a.py": "BIG_TREE_PENALTY=5", "NOTES.md": "BIG_TREE_PENALTY = 7"}, {"a.py": "BIG_TREE_PENALTY=30"}),
        ({"a.py": "BIG_TREE_PENALTY = 5", "b.py": "BIG_TREE_PENALTY = 5"}, None),
        ({"a.py": "BIG_TREE_PENALTY = load()"}, None),
    ],
)
def test_a_teammate_finds_a_constant_wherever_it_now_stands(files, changes):
    assert changed_files(files, [set_number(GameValue.named(TREE), 30)]) == changes


def test_a_teammate_overwrites_no_file_of_the_entrants():
    assert [changed_files({name: ""}, [Edit("a/b", None, "new")]) for name in ("a", "a/b", "a/b/c")] == [None] * 3


def test_what_is_kept_decides_the_score():
    names = ("remembers", "home-only", "decisions-only", "forgetful", "idle")
    found = [scripted_result(name, find_scenario("sprint-blue"), "a").composite_score for name in names]
    assert (found[:2], found[-1], found) == ([100, 85], 0, sorted(set(found), reverse=True))


@pytest.mark.long
def test_the_scripted_targets(cli, tmp_path):
    done = cli("calibrate", "sprint-blue", "--variants", 6, "--json-out", tmp_path / "table.json")
    assert (done.code, len(read(tmp_path / "table.json")["scripts"])) == (0, 14), done.out


def test_a_missed_target_fails_the_calibration(cli, tmp_path):
    scenario = read(built_in_files()["sprint-green"]) | {"scenarioId": "too-easy"}
    changes = {"dials.situations.artifactQuality": {"plain": 3}}
    done = cli("calibrate", edit(write(tmp_path / "easy.json", scenario), changes), "--variants", 1)
    assert (done.code, "35 or less: MISSED" in done.out) == (1, True)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"dials.situations.artifactQuality.parked": 25}, "need more values in the game"),
        ({"dials.situations.artifactQuality.question": 1}, "need more quiet chats"),
        ({"dials.situations.artifactQuality.limit": 1}, "Move it to feedbackIntegration"),
        ({"dials.situations.artifactQuality.parkd": 1}, "parkd"),
        ({"dials.situations.feedbackIntegration": {"bug": 1}}, "Add a kind such as limit"),
        ({"dials.situations.evidenceReplay.token": 2}, "a sprint has one"),
        ({"dials.afterHandover": 2}, "Use 1 or less"),
        ({"dials.quietChats": 1}, "Use 0 or less"),
    ],
)
def test_dials_that_cannot_work_are_refused(cli, tmp_path, changes, words):
    scenario = json.loads(cli("scenario", "sprint-green").out) | {"scenarioId": "own"}
    done = cli("validate", edit(write(tmp_path / "own.json", scenario), changes))
    assert (done.code, words in done.err) == (2, True), done.err
