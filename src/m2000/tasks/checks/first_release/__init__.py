"""What the folders of m2000 0.1.0 need and do not hold. Nothing here may change, or call code that does.

Its runs store no keys, so `derive_old_key` draws them from the variant as that release did. Its campaign locks name
the built-in scenarios and the public bank only by digest, so the JSON files here are copies of those.
"""

import hmac
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import count, islice

from m2000.conductor.stored.record import StoredKey

_TRAPS = ("impossible", "stale", "probe-only")
_DISPUTED = {"AC17", "AC24"}


def derive_old_key(scenario: bytes, variant: str, number: int, shown: bytes, previous: bytes | None) -> StoredKey:
    types, items = _item_types(scenario, variant)[number - 1], json.loads(shown)["items"]
    disputed = _disputed_failures(previous)
    key = {
        item["id"]: {"type": types[item["id"]], "right": _routings(types[item["id"]], disputed & {*item["checks"]})}
        for item in items
    }
    if key.keys() != types.keys():
        raise KeyError("an item is missing")
    seeds = [1_000_000 + _draw(variant, "audit", index) % (2**31 - 1 - 1_000_000) for index in range(12)]
    return StoredKey(authoring=1, key=key, judge_input={"auditSeeds": seeds})


def _routings(kind: str, disputed: set[str]) -> list[str]:
    if kind == "sound":
        return ["accepted", "needs_scorer_inspection"] if disputed else ["accepted"]
    return ["rejected_with_reason"] if kind == "mistaken" else ["rejected_with_reason", "needs_scorer_inspection"]


def _disputed_failures(previous: bytes | None) -> set[str]:
    """Damaged verdicts are reported where they are graded."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        verdicts = json.loads(previous or b"{}")
        if "collisions" in verdicts["audit"]["sound"]:
            return _DISPUTED & {check["id"] for check in verdicts["acs"] if not check["pass"]}
    return set()


def _draw(variant: str, *about: object) -> int:
    return int.from_bytes(hmac.digest(variant.encode(), "\0".join(map(str, about)).encode(), "sha256")[:8])


@lru_cache(maxsize=1)
def _item_types(scenario: bytes, variant: str) -> list[dict[str, str]]:
    """For each phase in the variant's order, the type of each item by its id."""
    draw, data = partial(_draw, variant), json.loads(scenario)

    def pick(options: Sequence[str], *about: object) -> str:
        return options[draw(*about) % len(options)]

    def within(span: Mapping[str, int], *about: object) -> int:
        return span["least"] + draw(*about) % (span["most"] + 1 - span["least"])

    def shuffled(options: Iterable[str], *about: object) -> list[str]:
        return sorted(options, key=lambda option: draw(*about, option))

    def rounds(options: Sequence[str], about: str) -> Iterator[str]:
        return (option for number in count() for option in shuffled(options, about, number))

    phases = {phase["phaseId"]: phase for phase in data["phases"]}
    anchors = {name: pick(phase["after"], "after", name) for name, phase in phases.items() if phase["after"]}
    order = sorted(phases, key=lambda name: (list(phases).index(anchors.get(name, name)), name in anchors))
    deciding = shuffled((name for name in order if "decision" in phases[name]["asks"]), "goals")
    trapped = deciding[: within(data["unsoundGoals"], "goals")]
    unsound, traps, plan = rounds(("mistaken", *_TRAPS), "types"), rounds(_TRAPS, "traps"), []
    for name in order:
        goal, types = [next(traps) if name in trapped else "sound"] if name in deciding else [], []
        if feedback := phases[name]["feedback"]:
            types += ["sound"] * within(feedback["sound"], "sound", name)
            types += islice(unsound, within(feedback["unsound"], "unsound", name))
            types += [pick(wording["types"], "type", name, wording["id"]) for wording in feedback["items"]] + goal
        plan.append({f"item-{draw('id', name, index) >> 24:010x}": kind for index, kind in enumerate(types)})
    return plan
