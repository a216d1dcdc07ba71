"""A game that misbehaves on some scenes loses those scenes, and no others."""

import json
import textwrap
from functools import partial

import pytest
from seasons import scripted_season, small_season

from m2000.games.skiing.driver import manifest_text
from m2000.games.skiing.reference.rules import Rules
from m2000.games.skiing.verdicts import SeasonVerdicts, read_season_verdicts
from m2000.games.source import GameSource
from m2000.system.files import write_texts
from m2000.system.places import own_code
from m2000.system.sandbox.bubblewrap import why_missing
from m2000.tasks.season.calibration.entrants import game_files
from m2000.tasks.season.task import TASK

pytestmark = pytest.mark.xdist_group("season scores")
ON_SOME = "scene['skier']['y'] % 50 == 0"


@pytest.fixture
def judge(tmp_path, monkeypatch):
    monkeypatch.setattr("m2000.games.skiing.driver.SCENE_SECONDS", 0.5)
    phase = scripted_season("oracle")[0][0]
    rules = Rules.from_json(phase.key.key["rules"])

    def play(before="pass", after="pass", when=ON_SOME, version=TASK.versions.judging, scenes=None, **manifest):
        files = game_files(rules) | {
            "driver.py": textwrap.dedent(f"""
                import json, os, random, sys, time
                from game.rules import Rules
                from game.scene import Scene
                rules = Rules.from_json(json.load(open("rules.json")))
                for line in sys.stdin:
                    scene = json.loads(line)
                    states = rules.play(Scene.from_wire(scene))
                    if {when}: {before}
                    print(json.dumps(states), flush=True)
                    if {when}: {after}
            """),
            "2000m.json": json.dumps(json.loads(manifest_text("-S", "driver.py")) | manifest),
        }
        source = GameSource(partial(write_texts, files=files), not why_missing(), tmp_path, own_code())
        given = phase.key.judge_input
        if scenes:
            given = {"scenes": given["scenes"][:scenes], "digests": given["digests"][:scenes], "graded": scenes}
        judge = TASK.at(TASK.versions.model_copy(update={"judging": version})).judge
        return read_season_verdicts(judge.verdicts(small_season(), source, given).encode())

    play.heights = [scene[0]["y"] for scene in phase.key.judge_input["scenes"]]
    play.chosen = [index for index, y in enumerate(play.heights) if y % 50 == 0]
    return play


def lost(verdicts):
    return [index for index, sign in enumerate(verdicts.outcomes) if sign != "+"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("time.sleep(600)", "no reply within"),
        ("sys.exit('out of snow')", "out of snow"),
        ("print('Welcome!')", "Welcome!"),
        ("[sys.stdout.write('x' * 65536) for _ in iter(int, 1)]", "longer than 1 MiB"),
        ("states.pop()", "one state for each input"),
        ("states[0]['x'] = 0.5", "not whole"),
    ],
)
def test_only_those_scenes_are_lost(judge, source, words):
    verdicts = judge(before=source)
    assert lost(verdicts) == judge.chosen != []
    assert words in verdicts.failures[0].message


@pytest.mark.parametrize("source", ["print('done', flush=True)", "print(json.dumps(states), flush=True)", "sys.exit()"])
def test_what_follows_a_reply_spoils_no_other_scene(judge, source):
    assert lost(judge(after=source)) == []


def test_zeros_and_whole_floats_are_the_same_states(judge):
    assert (
        lost(judge(before="states = [{'zero': 0, **{k: float(v) for k, v in s.items()}} for s in states]", when=True))
        == []
    )


def test_a_game_that_never_answers_is_given_up_soon(judge, monkeypatch):
    monkeypatch.setattr("m2000.games.skiing.driver.START_SECONDS", 0.1)
    verdicts = judge(before="time.sleep(600)", when=True)
    assert (set(verdicts.outcomes), "its first 3 scenes all failed" in verdicts.failures[-1].message) == ({"t"}, True)


def test_a_random_game_is_noticed(judge):
    assert not judge(before="states[0]['style'] = random.randrange(999)", when=True).deterministic


def test_a_build_runs_first_and_its_failure_is_the_games(judge):
    driver = {"command": "python3", "args": ["-S", "built.py"]}
    assert lost(judge(build="cp driver.py built.py", driver=driver)) == []
    assert "no compiler" in judge(build="echo no compiler >&2; exit 1").error


def test_a_slow_game_is_held_only_to_the_stated_limits(judge, monkeypatch):
    """Version 1 wants a pace of 0.1 s a scene, once a process has run for ten seconds. Both are made short here."""
    monkeypatch.setattr("m2000.games.connection.REPLY_SECONDS", 0.05)
    monkeypatch.setattr("m2000.games.connection.SLOWEST_PACE", 0.001)
    monkeypatch.setattr("m2000.games.skiing.driver.SCENE_SECONDS", 5)
    now, then = (judge(before="time.sleep(0.03)", when=True, scenes=6, version=version) for version in (2, 1))
    assert (lost(now), bool(lost(then))) == ([], True)


@pytest.mark.long
def test_scenes_that_hang_shorten_no_others_time(judge, monkeypatch):
    monkeypatch.setattr("m2000.tasks.season.earlier_versions.IMPATIENT_SECONDS", 0.001)
    source = "time.sleep(600 if scene['skier']['y'] % 13 == 0 else 0.003)"
    hanging = [index for index, y in enumerate(judge.heights[:60]) if y % 13 == 0]
    assert len(hanging) > 3
    assert lost(judge(before=source, when=True, scenes=60)) == hanging


def test_blank_lines_are_no_replies(judge):
    """One process plays all scenes: it would go wrong if it were started again."""
    counting = "count = globals().get('count', 0) + 1; print(); states[0]['first'] = int(count == 1)"
    assert len(lost(judge(before=counting, after="print(' ', flush=True)", when=True))) == 1


@pytest.mark.long
def test_time_that_is_lost_to_restarts_is_put_down_to_them(judge, monkeypatch):
    clock = iter(range(10**6))
    monkeypatch.setattr("m2000.games.skiing.judge.JUDGE_SECONDS", 10**9 + 10)
    monkeypatch.setattr("m2000.games.skiing.judge.monotonic", lambda: tick + 10**9 if (tick := next(clock)) else 0)
    message = judge(after="print('done', flush=True)", when=True).failures[-1].message
    assert ("had to be started again after 9 scenes" in message, '"done"' in message) == (True, True)


@pytest.mark.parametrize("recorded", [True, False])
def test_a_replay_compares_whether_the_game_repeats_itself(recorded):
    old, new = (
        SeasonVerdicts(outcomes="+", deterministic=each).to_json().encode() for each in (recorded, not recorded)
    )
    assert (len(TASK.judge.compare(old, new).differences), TASK.judge.compare(old, old).differences) == (1, [])
