"""A mean with its uncertainty."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple


class Estimate(NamedTuple):
    """`interval` is a 95% interval, if the values are enough for one."""

    n: int
    mean: float
    interval: tuple[float, float] | None


def estimate(values: Sequence[float]) -> Estimate:
    """The mean, with Student's interval."""
    mean = fmean(values)
    if len(values) < 2:
        return Estimate(1, mean, None)
    from scipy.special import stdtrit

    half = float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / len(values) ** 0.5
    return Estimate(len(values), mean, (mean - half, mean + half))
