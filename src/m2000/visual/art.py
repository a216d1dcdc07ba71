"""The sprites. Each is drawn in a box of 100 by 100, and stands on the point (50, 88)."""

from collections.abc import Callable
from functools import cache

from PIL import Image, ImageDraw

FOOT = 0.88
INK, WHITE, SHADE = "#1d2b3f", "#ffffff", "#cfdcec"

_ZOOM = 4


class Pen:
    def __init__(self) -> None:
        self.image = Image.new("RGBA", (100 * _ZOOM, 100 * _ZOOM))
        self._draw = ImageDraw.Draw(self.image)

    def shape(self, fill: str, *xy: float, edge: str | None = None) -> None:
        self._draw.polygon([value * _ZOOM for value in xy], fill)
        if edge:
            self.stroke(edge, 2.5, *xy, *xy[:2])

    def oval(self, fill: str, x: float, y: float, rx: float, ry: float | None = None, edge: str | None = None) -> None:
        box = [value * _ZOOM for value in (x - rx, y - (ry or rx), x + rx, y + (ry or rx))]
        self._draw.ellipse(box, fill, edge, 2 * _ZOOM if edge else 0)

    def stroke(self, fill: str, width: float, *xy: float) -> None:
        self._draw.line([value * _ZOOM for value in xy], fill, round(width * _ZOOM))
        for x, y in zip(xy[::2], xy[1::2], strict=True):
            self.oval(fill, x, y, width / 2)


def _fir(pen: Pen, light: str, dark: str, tiers: list[tuple[float, float, float]]) -> None:
    pen.oval(SHADE, 56, 89, 30, 6)
    pen.shape("#6b4630", 45, 70, 55, 70, 56, 89, 44, 89)
    for top, base, half in tiers:
        pen.shape(light, 50, top, 50 + half, base, 50 - half, base)
        pen.shape(dark, 50, top, 50 + half, base, 54, base)


def _tree(pen: Pen) -> None:
    _fir(pen, "#3fa06a", "#2b7d52", [(34, 78, 30), (18, 58, 23), (3, 38, 16)])


def _bigtree(pen: Pen) -> None:
    tiers = [(46.0, 80.0, 33.0), (31, 63, 27), (16, 45, 21), (1, 27, 14)]
    _fir(pen, "#1c5f57", "#12443f", tiers)
    for _, base, half in tiers:
        pen.stroke(WHITE, 3, 53 - half, base - 2, 50 - half / 2, base - 5, 48, base - 2, 50 + half / 3, base - 5)


def _stump(pen: Pen) -> None:
    pen.oval(SHADE, 56, 88, 38, 8)
    pen.shape("#7d5233", 26, 48, 74, 48, 76, 76, 88, 89, 62, 86, 50, 92, 38, 86, 12, 89, 24, 76, edge="#4c2f1c")
    pen.oval("#e9c48d", 50, 48, 25, 11, edge="#4c2f1c")
    pen.oval("#e9c48d", 50, 48, 12, 5, edge="#b1834c")
    pen.stroke("#4c2f1c", 2.5, 40, 66, 39, 78)
    pen.stroke("#4c2f1c", 2.5, 61, 64, 63, 76)


def _rock(pen: Pen) -> None:
    pen.oval(SHADE, 55, 88, 43, 8)
    pen.shape("#8993a3", 8, 88, 16, 60, 38, 40, 64, 44, 84, 62, 92, 88, edge="#3f4858")
    pen.shape("#667184", 63, 46, 83, 63, 90, 87, 56, 87, 52, 66)
    pen.shape(WHITE, 21, 58, 39, 42, 62, 46, 54, 56, 43, 53, 34, 61)


def _mogul(pen: Pen) -> None:
    for x, y, size in ((64, 72, 29), (38, 82, 34)):
        pen.oval("#8fb0d6", x, y, size, size * 0.44)
        pen.oval("#dbe8f7", x, y + 3.5, size - 1, size * 0.42)
        pen.oval(WHITE, x - 5, y + 2, size * 0.68, size * 0.28)


def _ramp(pen: Pen) -> None:
    pen.oval(SHADE, 53, 90, 46, 6)
    pen.shape("#9a5410", 8, 76, 92, 76, 88, 90, 12, 90, edge="#5c3108")
    pen.shape("#ffb52e", 20, 42, 80, 42, 92, 76, 8, 76, edge="#5c3108")
    for y in (49, 61):
        pen.stroke("#5c3108", 4, 35, y, 50, y + 8, 65, y)


def _rider(pen: Pen, x: float, y: float) -> None:
    """Jacket and head, with the hips at (x, y)."""
    pen.stroke("#e0382e", 19, x, y - 5, x, y - 19)
    pen.oval("#f6c9a0", x, y - 35, 9)
    pen.shape("#1f66d0", x - 10, y - 38, x - 6, y - 46, x + 6, y - 46, x + 10, y - 38)
    pen.oval("#ffb52e", x, y - 48, 3.5)
    pen.stroke(INK, 4, x - 6, y - 35, x + 6, y - 35)


