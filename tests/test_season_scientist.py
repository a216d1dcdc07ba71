"""How the scientist fits quirks to evidence, and chooses its questions."""

from functools import cache

import numpy as np
import pytest

from m2000.conductor.task.registry import find_scenario
from m2000.games.dice import Dice
from m2000.games.skiing.reference.rules import Rules
from m2000.games.skiing.scenes import draw_area_scene, follow
from m2000.games.variant import Variant
from m2000.tasks.season.authoring.explanations import explanations
from m2000.tasks.season.authoring.plan import season_plan
from m2000.tasks.season.calibration.beliefs import Beliefs
from m2000.tasks.season.calibration.grammar import NONE, grammar_of
from m2000.tasks.season.calibration.likelihood import Likelihood
from m2000.tasks.season.calibration.questions import choose_questions

DIALS = find_scenario("season-black").dials


@cache
def true_game():
    return season_plan(DIALS.model_dump_json(), Variant("a")).release(1).rules


def scenes_of(kind, count, purpose):
    dice = Dice(Variant(purpose))
    drawn = (draw_area_scene(dice, true_game(), kind) for _ in range(count))
    return [scene for scene in drawn if follow(true_game(), scene).meetings]


def evidence_from(scenes):
    return [tuple(explanations(true_game(), scene, true_game().play(scene)[-1:])) for scene in scenes]


def test_adding_a_quirk_gives_the_likelihood_of_the_whole_theory():
    grammar = grammar_of(DIALS.quirk_depth)
    likelihood = Likelihood(grammar, evidence_from(scenes_of("mogul", 12, "evidence")))
    further = grammar.apart[700].nonzero()[0][::10]
    added = likelihood.logs_with(np.array([[700]]), np.array([[3]]), np.zeros_like(further), further)
    for effect in range(NONE):
        sets, effects = np.array([[700] * len(further), further]), np.array([[3], [effect]]).repeat(len(further), 1)
        assert added[:, effect] == pytest.approx(likelihood.logs(sets, effects), abs=1e-3)
    assert np.ptp(added) > 5


def test_enough_evidence_gives_the_quirks_and_turns_the_questions_elsewhere():
    true = true_game()
    beliefs = Beliefs(DIALS, ["mogul", "ramp"], evidence_from(scenes_of("mogul", 90, "evidence")), [])
    fitted = Rules(true.areas, true.values, beliefs.best_quirks())
    assert np.mean([fitted.play(scene) == true.play(scene) for scene in scenes_of("mogul", 200, "hidden")]) > 0.9
    questions = choose_questions(fitted, beliefs, {"mogul": 0.5, "ramp": 0.5}, 4, Dice(Variant("questions")))
    assert {thing.kind for scene in questions for thing in scene.objects} == {"ramp"}
