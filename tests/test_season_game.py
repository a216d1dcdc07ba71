"""The reference game. Each mechanic brings its own examples, so a new one is tested without a line here."""

import re

import pytest

from m2000.conductor.task.registry import find_scenario
from m2000.games.dice import Dice
from m2000.games.skiing.reference.rules import MECHANICS, STARTING, VALUES, Rules
from m2000.games.skiing.reference.scene import Scene, Thing
from m2000.games.skiing.scenes import draw_playtest, follow
from m2000.games.variant import Variant
from m2000.tasks.season.authoring.criteria import draw_criteria
from m2000.tasks.season.authoring.explanations import explanations
from m2000.tasks.season.authoring.quirk_generator import draw_quirks
from m2000.visual.art import sprite

DIALS = find_scenario("season-green").dials.model_copy(update={"playtests": 0})
FIRST = {name: value.most for name, value in VALUES.items()}
EXAMPLES = [(name, example) for name, mechanic in MECHANICS.items() for example in mechanic.examples]


@pytest.mark.parametrize(("name", "example"), EXAMPLES, ids=[name for name, _ in EXAMPLES])
def test_example(name, example):
    rules = Rules(dict.fromkeys([*STARTING, name]), FIRST | {f"{name}.{key}": n for key, n in example.values.items()})
    last = rules.play(Scene(example.skier, tuple(Thing(*each) for each in example.objects), example.inputs.split()))[-1]
    assert {field: last.get(field, 0) for field in example.ends} == example.ends


@pytest.mark.parametrize("name", MECHANICS)
def test_the_wording_names_every_value_and_step(name):
    mechanic = MECHANICS[name]
    assert (mechanic.name, bool(mechanic.examples)) == (name, True)
    assert set(re.findall(r"`(\w+\.\w+)`", mechanic.text)) == set(mechanic.value_names)
    assert set(map(int, re.findall(r"Step (\d+)", mechanic.text))) == set(mechanic.steps)
    assert ("is tall" in mechanic.text) == mechanic.tall
    assert all(f"`{field}`" in mechanic.text for field in mechanic.lost_in_crash)
    assert not mechanic.meet or sprite(name, 40, 0, mechanic.draw).getbbox()


def test_there_are_twelve_mechanics_and_no_two_share_a_step():
    assert len(MECHANICS.keys() - set(STARTING)) >= 12
    steps = [number for mechanic in MECHANICS.values() for number in mechanic.steps]
    assert len(steps) == len(set(steps))


@pytest.mark.parametrize("name", MECHANICS)
def test_each_number_of_each_value_can_be_told_from_its_neighbours(name):
    for pick in (0, -1):
        rules = Rules(
            dict.fromkeys([*STARTING, name]),
            FIRST | {v: r.numbers[pick] for v, r in MECHANICS[name].value_names.items()},
        )
        criteria = {each.id: len(each.scenes) for each in draw_criteria(Dice(Variant(name)), rules, [], DIALS)}
        assert [criteria.get(f"value:{value}") for value in MECHANICS[name].value_names] == [2] * len(
            MECHANICS[name].values
        )


def test_no_rule_reads_style_and_the_true_effects_are_always_an_explanation():
    dice, plain = Dice(Variant("x")), Rules(MECHANICS, FIRST)
    rules = Rules(MECHANICS, FIRST, [quirk for kind in plain.objects for quirk in draw_quirks(dice, plain, kind, 4, 3)])
    for _ in range(40):
        states, meetings, _ = follow(rules, scene := draw_playtest(dice, rules, 3))
        true = tuple((meeting, rules.effect_at(meeting)) for meeting in meetings)
        assert true in explanations(plain, scene, states)
        assert true in explanations(plain, scene, states[-1:])
