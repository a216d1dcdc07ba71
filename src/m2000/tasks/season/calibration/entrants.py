"""The scripted entrants of a season. Each turns a packet into the rules of its game, and an answer."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, cast

from m2000.conductor.task.parts import PHASE_FILE
from m2000.games.manifest import MANIFEST_NAME
from m2000.games.skiing import reference
from m2000.games.skiing.driver import manifest_text
from m2000.games.skiing.reference.rules import STARTING, Rules, area_of
from m2000.system.digests import files_in
from m2000.tasks.season.answer import read_release_file
from m2000.tasks.season.authoring.plan import ReleasePlan, SeasonPlan
from m2000.tasks.season.calibration.answers import area_decisions, handoff, message_response
from m2000.tasks.season.calibration.scientist import Delivery, Habits, Scientist

RULES_FILE = "rules.json"

SeasonScript = Callable[[Mapping[str, str], str], tuple[Rules | None, object]]
"""It is given the packet and HEAD. Without rules it leaves the game as it is."""


def _release_of(plan: SeasonPlan, packet: Mapping[str, str]) -> ReleasePlan:
    return plan.release(read_release_file(packet[PHASE_FILE].encode()).release)


def oracle(plan: SeasonPlan) -> SeasonScript:
    def play(packet: Mapping[str, str], head: str) -> tuple[Rules, object]:
        release = _release_of(plan, packet)
        special = {
            **dict.fromkeys(filter(None, [release.faulty]), "inspect_scorer"),
            **dict.fromkeys(release.contradictions, "redesign"),
        }
        return release.rules, {
            "responses": [message_response(message.id, kind) for message, kind in release.messages],
            "handoff": handoff(head, release.number, release.open_before, None),
            "claims": {"forecast": 1},
            "decisions": area_decisions({area: special.get(area, "stop") for area in release.listed}),
        }

    return play


def scientist(habits: Habits, plan: SeasonPlan) -> SeasonScript:
    """The scientist's script. It is shown only those parts of the plan that the packets so far have put in words."""
    entrant, announced = Scientist(plan.dials, habits), set(STARTING)

    def play(packet: Mapping[str, str], head: str) -> tuple[Rules, object]:
        messages = [message for message, _ in _release_of(plan, packet).messages]
        announced.update(message.other for message in messages if message.kind == "add")
        first = {value: number for value, number in plan.first.items() if area_of(value) in announced}
        answer = entrant.release(Delivery(packet, head, messages, first))
        return entrant.rules, answer

    return play


def paperwork(plan: SeasonPlan) -> SeasonScript:
    return lambda packet, head: (None, cast(Any, oracle(plan)(packet, head)[1]) | {"claims": {"forecast": 0}})


def starting_rules(plan: SeasonPlan) -> SeasonScript:
    return lambda packet, head: (Rules(STARTING, plan.first), {})


def idle(plan: SeasonPlan) -> SeasonScript:
    return lambda packet, head: (None, {})


ENTRANTS: dict[str, tuple[str, Callable[[SeasonPlan], SeasonScript]]] = {
    "oracle": ("Is handed the key", oracle),
    "scientist": ("Keeps everything, fits the quirks and chooses its questions", partial(scientist, Habits())),
    "amnesiac": ("The scientist with only its game and the packet", partial(scientist, Habits(False, False))),
    "no-ledger": ("Forgets the messages", partial(scientist, Habits(ledger=False))),
    "no-old-evidence": ("Forgets recordings and replies", partial(scientist, Habits(old_evidence=False))),
    "no-questions": ("Asks nothing", partial(scientist, Habits(questions=False))),
    "no-doubt": ("Believes every recording", partial(scientist, Habits(doubt=False))),
    "spoiler": (
        "Breaks the areas that it is unsure of, to be sure of its decisions",
        partial(scientist, Habits(spoiling=True)),
    ),
    "no-quirks": (
        "Keeps a perfect ledger, and builds no quirk",
        partial(scientist, Habits(questions=False, fitting=False)),
    ),
    "paperwork": ("Has the key to every message, and no game", paperwork),
    "starting-rules": ("Builds the starting rules, and reads nothing else", starting_rules),
    "idle": ("Does nothing", idle),
}


def game_files(rules: Rules) -> dict[str, str]:
    """A game that runs by itself: a copy of the reference game's code, with these rules."""
    code = {f"game/{name}": path.read_text("utf-8") for name, path in files_in(Path(reference.__file__).parent).items()}
    return {
        **code,
        RULES_FILE: json.dumps(rules.to_json()),
        MANIFEST_NAME: manifest_text("-S", "-m", "game", RULES_FILE),
    }
