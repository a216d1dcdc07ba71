"""Fitting any game's units into the frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from m2000.visual.playthrough import Figure, Playthrough, Spot

USUAL_WIDTHS = {"tree": 2.0, "bigtree": 4.0, "stump": 1.5, "rock": 3.0, "mogul": 2.0, "ramp": 4.0}
WIDTH, HEIGHT = 480, 360
SKIER_ROW = 132

# The most that is shown, in widths of a tree. On a wider slope the camera follows the skier.
_ACROSS = 30
_FAR = 1e12


def usual_width(kind: str) -> float:
    return USUAL_WIDTHS.get(kind, 3.0)


def bounded(value: float, limit: float = _FAR) -> float:
    return max(-limit, min(limit, value))


@dataclass(frozen=True)
class Camera:
    left: float
    right: float
    unit: float
    """The game's own measure for one of the usual widths."""
    across: float
    down: float
    """Pixels per unit of x, and of y."""
    scrolls: bool
    """Whether the game is in screen coordinates, where only `distanceM` says how far the skier has come."""

    @classmethod
    def fitting(cls, played: Playthrough) -> "Camera":
        seen = [(shot.state.skier, obstacle) for shot in played.shots for obstacle in shot.state.obstacles]
        unit = _unit([obstacle for _, obstacle in seen])
        xs = [*(bounded(obstacle.x) for _, obstacle in seen), *(bounded(shot.state.skier.x) for shot in played.shots)]
        left, right = min(xs) - 3 * unit, max(xs) + 3 * unit
        across = WIDTH / min(max(right - left, 36 * unit), 2 * _ACROSS * unit)
        leads = sorted(lead for skier, obstacle in seen if (lead := bounded(obstacle.y - skier.y)) > 1e-3)
        down = (HEIGHT - SKIER_ROW + 30) / leads[len(leads) * 49 // 50] if leads else across
        ys, distances = (
            [bounded(value) for value in values] for values in zip(*((s.y, d) for s, d in played.path), strict=True)
        )
        scrolls = max(ys) - min(ys) < (max(distances) - min(distances)) / 20
        return cls(left, right, unit, across, min(max(down, across / 3), across), scrolls)

    def depth(self, spot: Spot) -> float:
        """How far down the world the skier is."""
        return bounded(spot.distance if self.scrolls else spot.skier.y)

    def centre(self, x: float) -> float:
        half = WIDTH / 2 / self.across
        if self.right - self.left <= 2 * half:
            return (self.left + self.right) / 2
        return min(max(x, self.left + half), self.right - half)

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """An obstacle's place. Two sightings give the same, unless rounding puts them a pixel or two apart."""
        return round(bounded(x) * self.across / 2), round(y * self.down / 2)

    def project(self, aside: float, ahead: float) -> tuple[int, int]:
        """The pixel of a point that is `aside` of the centre and `ahead` of the skier."""
        return round(WIDTH / 2 + bounded(aside * self.across, 1e4)), round(SKIER_ROW + bounded(ahead * self.down, 1e4))


def _unit(obstacles: Sequence[Figure]) -> float:
    """The size of a unit, from the obstacles' widths.

    Without them, a slope of hundreds of units is taken to be in pixels.
    """
    ratios = [bounded(o.width) / usual_width(o.kind) for o in obstacles if o.width and o.width > 1e-3]
    xs = [bounded(obstacle.x) for obstacle in obstacles] or [0]
    return max(median(ratios) if ratios else 1, (max(xs) - min(xs)) / (8 * _ACROSS))