def _skiing(pen: Pen, lean: float = 0) -> None:
    pen.oval(SHADE, 53, 88, 22, 6)
    for side in (-1, 1):
        foot = 50 + 8 * side
        pen.stroke("#1f66d0", 5, foot - 12 * lean, 70, foot + 13 * lean, 97)
        pen.stroke(INK, 8, 50 + 4 * side + 4 * lean, 58, foot + 3 * lean, 70, foot, 82)
        pen.stroke("#566277", 2.2, 50 + 22 * side, 55, 50 + 31 * side - 8 * lean, 78)
        pen.stroke("#b92a22", 7, 50 + 9 * side + 4 * lean, 40, 50 + 22 * side, 54)
    _rider(pen, 50 + 4 * lean, 58)


def _airborne(pen: Pen) -> None:
    for side in (-1, 1):
        pen.stroke("#1f66d0", 5, 50 + 8 * side, 90, 50 + 40 * side, 64)
        pen.stroke(INK, 8, 50 + 4 * side, 58, 50 + 22 * side, 75)
        pen.stroke("#566277", 2.2, 50 + 28 * side, 26, 50 + 42 * side, 8)
        pen.stroke("#b92a22", 7, 50 + 9 * side, 40, 50 + 28 * side, 26)
    _rider(pen, 50, 58)


def _crashed(pen: Pen) -> None:
    pen.oval(SHADE, 52, 88, 42, 9)
    pen.stroke("#1f66d0", 5, 58, 38, 92, 66)
    pen.stroke("#1f66d0", 5, 90, 36, 56, 62)
    pen.stroke(INK, 8, 66, 54, 58, 80, 80, 58)
    pen.stroke("#e0382e", 19, 36, 82, 54, 82)
    pen.stroke("#b92a22", 7, 38, 78, 42, 62)
    pen.oval("#f6c9a0", 19, 80, 9)
    pen.shape("#1f66d0", 15, 70, 7, 75, 7, 85, 15, 90)
    for x, y in ((10, 56), (25, 47), (41, 46)):
        pen.shape(
            "#f29900", x, y - 8, x + 2, y - 2, x + 8, y, x + 2, y + 2, x, y + 8, x - 2, y + 2, x - 8, y, x - 2, y - 2
        )


def _eaten(pen: Pen) -> None:
    """All that is left: two skis and a hat."""
    pen.oval(SHADE, 50, 88, 32, 7)
    pen.stroke("#1f66d0", 6, 26, 88, 56, 40)
    pen.stroke("#1f66d0", 6, 56, 88, 28, 40)
    pen.shape("#1f66d0", 64, 90, 69, 77, 83, 77, 88, 90)
    pen.oval("#ffb52e", 76, 74, 4.5)


def _monster(pen: Pen, mode: str, stride: int) -> None:
    fur, dark = "#7d62b8", "#4a3680"
    pen.oval(SHADE, 53, 89, 32, 6)
    for side in (-1, 1):
        lift = 5 if side == stride else 0
        pen.stroke(dark, 12, 50 + 11 * side, 70, 50 + 14 * side, 85 - lift)
        hand = {"chasing": (40, 18 + lift), "eating": (27, 58), "fleeing": (36, 62 - lift)}[mode]
        pen.stroke(dark, 10, 50 + 20 * side, 42, 50 + hand[0] * side, hand[1])
        pen.shape("#ffe9b0", 50 + 8 * side, 20, 50 + 22 * side, 3, 50 + 20 * side, 26, edge=dark)
    pen.oval(fur, 50, 46, 26, 31, edge=dark)
    if mode == "fleeing":
        pen.stroke(dark, 2.5, 40, 36, 45, 43, 50, 36, 55, 43, 60, 36)
        pen.oval("#cdbff0", 50, 66, 7)
        return
    pen.oval("#2a1238", 50, 53, 16, 12)
    for side in (-1, 1):
        pen.oval("#ffe14d", 50 + 9 * side, 32, 5.5)
        pen.oval(INK, 50 + 8 * side, 33, 2.4)
        pen.shape(WHITE, 50 + 3 * side, 42, 50 + 12 * side, 44, 50 + 7 * side, 52)
        if mode == "eating":
            pen.stroke("#e0382e", 6, 50 + 4 * side, 56, 50 + 9 * side + 3 * stride, 70)


_SPRITES: dict[str, Callable[[Pen], None]] = {
    "tree": _tree,
    "bigtree": _bigtree,
    "stump": _stump,
    "rock": _rock,
    "mogul": _mogul,
    "ramp": _ramp,
    "airborne": _airborne,
    "crashed": _crashed,
    "eaten": _eaten,
}


@cache
def _drawing(name: str, pose: int, draw: Callable[[Pen], object] | None) -> Image.Image:
    pen = Pen()
    if draw:
        draw(pen)
    elif name == "skiing":
        _skiing(pen, pose)
    elif name in _SPRITES:
        _SPRITES[name](pen)
    else:
        _monster(pen, name, pose)
    return pen.image


@cache
def sprite(name: str, size: int, pose: int = 0, draw: Callable[[Pen], object] | None = None) -> Image.Image:
    """`name` is an obstacle's type, or a mode of the skier or the monster. `pose` is a lean or a stride: -1, 0 or 1."""
    return _drawing(name, pose, draw).resize((size, size), Image.Resampling.BOX)
