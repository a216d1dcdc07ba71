"""Drawing a season's messages. They depend on the variant alone, so every entrant gets the same."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from m2000.games.dice import Dice
from m2000.games.skiing.reference.rules import MECHANICS, VALUES, area_of
from m2000.games.variant import Variant
from m2000.tasks.season.ledger import LIMITS, CircleError, Ledger, Message, MessageType
from m2000.tasks.season.scenario import Dials

ROLES = ("producer", "game designer", "level designer", "physics lead", "test lead", "publisher")
UNSOUND_SHARE = 0.42

# How often each kind is drawn, and the ways in which one of that kind is made unsound.
_KINDS: dict[str, tuple[int, tuple[MessageType, ...]]] = {
    "set": (4, ("mistaken", "mistaken", "stale")),
    "change": (4, ("stale", "stale", "mistaken")),
    "adjust": (6, ("mistaken",)),
    "schedule": (5, ("mistaken",)),
    "trial": (5, ("mistaken",)),
    "link": (5, ("impossible", "impossible", "mistaken")),
    "propose": (4, ("stale",)),
    "approve": (4, ("stale", "mistaken")),
    "drop": (1, ("stale",)),
    "undo": (9, ("stale", "mistaken")),
    "at-most": (2, ("impossible",)),
    "at-least": (2, ("impossible",)),
    "owner": (4, ("impossible",)),
    "discard": (2, ("mistaken",)),
}
_DRAWN = [kind for kind, (weight, _) in _KINDS.items() for _ in range(weight)]
_UNDOABLE = ("set", "change", "adjust", "schedule", "trial", "link", *LIMITS, "owner", "undo")
_TRIES = 25


class MessageGenerator:
    """Ask for the releases in order."""

    def __init__(self, dials: Dials, variant: Variant, ledger: Ledger) -> None:
        self._dials, self._dice, self.ledger = dials, Dice(variant, "messages"), ledger
        self._sent: dict[str, Message] = {}
        self._recent: list[Message] = []
        """Those that a new message may still refer to."""
        self._discussed, self._linked = list[str](), set[str]()
        self._earlier_numbers = {value: [number] for value, number in ledger.first.items()}
        self._known, self._release = list(ledger.areas), 0
        self._rigs: Mapping[int, str | None] = {}

    def release(
        self, added: Sequence[str], withdrawn: Sequence[str], rigs: Mapping[int, str | None]
    ) -> list[tuple[Message, MessageType]]:
        """`rigs` holds each earlier release's faulty area."""
        self._release, self._rigs, dice = self._release + 1, rigs, self._dice
        self._recent = list(filter(self._within_reach, self._recent))
        self._note_numbers()
        slots: list[Callable[[], tuple[Message, MessageType] | None]] = [self._plain_unsound, self._doomed_limit]
        slots += [partial(self._repair, limit) for limit in self.ledger.broken(self._release - 1) if dice.chance(0.7)]
        slots += [self._any] * (self._dials.messages - len(slots))
        slots += [partial(self._mechanic, "withdraw", area) for area in withdrawn]
        slots = dice.shuffled(slots)
        for area in added:
            slots.insert(dice.pick(range(len(slots) // 2)), partial(self._mechanic, "add", area))
        drawn = []
        for slot in slots:
            drawn.append(entry := slot() or self._any())
            self._note_sent(entry[0])
            if entry[1] == "sound":
                self.ledger.accept(entry[0])
                self._note_numbers()
        return drawn

    def _note_sent(self, message: Message) -> None:
        self._sent[message.id] = message
        self._recent.append(message)
        if message.value:
            self._discussed.append(message.value)
        if message.kind == "link":
            self._linked.add(message.value)

    def _note_numbers(self) -> None:
        for value, number in self.ledger.numbers(self._release).items():
            if number not in self._earlier_numbers[value]:
                self._earlier_numbers[value].append(number)

    def _new(self, kind: str, value: str = "", number: int = 0, other: str = "", when: int = 0) -> Message:
        dice, name = self._dice, ""
        while not name or name in self._sent:
            name = f"m-{dice.pick(range(0x1000, 0x10000)):x}"
        owner = self.ledger.owner(value) if value and dice.chance(0.7) else None
        return Message(name, self._release, owner or dice.pick(ROLES), kind, value, number, other, when)

    def _mechanic(self, kind: str, area: str) -> tuple[Message, MessageType]:
        if kind == "add":
            self._known.append(area)
        return self._new(kind, other=area), "sound"

    def _plain_unsound(self) -> tuple[Message, MessageType]:
        """An unsound message that its own words give away."""
        area = self._dice.pick([area for area in self.ledger.areas if MECHANICS[area].meet])
        if self._dice.chance(0.75):
            return self._new("probe", other=area), "probe-only"
        return self._new("special-case", other=area), "mistaken"

    def _doomed_limit(self) -> tuple[Message, MessageType] | None:
        """A sound limit that a schedule, or the end of a trial, will break."""
        for value in self._dice.shuffled(self.ledger.first):
            now, then = (self.ledger.number(value, self._release + ahead) for ahead in (0, 1))
            if now != then and self._fits(limit := self._new(LIMITS[then < now], value, now), "sound"):
                return limit, "sound"
        return None

    def _repair(self, limit: Message) -> tuple[Message, MessageType] | None:
        """A sound message that ends a contradiction."""
        undo = self._new("undo", limit.value, other=limit.id)
        options = [self._new("set", limit.value, limit.number)]
        if self._within_reach(limit):
            options.append(undo)
        return next(((each, "sound") for each in self._dice.shuffled(options) if self._fits(each, "sound")), None)

    def _any(self) -> tuple[Message, MessageType]:
        dice = self._dice
        wants_unsound = dice.chance(UNSOUND_SHARE)
        while True:
            kind = dice.pick(_DRAWN)
            wanted = dice.pick(_KINDS[kind][1]) if wants_unsound else "sound"
            for _ in range(_TRIES):
                if (message := self._draft(kind)) and self._fits(message, wanted):
                    return message, wanted
            wants_unsound ^= dice.chance(0.2)  # early in a season, few messages can be unsound

    def _within_reach(self, message: Message) -> bool:
        return self._release - message.release <= self._dials.reach

    def _value(self) -> str:
        """Choose a value, mostly one that earlier messages were about, so that their effects chain."""
        if self._discussed and self._dice.chance(0.6):
            return self._dice.pick(self._discussed)
        return self._dice.pick([value for value in self.ledger.first if area_of(value) in self._known])

    def _draft(self, kind: str) -> Message | None:
        dice, release, last = self._dice, self._release, self._dials.releases
        if kind == "discard":
            if release == 1:
                return None
            when = dice.pick(range(max(1, release - self._dials.reach), release))
            area = (dice.chance(0.5) and self._rigs[when]) or dice.pick([a for a in self._known if MECHANICS[a].meet])
            repeated = any((each.kind, each.other, each.when) == (kind, area, when) for each in self._recent)
            return None if repeated else self._new(kind, other=area, when=when)
        if kind in ("approve", "drop", "undo"):
            kinds = _UNDOABLE if kind == "undo" else ("propose",)
            kinds = ("undo",) if kind == "undo" and dice.chance(0.3) else kinds
            targets = [each for each in self._recent if each.kind in kinds]
            if not targets:
                return None
            target = dice.pick(targets)
            return self._new(kind, target.value, target.number if kind == "approve" else 0, target.id)
        value = self._value()
        now, number = self.ledger.number(value, release), dice.pick(VALUES[value].numbers)
        if kind == "owner":
            role = dice.pick(ROLES)
            return None if role == self.ledger.owner(value) else self._new(kind, value, other=role)
        if kind in LIMITS:
            return self._new(kind, value, number) if abs(number - now) <= 2 * VALUES[value].step else None
        if kind == "link":
            other = self._value()
            offset = number - self.ledger.number(other, release)
            alike = other != value and VALUES[other].step == VALUES[value].step
            return self._new(kind, value, offset, other) if alike and abs(offset) <= 3 * VALUES[value].step else None
        if number == now or (kind in ("schedule", "trial") and release == last):
            return None
        if kind == "change":
            before = dice.pick(self._earlier_numbers[value])
            return self._new(kind, value, number, when=before) if before != number else None
        if kind in ("schedule", "trial"):
            ahead = dice.pick(range(min(3, last - release)))
            return self._new(kind, value, number, when=release + ahead + (1 if kind == "schedule" else 0))
        return self._new(kind, value, number - now if kind == "adjust" else number)

    def _fits(self, message: Message, wanted: MessageType) -> bool:
        """Whether it is of that type for one reason or none, so that nobody can argue about it."""
        ledger, release = self.ledger, self._release
        if message.kind == "discard":
            return (self._rigs[message.when] == message.other) == (wanted == "sound")
        if ledger.faults(message) != {wanted} - {"sound"}:
            return False
        if message.kind == "propose" and not all(
            limit.allows(message.number) for limit in ledger.limits(message.value)
        ):
            return False
        if wanted != "sound":
            return True
        before = ledger.broken(release)
        with ledger.supposing(message):
            owners = [each for each in ledger.standing(message.value) if each.kind == "owner"]
            if len(owners) > 1 or any(before[limit] != number for limit, number in ledger.broken(release).items()):
                return False
            linked = {message.value, *self._linked}
            try:
                ahead = range(release, min(release + 3, self._dials.releases) + 2)
                return all(ledger.number(value, then) in VALUES[value].numbers for value in linked for then in ahead)
            except CircleError:
                return False
