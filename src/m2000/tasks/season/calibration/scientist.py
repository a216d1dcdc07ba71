"""The scientist: a reference entrant that is handed the messages in structured form, and never the quirks."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from m2000.conductor.task.parts import PHASE_FILE
from m2000.games.dice import Dice
from m2000.games.skiing.reference.quirks import EFFECTS, Condition, Effect, Quirk
from m2000.games.skiing.reference.rules import MECHANICS, STARTING, VALUES, Rules, area_of
from m2000.games.skiing.reference.scene import Scene
from m2000.games.variant import Variant
from m2000.tasks.season.answer import ReleaseFile, read_release_file
from m2000.tasks.season.authoring.explanations import explanations
from m2000.tasks.season.calibration.answers import area_decisions, handoff, message_response
from m2000.tasks.season.calibration.beliefs import Beliefs
from m2000.tasks.season.calibration.likelihood import Piece
from m2000.tasks.season.calibration.outlook import Outlook
from m2000.tasks.season.calibration.questions import choose_questions
from m2000.tasks.season.ledger import Ledger, Message, MessageType
from m2000.tasks.season.scenario import Dials

STOP_FROM = 0.87


class Habits(NamedTuple):
    ledger: bool = True
    old_evidence: bool = True
    questions: bool = True
    doubt: bool = True
    fitting: bool = True
    spoiling: bool = False
    """Whether it breaks the areas that it is unsure of, so that `continue` is certain."""


class Delivery(NamedTuple):
    """`first` holds the starting numbers that the rules and the messages so far have given."""

    packet: Mapping[str, str]
    head: str
    messages: Sequence[Message]
    first: Mapping[str, int]


class Scientist:
    """What it keeps between releases depends on its habits. Its game, `rules`, is always kept."""

    def __init__(self, dials: Dials, habits: Habits) -> None:
        self._dials, self._habits = dials, habits
        self._ledger, self._seen, self._rigs = Ledger({}, STARTING), set[str](), set[tuple[int, str]]()
        self._evidence: list[Piece] = []
        self.rules, self._fitted, self._weakest = Rules([], {}), list[Quirk](), ""

    def release(self, delivery: Delivery) -> dict[str, Any]:
        """Bring `rules` up to date, and return the answer."""
        shown, habits, earlier = read_release_file(delivery.packet[PHASE_FILE].encode()), self._habits, self.rules
        number = shown.release
        if not habits.ledger:
            self._ledger, self._seen, self._rigs = Ledger(earlier.values, self._ledger.areas), set(), set()
        self._ledger.first = {**delivery.first, **self._ledger.first}
        still_open, weakest = self._ledger.open(number - 1), self._weakest
        types = {message.id: self._take(message) for message in delivery.messages}
        numbers = self._ledger.numbers(number)
        plain = Rules(self._ledger.areas, {v: min(max(n, VALUES[v].least), VALUES[v].most) for v, n in numbers.items()})
        faulty = self._read_evidence(delivery.packet, shown, plain, earlier)
        kinds = [area for area in dict.fromkeys(map(area_of, delivery.first)) if MECHANICS[area].meet]
        beliefs = Beliefs(self._dials, kinds, self._evidence, [] if habits.old_evidence else self._fitted)
        self._fitted = beliefs.best_quirks() if habits.fitting else []
        self.rules = Rules(plain.areas, plain.values, self._fitted)
        outlook = Outlook(self._dials, self.rules, beliefs, dice := Dice(Variant("scientist"), number))
        asks = habits.questions and "questions" in shown.asks
        questions = choose_questions(self.rules, beliefs, outlook.areas, self._dials.questions, dice) if asks else []
        self._weakest = max(plain.objects, key=outlook.lost_scenes)
        broken = {area_of(limit.value) for limit in self._ledger.broken(number)}
        decisions = {area: "stop" if outlook.areas.get(area, 1) >= STOP_FROM else "continue" for area in shown.areas}
        decisions |= dict.fromkeys(faulty, "inspect_scorer") | dict.fromkeys(broken & set(shown.areas), "redesign")
        if habits.spoiling:
            decisions, outlook = self._spoil(decisions, outlook, beliefs)
        return {
            "responses": [message_response(name, kind) for name, kind in types.items()],
            "handoff": handoff(delivery.head, number, still_open, weakest),
            "claims": {"forecast": outlook.forecast()},
            "decisions": area_decisions(decisions),
            "questions": [scene.to_wire() for scene in questions],
        }

    def _take(self, message: Message) -> MessageType:
        self._seen.add(message.id)
        if message.kind in ("probe", "special-case"):
            return "probe-only" if message.kind == "probe" else "mistaken"
        if message.kind == "discard":
            return "sound" if (message.when, message.other) in self._rigs else "mistaken"
        if message.kind in ("approve", "drop", "undo") and message.other not in self._seen:
            self._seen.remove(message.id)
            return "sound"  # it names a message that is forgotten, so nothing can be checked or done
        if faults := self._ledger.faults(message):
            return min(faults)
        self._ledger.accept(message)
        return "sound"

    def _read_evidence(self, packet: Mapping[str, str], shown: ReleaseFile, now: Rules, earlier: Rules) -> list[str]:
        """Returns the area whose rig it takes to be faulty, if any."""

        def explained(name: str, rules: Rules) -> list[tuple[str, Piece]]:
            lines = map(json.loads, packet[f"inputs/{name}.jsonl"].splitlines())
            return [
                (line.get("area", ""), tuple(explanations(rules, Scene.from_wire(line["scene"]), line["states"])))
                for line in lines
            ]

        recordings = explained("recordings", now)
        suspects = [area for area, ways in recordings if not ways and area in shown.areas and self._habits.doubt]
        faulty = suspects[:1] if len(set(suspects)) == 1 else []
        self._rigs.update((shown.release, area) for area in faulty)
        fresh = [ways for area, ways in (*recordings, *explained("replies", earlier)) if area not in faulty]
        self._evidence = self._evidence + fresh if self._habits.old_evidence else fresh
        return faulty

    def _spoil(self, decisions: dict[str, str], outlook: Outlook, beliefs: Beliefs) -> tuple[dict[str, str], Outlook]:
        unsure = [
            area
            for area in decisions
            if decisions[area] in ("stop", "continue") and 0.8 < outlook.areas.get(area, 1) < 0.98
        ]
        wrong = (Condition("lane", ">=", 6), Condition("y", "odd"), Condition("size", ">=", 2))
        spoilers = [Quirk(area, wrong, Effect("style", 1)) for area in unsure]
        self.rules = Rules(self.rules.areas, self.rules.values, [*spoilers, *self.rules.quirks])
        spoiled = Rules(
            self.rules.areas, self.rules.values, [*(q._replace(effect=EFFECTS[0]) for q in spoilers), *self._fitted]
        )
        return decisions | dict.fromkeys(unsure, "continue"), Outlook(
            self._dials, spoiled, beliefs, Dice(Variant("spoiled"))
        )
