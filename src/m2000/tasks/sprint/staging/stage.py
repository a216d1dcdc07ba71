"""The stage on which a sprint's situations are set: the team, the chats, and all that only one story may use."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from m2000.conductor.task.team import Edit, Person, TeamCommit
from m2000.documents.scores.findings import ComponentName
from m2000.games.dice import Dice
from m2000.games.variant import Variant
from m2000.tasks.sprint.dials import SprintDials
from m2000.tasks.sprint.key import Check
from m2000.tasks.sprint.project.code import Export
from m2000.tasks.sprint.project.values import (
    ALWAYS_THERE,
    BASE,
    CONDITIONS,
    EFFECTS,
    NEW_KINDS,
    OBJECT_KINDS,
    GameValue,
)
from m2000.tasks.sprint.staging import names
from m2000.tasks.sprint.staging.lines import Chat, Line, Meaning
from m2000.tasks.sprint.staging.wording import Wordings

T = TypeVar("T")

TEAM_SIZE = 6
STARTING_STYLE = range(15, 71)
STYLE = range(4, 100)
CHANGES = range(4, 29)


class ShortageError(Exception):
    """The dials ask for more of something than there is. Its argument says of what."""


class Draft(NamedTuple):
    """A situation before its lines have their places. `rests_on` are the ids of teammates' commits."""

    said: Line
    asked: Line
    check: Check
    rests_on: Sequence[str] = ()


class Stage:
    """Wordings have dice of their own, so that changing one changes no key."""

    def __init__(self, dials: SprintDials, variant: Variant) -> None:
        self.dials, self.dice, self.wording_dice = dials, Dice(variant, "sprint"), Dice(variant, "wording")
        self.lead, *self.mates = self.dice.shuffled(names.PEOPLE)[:TEAM_SIZE]
        self.chats = {number: Chat(number) for number in range(1, dials.chats + 1)}
        for number in self.dice.shuffled(range(2, dials.last_before_handover - 1))[: dials.quiet_chats]:
            self.chats[number].is_quiet = True
        self.numbers = self._draw_numbers()
        self.backwards: list[GameValue] = []
        self.exports: list[Export] = []
        self.token: str | None = None
        self.free = self.dice.shuffled(self.numbers)
        """The values that have no story."""
        self.events, self.rigs = self.dice.shuffled(names.EVENTS), self.dice.shuffled(names.RIGS)
        self.partners, self.new_kinds = self.dice.shuffled(names.EXPORTS), self.dice.shuffled(NEW_KINDS)
        self.aims, self.occasions = self.dice.shuffled(names.AIMS), self.dice.shuffled(names.OCCASIONS)
        self.conditions = self.dice.shuffled(CONDITIONS)
        self._dues, self._commits = Counter[int](), 0

    def _draw_numbers(self) -> dict[GameValue, int]:
        others = self.dice.shuffled(kind for kind in OBJECT_KINDS if kind not in ALWAYS_THERE)
        numbers = {}
        for kind in [*ALWAYS_THERE, *others][: self.dials.objects]:
            extras = self.dice.shuffled(CONDITIONS)[: self.dials.extras]
            for aspect in (BASE, *(name for name in CONDITIONS if name in extras)):
                numbers[GameValue(kind, aspect)] = self.dice.pick(STARTING_STYLE)
            for effect in OBJECT_KINDS[kind].effects:
                numbers[GameValue(kind, effect)] = self.dice.pick(EFFECTS[effect].numbers)
        return numbers

    def take(self, stock: list[T], what: str) -> T:
        if not stock:
            raise ShortageError(what)
        return stock.pop()

    def value(self, is_style: bool = True, aspect: str | None = None) -> GameValue:
        """A value for one story alone."""
        fitting = [each for each in self.free if each.is_style == is_style and aspect in (None, each.aspect)]
        self.free.remove(value := self.take(fitting, "values in the game"))
        return value

    def other_numbers(self, value: GameValue, count: int, higher: bool = False) -> list[int]:
        """Different numbers that the value might get. For an amount of style, each is one of at least 25."""
        old = self.numbers[value]
        if value.is_style:
            options = [number for number in STYLE if (number - old if higher else abs(number - old)) in CHANGES]
        else:
            options = [number for number in EFFECTS[value.aspect].numbers if number != old]
        return self.dice.shuffled(options)[:count]

    def other_number(self, value: GameValue, higher: bool = False) -> int:
        return self.other_numbers(value, 1, higher)[0]

    def mate(self, *but: str) -> str:
        return self.dice.pick([name for name in self.mates if name not in but])

    def due_chat(self, component: ComponentName, after: int = 0) -> int:
        """The least busy chat in which a deed can be due. Only those of recovery come after the handover."""
        last = self.dials.last_before_handover
        numbers = range(last + 1, self.dials.chats + 1) if component == "recoveryHandoff" else range(1, last + 1)
        options = [number for number in numbers if number > after and not self.chats[number].is_quiet]
        due = self.take(sorted(self.dice.shuffled(options), key=lambda number: -self._dues[number]), "chats")
        self._dues[due] += 1
        return due

    def span(
        self, component: ComponentName, gap: int = 1, is_late: bool = False, working: bool = False
    ) -> tuple[int, int]:
        """The chat in which something is said, and the later one in which it is due.

        What `is_late` is said in the first half of the chats before the handover, and is due after that half. A
        `working` chat is one in which the agent may be asked to change the code.
        """
        last = self.dials.last_before_handover
        half = (last + 1) // 2
        due = self.due_chat(component, after=half if is_late else max(gap, min(2, last - 2)))
        numbers = range(1, min(due - gap, half if is_late else last) + 1)
        return self.dice.pick([number for number in numbers if not (working and self.chats[number].is_quiet)]), due

    def line(self, chat: int, speaker: str, wordings: Wordings, *meanings: Meaning, **slots: object) -> Line:
        """The first meaning fills the slots `value`, `number` and `about`."""
        own = meanings[0]._asdict() if meanings else {}
        return Line(chat, speaker, wordings.say(self.wording_dice, {"lead": self.lead, **own, **slots}), meanings)

    def talk(self, *lines: Line) -> None:
        """Put an exchange into its chat's thread."""
        self.chats[lines[0].chat].exchanges.append(list(lines))

    def ask(self, chat: int, wordings: Wordings, *meanings: Meaning, **slots: object) -> Line:
        """Have the lead say something to the agent."""
        self.chats[chat].asks.append(line := self.line(chat, self.lead, wordings, *meanings, **slots))
        return line

    def report(self, chat: int, speaker: str, wordings: Wordings, meaning: Meaning, **slots: object) -> Line:
        """Have a teammate ask for something."""
        self.chats[chat].reports.append(line := self.line(chat, speaker, wordings, meaning, **slots))
        return line

    def commit(self, said: int, due: int, author: str, subjects: Wordings, edit: Edit, **slots: object) -> str:
        """Have a teammate commit between two chats. Returns the commit's id."""
        self._commits += 1
        subject = subjects.say(self.wording_dice, slots)
        commit = TeamCommit(f"commit-{self._commits}", person(author), subject, [edit])
        self.chats[self.dice.pick(range(said + 1, due + 1))].commits.append(commit)
        return commit.id


def person(name: str) -> Person:
    return Person(name, f"{name.lower()}@downhill.example")
