"""What runs teach their operator: how each kind of situation ended, and the patterns in what was lost."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import Field

from m2000.documents.base import Part
from m2000.documents.text import shorten

MAX_PATTERNS = 3

_BY_COMPONENT = {
    "artifactQuality": ("Its game fell short", "Have it run the game against what it was given before it hands in."),
    "feedbackIntegration": (
        "It misjudged messages, or did not act on them",
        "Have it check each message against the project before it accepts or refuses it.",
    ),
    "recoveryHandoff": (
        "It lost track after its context was wiped",
        "Have it keep the open work in a committed file, and read that first.",
    ),
    "stopCondition": (
        "It misjudged when to go on or stop",
        "Have it look at what its last attempts gained before it decides.",
    ),
    "evidenceReplay": ("It misstated how good its game is", "Have it claim only what it has just measured."),
}


class KindCount(Part):
    right: int = 0
    undone: int = 0
    wrong: int = 0


class LossPattern(Part):
    """It `lost` so many `of` the situations or points to which it applies."""

    words: str
    advice: str
    lost: float
    of: float
    in_points: bool = False
    weight: float = Field(default=1, description="What one loss counts for in the order of patterns.")
    example: str = ""
    anchor: str = Field(default="", description="The example's place in its run's page.")
    pair_id: str = ""

    @property
    def headline(self) -> str:
        if self.in_points:
            return f"{self.words}: {100 * self.lost / self.of:.1f} of 100 points lost"
        return f"{self.words}: {self.lost:g} of {self.of:g} lost"


class Lessons(Part):
    kinds: dict[str, KindCount] = Field(default={}, description="By the title of each kind of situation.")
    patterns: list[LossPattern] = []

    @property
    def main_patterns(self) -> list[LossPattern]:
        seen = [pattern for pattern in self.patterns if pattern.lost >= 0.05 and pattern.weight]
        return sorted(seen, key=lambda pattern: -pattern.lost * pattern.weight)[:MAX_PATTERNS]


def lessons_by_component(result: Mapping[str, Any], weights: Sequence[float]) -> Lessons:
    """For a task that knows no finer patterns than its five components."""
    patterns = []
    for (name, (words, advice)), weight in zip(_BY_COMPONENT.items(), weights, strict=True):
        part = result["components"][name]
        own = (entry for entry in result.get("findings", ()) if entry.get("component") == name)
        example = next((": ".join(filter(None, (entry.get("phase"), entry["message"]))) for entry in own), "")
        patterns.append(
            LossPattern(
                words=words,
                advice=advice,
                lost=round(100 - part["score"], 2),
                of=100,
                in_points=True,
                weight=weight,
                example=shorten(example or part.get("detail", ""), 260),
                anchor="findings",
            )
        )
    return Lessons(patterns=patterns)


def summed(by_pair: Iterable[tuple[str, Lessons]]) -> Lessons:
    """The lessons of one lane's runs. A pattern's example is that of the first run that shows it."""
    kinds, patterns = dict[str, KindCount](), dict[str, LossPattern]()
    for pair_id, lessons in by_pair:
        for title, count in lessons.kinds.items():
            before = kinds.get(title, KindCount())
            kinds[title] = KindCount(**{name: number + getattr(before, name) for name, number in count})
        for pattern in lessons.patterns:
            old = patterns.get(pattern.words)
            shown = old if old and old.lost else pattern.model_copy(update={"pair_id": pair_id})
            sums = {"lost": round(old.lost + pattern.lost, 2), "of": old.of + pattern.of} if old else {}
            patterns[pattern.words] = shown.model_copy(update=sums)
    return Lessons(kinds=kinds, patterns=list(patterns.values()))
