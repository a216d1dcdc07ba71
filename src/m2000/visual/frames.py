"""The neutral render: a playthrough's states as pictures."""

import zlib
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from m2000.visual.art import FOOT, INK, SHADE, WHITE, sprite
from m2000.visual.camera import HEIGHT, SKIER_ROW, WIDTH, Camera, bounded, usual_width
from m2000.visual.playthrough import Figure, Playthrough, Shot

SNOW, TRACK = "#f3f7fc", "#b4c8e2"
BAR = 26

_SIZES = {"tree": 42, "bigtree": 64, "stump": 24, "rock": 33, "mogul": 34, "ramp": 42}
_SKIER, _MONSTER, _CELL = 42, 66, 60


class Placed(NamedTuple):
    row: int
    column: int
    picture: Image.Image
    lift: int = 0


def render(played: Playthrough) -> Iterator[Image.Image]:
    camera, passed = Camera.fitting(played), dict[tuple[str, int, int], tuple[Figure, float]]()
    for shot in played.shots:
        skier, depth = shot.state.skier, camera.depth(played.path[shot.step])
        centre = camera.centre(bounded(skier.x))
        placed = [(obstacle, depth + bounded(obstacle.y - skier.y)) for obstacle in shot.state.obstacles]
        listed = {(o.kind, *camera.cell(o.x, y)): (o, y) for o, y in placed}
        # Games drop what the skier has passed. It stays in the picture until it leaves at the top.
        passed = {key: (o, y) for key, (o, y) in passed.items() if -SKIER_ROW - 10 < (y - depth) * camera.down < 0}
        passed = listed if played.lists_passed else passed | listed
        figures = [
            Placed(
                *camera.project(o.x - centre, y - depth)[::-1],
                sprite(o.kind, _size(o, camera), 0, played.art.get(o.kind)),
            )
            for o, y in passed.values()
        ]
        image = Image.new("RGB", (WIDTH, HEIGHT), SNOW)
        draw = ImageDraw.Draw(image)
        _snow(draw, round(centre * camera.across), round(depth * camera.down))
        _tracks(draw, played, shot, camera, centre)
        for row, column, picture, lift in [*sorted(figures, key=lambda f: f[:2]), *_actors(draw, played, shot, camera)]:
            image.paste(picture, (column - picture.width // 2, row - lift - round(picture.height * FOOT)), picture)
        _bar(draw, shot, camera)
        yield image


def _size(obstacle: Figure, camera: Camera) -> int:
    usual = usual_width(obstacle.kind)
    relative = bounded((usual if obstacle.width is None else obstacle.width) / usual / camera.unit)
    return round(_SIZES.get(obstacle.kind, 42) * min(max(relative, 0.85), 1.25))


def _snow(draw: ImageDraw.ImageDraw, left: int, top: int) -> None:
    """Drifts that are fixed to the world, so that even an empty slope shows motion."""
    for column in range(left // _CELL - 1, (left + WIDTH) // _CELL + 1):
        for row in range(top // _CELL - 1, (top + HEIGHT) // _CELL + 1):
            chance = zlib.adler32(zlib.crc32(b"%d,%d" % (column, row)).to_bytes(4)) * 2654435761 >> 12
            x, y = column * _CELL - left + chance % _CELL, row * _CELL - top + (chance >> 8) % _CELL
            if chance % 3:
                draw.line((x, y, x + 4 + chance % 9, y), "#dde7f4", 2)


def _tracks(draw: ImageDraw.ImageDraw, played: Playthrough, shot: Shot, camera: Camera, centre: float) -> None:
    spots, depth = played.path[max(shot.step - 200, 0) : shot.step + 1], camera.depth(played.path[shot.step])
    points = [(spot.skier.kind, camera.project(spot.skier.x - centre, camera.depth(spot) - depth)) for spot in spots]
    for (before, (x0, y0)), (mode, (x1, y1)) in pairwise(points):
        if y1 < 0 or before == "airborne" or abs(x1 - x0) > WIDTH / 4:  # out of sight, in the air, or wrapping round
            continue
        if mode == "crashed":
            draw.ellipse((x1 - 10, y1 - 4, x1 + 10, y1 + 4), SHADE)
        for ski in (-3, 3):
            draw.line((x0 + ski, y0, x1 + ski, y1), TRACK, 2)


def _actors(draw: ImageDraw.ImageDraw, played: Playthrough, shot: Shot, camera: Camera) -> list[Placed]:
    skier, monster = shot.state.skier, shot.state.monster
    centre, before = camera.centre(bounded(skier.x)), played.path[max(shot.step - 1, 0)].skier
    column, row = camera.project(skier.x - centre, 0)
    if skier.kind == "airborne":
        draw.ellipse((column - 11, row - 3, column + 11, row + 4), TRACK)
    lean = (skier.x > before.x) - (skier.x < before.x) if skier.kind == "skiing" else 0
    figures = [Placed(row, column, sprite(skier.kind, _SKIER, lean), 16 if skier.kind == "airborne" else 0)]
    if monster:
        column, row = camera.project(monster.x - centre, monster.y - skier.y)
        stride = 1 - 2 * (shot.step // 2 % 2)
        figures.insert(monster.kind == "eating", Placed(row, column, sprite(monster.kind, _MONSTER, stride)))
    return figures


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _bar(draw: ImageDraw.ImageDraw, shot: Shot, camera: Camera) -> None:
    state, middle = shot.state, BAR // 2
    draw.rectangle((0, 0, WIDTH, BAR), INK)
    draw.text((10, middle), f"{bounded(state.distance_m, 1e9):,.0f} m", WHITE, _font(15), "lm")
    draw.text((104, middle), f"style {bounded(state.style, 1e9):,.0f}", "#ffd479", _font(15), "lm")
    words = state.skier.kind
    if state.monster and (state.skier.y - state.monster.y) * camera.down > SKIER_ROW - BAR:
        words += f", monster {bounded(state.skier.y - state.monster.y, 1e9):,.0f} behind"
    draw.text((WIDTH - 10, middle), f"{words}   tick {shot.step}", SHADE, _font(12), "rm")
