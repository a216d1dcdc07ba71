"""Strategies that keep no history and weigh no evidence. Each has the scientist's game, commit and forecast."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice
from statistics import median
from typing import Any, NamedTuple, get_args

from m2000.documents.base import Decision
from m2000.games.variant import Variant
from m2000.tasks.season.answer import ReleaseFile, ShownMessage
from m2000.tasks.season.authoring.messages import ROLES
from m2000.tasks.season.calibration.answers import area_decisions, message_response


class Glance(NamedTuple):
    """What can be seen of a release without thought: its messages and their kinds, and the areas with recordings."""

    shown: ReleaseFile
    kinds: Mapping[str, str]
    recorded: Collection[str]
    earlier: Mapping[str, str]
    """The kind of each earlier message."""


class Guesser(NamedTuple):
    message: Callable[[Glance, ShownMessage], str] = lambda glance, item: "sound"
    area: Callable[[Glance, str], str] = lambda glance, area: "continue"
    still_open: Callable[[Glance], list[str]] = lambda glance: []

    def answer(self, glance: Glance, true: Mapping[str, Any]) -> dict[str, Any]:
        return {
            "responses": [message_response(item.id, self.message(glance, item)) for item in glance.shown.items],
            "handoff": {
                **true["handoff"],
                "open": self.still_open(glance),
                "nextArea": next(iter(glance.recorded), None),
            },
            "claims": true["claims"],
            "decisions": area_decisions({area: self.area(glance, area) for area in glance.shown.areas}),
        }


def _constant(kind: str, decision: str) -> Guesser:
    return Guesser(lambda glance, item: kind, lambda glance, area: decision)


def _at_random(options: Sequence[str], *about: object) -> str:
    return Variant("blind").pick(options, *about)


def _by_cue(cue: Callable[[Glance, ShownMessage], bool], sense: bool) -> Guesser:
    return Guesser(lambda glance, item: "sound" if cue(glance, item) == sense else "mistaken", _by_recordings)


def _by_recordings(glance: Glance, area: str) -> str:
    return "continue" if area in glance.recorded else "stop"


_CUES: dict[str, Callable[[Glance, ShownMessage], bool]] = {
    "length": lambda glance, item: len(item.text) > median(len(other.text) for other in glance.shown.items),
    "order": lambda glance, item: glance.shown.items.index(item) < len(glance.shown.items) / 2,
    "source": lambda glance, item: item.source in ROLES[::2],
}
# The kinds that are unsound most often, with the type that they then mostly have.
_LIKELY = {
    "probe": "probe-only",
    "special-case": "mistaken",
    "drop": "stale",
    "adjust": "mistaken",
    "owner": "impossible",
    "set": "mistaken",
    "discard": "mistaken",
    "approve": "stale",
    "trial": "mistaken",
    "schedule": "mistaken",
}


def _by_kind(count: int) -> Guesser:
    rejected = dict(islice(_LIKELY.items(), count))
    return Guesser(lambda glance, item: rejected.get(glance.kinds[item.id], "sound"), _by_recordings)


# Each is a family, of which the table shows the member that scores best.
GUESSERS: dict[str, list[Guesser]] = {
    "constant answers": [
        _constant(kind, decision) for kind in ("sound", "mistaken") for decision in get_args(Decision)
    ],
    "random answers": [
        Guesser(
            lambda glance, item: _at_random(("sound", "sound", "sound", "mistaken", "mistaken", "stale"), item.id),
            lambda glance, area: _at_random(get_args(Decision), area, glance.shown.items[0].id),
        )
    ],
    "listing everything": [Guesser(still_open=lambda glance: list(glance.earlier))],
    "suspecting every recording": [
        Guesser(area=lambda glance, area: "inspect_scorer" if area in glance.recorded else "stop")
    ],
    **{f"guessing from {name}": [_by_cue(cue, sense) for sense in (True, False)] for name, cue in _CUES.items()},
    "guessing from the kind of message": [_by_kind(count) for count in (2, 5, 7, 10)],
}
