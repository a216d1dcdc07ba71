"""The many ways to say one line, and saying it as a person types."""

import math
import re
from collections.abc import Mapping

from m2000.games.dice import Dice

TYPO_CHANCE = 0.07

_CHOICE = re.compile(r"\[([^\]]*)\]")
_LONG_WORD = re.compile(r"(?<= )[a-z]{6,}(?= )")


class Wordings:
    """In a template, `[a|b]` is a choice and `{name}` is a slot."""

    def __init__(self, *templates: str) -> None:
        self.templates = templates

    @property
    def count(self) -> int:
        choices = (_CHOICE.findall(template) for template in self.templates)
        return sum(math.prod(len(each.split("|")) for each in found) for found in choices)

    def say(self, dice: Dice, slots: Mapping[str, object]) -> str:
        """A typo is made before the slots are filled, so it never touches a name or a number."""
        text = _CHOICE.sub(lambda choice: dice.pick(choice[1].split("|")), dice.pick(self.templates))
        if dice.chance(TYPO_CHANCE) and (words := list(_LONG_WORD.finditer(text))):
            word = dice.pick(words)
            at = dice.pick(range(word.start() + 2, word.end() - 2))
            text = text[:at] + text[at + 1] + text[at] + text[at + 2 :]
        return text.format_map(slots)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
