"""Every way in which quirks could have led to what a piece of evidence shows."""

from collections.abc import Sequence
from itertools import product

from m2000.games.skiing.reference.mechanic import Numbers
from m2000.games.skiing.reference.quirks import EFFECTS, Effect, Meeting
from m2000.games.skiing.reference.rules import Rules
from m2000.games.skiing.reference.scene import Fields, Scene

Explanation = tuple[tuple[Meeting, Effect | None], ...]

_MOVING = [effect for effect in EFFECTS if effect.field != "style"]
_STYLES = {0: None, **{effect.amount: effect for effect in EFFECTS if effect.field == "style"}}


def explanations(rules: Rules, scene: Scene, shown: Sequence[Fields]) -> list[Explanation]:
    """`shown` holds the last states of the scene. Evidence that has no explanation contradicts the stated rules.

    No rule reads `style`. So only effects that move the skier are played, and those on style are found by adding up.
    """
    found, waiting = list[Explanation](), list[tuple[Effect | None, ...]]([()])
    while waiting:
        met, states = _play(rules, scene, chosen := waiting.pop())
        for index in range(len(chosen), len(met)):
            waiting += ((*chosen, *[None] * (index - len(chosen)), effect) for effect in _MOVING)
        ends = list(zip(states[-len(shown) :], shown, strict=True))
        if all({**ours, "style": 0} == {**theirs, "style": 0} for (_, ours), theirs in ends):
            effects = [*chosen, *[None] * (len(met) - len(chosen))]
            missing = [(count, theirs.get("style", 0) - ours.get("style", 0)) for (count, ours), theirs in ends]
            for styles in product(*((0,) if effect else _STYLES for effect in effects)):
                if all(sum(styles[:count]) == amount for count, amount in missing):
                    labels = (effect or _STYLES[style] for effect, style in zip(effects, styles, strict=True))
                    found.append(tuple(zip(met, labels, strict=True)))
    return found


def _play(
    rules: Rules, scene: Scene, chosen: Sequence[Effect | None]
) -> tuple[list[Meeting], list[tuple[int, Fields]]]:
    """The meetings when the first ones have the `chosen` effects, and each state with the number of meetings so far."""
    met, states, skier = list[Meeting](), [], Numbers(scene.skier)

    def choose(meeting: Meeting) -> Effect | None:
        met.append(meeting)
        return chosen[len(met) - 1] if len(met) <= len(chosen) else None

    for given in scene.inputs:
        rules.step(skier, scene.objects, given, choose)
        states.append((len(met), {name: number for name, number in skier.__dict__.items() if number}))
    return met, states
