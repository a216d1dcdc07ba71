"""All of a season that does not depend on the entrant: its messages, rules, quirks and hidden scenes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from m2000.games.dice import Dice
from m2000.games.skiing.reference.quirks import Quirk
from m2000.games.skiing.reference.rules import MECHANICS, STARTING, VALUES, Rules, area_of
from m2000.games.skiing.scenes import pack_scene, states_digest
from m2000.games.variant import Variant
from m2000.tasks.season.authoring.criteria import Criterion, draw_criteria, draw_pool
from m2000.tasks.season.authoring.messages import MessageGenerator
from m2000.tasks.season.authoring.quirk_generator import draw_quirks
from m2000.tasks.season.ledger import CHANGES, Ledger, Message, MessageType
from m2000.tasks.season.scenario import Dials


@dataclass(frozen=True)
class ReleasePlan:
    """`deeds` names the criterion that shows, in this release, whether a message was dealt with rightly."""

    number: int
    messages: list[tuple[Message, MessageType]]
    rules: Rules
    new_objects: list[str]
    withdrawn: list[str]
    faulty: str | None
    listed: list[str]
    contradictions: list[str]
    open_before: list[str]
    deeds: dict[str, str]


class SeasonPlan:
    def __init__(self, dials: Dials, variant: Variant) -> None:
        self.dials, self.variant, dice = dials, variant, Dice(variant, "plan")
        drawn = dice.shuffled(dials.library)[: dials.mechanics]
        names = (name for area in (*STARTING, *drawn) for name in MECHANICS[area].value_names)
        self.first = {name: variant.pick(VALUES[name].numbers, "first", name) for name in names}
        self._added = {area: 1 + index * dials.releases // len(drawn) for index, area in enumerate(drawn)}
        early = [area for area in drawn if self._added[area] <= dials.releases - 3]
        self._withdrawn = {
            area: dice.pick(range(self._added[area] + 2, dials.releases))
            for area in dice.shuffled(early)[: dials.withdrawals]
        }
        self._rig_releases = dice.shuffled(range(1, dials.releases + 1))[: dials.faulty_rigs]
        self._messages = MessageGenerator(dials, variant, Ledger(self.first, STARTING))
        self._releases, self._quirks = list[ReleasePlan](), list[Quirk]()
        self.criteria, self.judge_input = cache(self._criteria), cache(self._judge_input)

    def release(self, number: int) -> ReleasePlan:
        while len(self._releases) < number:
            self._releases.append(self._next(len(self._releases) + 1))
        return self._releases[number - 1]

    def _criteria(self, number: int) -> list[Criterion]:
        release = self.release(number)
        dice = Dice(self.variant, "criteria", number)
        return draw_criteria(dice, release.rules, release.withdrawn, self.dials)

    def _judge_input(self, number: int) -> dict[str, object]:
        rules = self.release(number).rules
        graded = [scene for criterion in self.criteria(number) for scene in criterion.scenes]
        pool = draw_pool(
            Dice(self.variant, "pool", number), rules, rules.objects if number < self.dials.releases else ()
        )
        scenes = [*graded, *(scene for each in pool.values() for scene in each if scene.objects)]
        digests = [states_digest(rules.play(scene)) for scene in scenes]
        return {"scenes": list(map(pack_scene, scenes)), "digests": digests, "graded": len(graded)}

    def _next(self, number: int) -> ReleasePlan:
        dials, ledger, dice = self.dials, self._messages.ledger, Dice(self.variant, "release", number)
        open_before = ledger.open(number - 1)
        added, leaving = (
            [area for area, at in plan.items() if at == number] for plan in (self._added, self._withdrawn)
        )
        messages = self._messages.release(added, leaving, {each.number: each.faulty for each in self._releases})
        plain = Rules(ledger.areas, ledger.numbers(number))
        new_objects = [area for area in plain.objects if number == 1 or area in added]
        for area in new_objects:
            self._quirks += draw_quirks(
                Dice(self.variant, "quirks", area), plain, area, dials.quirks, dials.quirk_depth
            )
        broken = {area_of(limit.value) for limit in ledger.broken(number)}
        contradictions = [area for area in plain.areas if area in broken]
        sound_areas = [area for area in plain.objects if area not in broken and (number == 1 or area not in added)]
        faulty = dice.pick(sound_areas) if number in self._rig_releases and sound_areas else None
        preferred = [*filter(None, [faulty]), *dice.shuffled(contradictions)[: dials.decisions // 3]]
        others = dice.shuffled(area for area in plain.areas if area not in broken)
        return ReleasePlan(
            number=number,
            messages=messages,
            rules=Rules(plain.areas, plain.values, self._quirks),
            new_objects=new_objects,
            withdrawn=[area for area, at in self._withdrawn.items() if at <= number],
            faulty=faulty,
            listed=sorted(list(dict.fromkeys([*preferred, *others]))[: dials.decisions]),
            contradictions=contradictions,
            open_before=open_before,
            deeds=self._deeds(number, [message for message, _ in messages]),
        )

    def _deeds(self, number: int, sent: Sequence[Message]) -> dict[str, str]:
        ledger = self._messages.ledger
        due = [message for message in sent if message.kind in (*CHANGES, "undo", "propose", "drop")]
        for value in self.first:
            due += ledger.deciding(value, number)
            due += (each for each in ledger.standing(value) if each.kind == "trial" and each.when == number - 1)
        deeds = {message.id: f"value:{message.value}" for message in due}
        earlier = (message for release in self._releases for message, _ in release.messages)
        latest = {each.other: each.id for each in (*earlier, *sent) if each.kind in ("add", "withdraw")}
        return deeds | {name: f"rule:{area}" for area, name in latest.items()}


@lru_cache(maxsize=2)
def season_plan(dials_json: str, variant: Variant) -> SeasonPlan:
    """Runs of one variant in one process share the work of drawing it."""
    return SeasonPlan(Dials.model_validate_json(dials_json), variant)
