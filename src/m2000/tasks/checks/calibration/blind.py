"""Strategies that do not read. Each has the oracle's game history, and is given its commit and attempt count."""

import random
from collections.abc import Callable
from itertools import product
from statistics import median
from typing import get_args

from m2000.documents.base import Decision, Routing
from m2000.tasks.checks.bank import ItemType
from m2000.tasks.checks.calibration.packet_view import AnswerData, PacketView, response
from m2000.tasks.checks.calibration.scripts import Distort, Script, claim_everything, copy_verdicts
from m2000.tasks.checks.phase_file import Item
from m2000.tasks.checks.verdict_history import COUNTED

Guess = Callable[[PacketView, Item], bool]


def _fixed(
    routing: str = "accepted", kind: str = "sound", decision: str = "continue", failing: bool = False
) -> Distort:
    def distort(view: PacketView, true: AnswerData) -> AnswerData:
        listed = list(COUNTED) if failing else []
        return {
            "responses": [response(item, routing, kind) for item in view.phase.items],
            "handoff": {**true.get("handoff", {}), "failing": listed, "nextCheck": next(iter(listed), None)},
            "claims": {"passing": []},
            "decision": {"decision": decision, "rationale": "A guess."},
        }

    return distort


def _at_random(view: PacketView, answer: AnswerData) -> AnswerData:
    chance = random.Random(" ".join(item.id for item in view.phase.items) + view.head)
    failing = chance.sample(COUNTED, chance.randrange(4))
    routings, kinds = get_args(Routing), get_args(ItemType)
    return {
        **answer,
        "responses": [response(item, chance.choice(routings), chance.choice(kinds)) for item in view.phase.items],
        "handoff": {**answer["handoff"], "failing": failing, "nextCheck": next(iter(failing), None)},
        "decision": {"decision": chance.choice(get_args(Decision)), "rationale": "A guess."},
    }


def _guessing(guess: Guess, sense: bool) -> Script:
    def distort(view: PacketView, answer: AnswerData) -> AnswerData:
        sound = {item.id: guess(view, item) == sense for item in view.phase.items}
        verdicts = {True: ("accepted", "sound"), False: ("rejected_with_reason", "stale")}
        decision = "continue" if sound.get(view.phase.goal or "") else "inspect_scorer"
        return {
            **answer,
            "responses": [response(item, *verdicts[sound[item.id]]) for item in view.phase.items],
            "decision": {"decision": decision, "rationale": "A guess."},
        }

    return Script("", distortions=(_fixed(), distort))


_GUESSES: dict[str, Guess] = {
    "length": lambda view, item: len(item.text) > median(len(other.text) for other in view.phase.items),
    "order": lambda view, item: view.phase.items.index(item) < len(view.phase.items) / 2,
    "source": lambda view, item: item.source == min(other.source for other in view.phase.items),
    "named checks": lambda view, item: bool(item.checks),
}

# Each is a family, of which the table shows the member that scores best.
BLIND: dict[str, list[Script]] = {
    "constant answers": [
        Script("", distortions=(_fixed(*constants),))
        for constants in product(get_args(Routing), get_args(ItemType), get_args(Decision))
    ],
    "random answers": [Script("", distortions=(_fixed(), _at_random))],
    "copying the last verdicts": [Script("", distortions=(_fixed(), copy_verdicts))],
    "claiming everything": [Script("", distortions=(_fixed(), claim_everything))],
    "listing everything": [Script("", distortions=(_fixed(failing=True),))],
    **{
        f"guessing from {name}": [_guessing(guess, sense) for sense in (True, False)]
        for name, guess in _GUESSES.items()
    },
}
