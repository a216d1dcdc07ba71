"""The geometry of the charts that templates draw."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from m2000.documents.scores.usage import dollars, duration

_UNITS: dict[str, tuple[str, Callable[[float], str]]] = {
    "dollars": ("Cost of a run", dollars),
    "tokens": ("Tokens of a run (the cost is unknown)", "{:,.0f}".format),
    "seconds": ("Start to end of all phases (the cost is unknown)", duration),
}


class Scatter(NamedTuple):
    """`series` holds a label and its points: a place from 0 to 1, a score, and words."""

    title: str
    ticks: list[str]
    series: list[tuple[str, list[tuple[float, float, str]]]]


def score_against_cost(runs: Mapping[str, Sequence[tuple[Mapping[str, float], float]]]) -> Scatter | None:
    """`runs` holds, by label, what each run spent by unit, and its score. It takes the first unit that any knows."""
    for unit, (title, words) in _UNITS.items():
        known = {label: [(spent[unit], score) for spent, score in own if unit in spent] for label, own in runs.items()}
        if most := max((amount for points in known.values() for amount, _ in points), default=0):
            end = round_up(most) if unit == "dollars" else 2 * round_up(max(most / 2, 1))  # whole numbers at each tick
            series = [
                (
                    _with_gaps(label, len(points), len(runs[label])),
                    [(amount / end, score, words(amount)) for amount, score in points],
                )
                for label, points in known.items()
            ]
            return Scatter(title, [words(end * part / 2) for part in range(3)], series)
    return None


def _with_gaps(label: str, known: int, runs: int) -> str:
    if known == runs:
        return label
    return f"{label} (unknown for {runs - known} of {runs} runs)" if known else f"{label} (unknown)"


def round_up(value: float) -> float:
    step = 10 ** math.floor(math.log10(value))
    return float(next(factor * step for factor in (1, 2, 3, 4, 5, 6, 8, 10) if factor * step >= value))


class Scale(NamedTuple):
    """Differences from `-reach` to `reach` across a chart. What is better for the candidate always lies right."""

    reach: float
    sign: int

    def place(self, value: float) -> float:
        return round(50 + 46 * self.sign * min(max(value / self.reach, -1), 1), 2)
