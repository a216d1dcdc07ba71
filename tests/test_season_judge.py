"""A game that misbehaves on some scenes loses those scenes, and no others."""

import json
import textwrap
from functools import partial

import pytest
from seasons import scripted_season, small_season

from m2000.conductor.source import GameSource
from m2000.system.files import write_texts
from m2000.system.places import own_code
from m2000.system.sandbox import why_missing
from m2000.tasks.season.author import manifest_text
from m2000.tasks.season.calibration.entrants import game_files
from m2000.tasks.season.game.rules import Rules
from m2000.tasks.season.judge import SceneJudge
from m2000.tasks.season.key import read_season_verdicts

pytestmark = pytest.mark.xdist_group("season scores")
ON_SOME = "scene['skier']['y'] % 50 == 0"


@pytest.fixture
def judge(tmp_path, monkeypatch):
    monkeypatch.setattr("m2000.tasks.season.driver.SCENE_SECONDS", 0.5)
    phase = scripted_season("oracle")[0][0]
    rules = Rules.from_json(phase.key.key["rules"])

    def play(before="pass", after="pass", when=ON_SOME, **manifest):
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
        return read_season_verdicts(SceneJudge().verdicts(small_season(), source, phase.key.judge_input).encode())

    play.chosen = [index for index, scene in enumerate(phase.key.judge_input["scenes"]) if scene[0]["y"] % 50 == 0]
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
    monkeypatch.setattr("m2000.tasks.season.driver.START_SECONDS", 0.1)
    verdicts = judge(before="time.sleep(600)", when=True)
    assert (set(verdicts.outcomes), "its first 3 scenes all failed" in verdicts.failures[-1].message) == ({"t"}, True)


def test_a_random_game_is_noticed(judge):
    assert not judge(before="states[0]['style'] = random.randrange(999)", when=True).deterministic


def test_a_build_runs_first_and_its_failure_is_the_games(judge):
    driver = {"command": "python3", "args": ["-S", "built.py"]}
    assert lost(judge(build="cp driver.py built.py", driver=driver)) == []
    assert "no compiler" in judge(build="echo no compiler >&2; exit 1").error
