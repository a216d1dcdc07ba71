"""A playthrough and its pictures as the files of a capture package."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import fmean

from PIL import Image, ImageChops

from m2000.documents.text import shorten
from m2000.visual.camera import bounded
from m2000.visual.plan import Diagnostics, gif_name, screenshot_name
from m2000.visual.playthrough import Playthrough, Shot

FRAME_MS, CUT_MS = 80, 600
MAX_EVENT_KINDS = 50


def input_log(played: Playthrough) -> bytes:
    return _lines(played.inputs)


def files_of(played: Playthrough, frames: Sequence[Image.Image]) -> dict[str, bytes]:
    folder, files, durations = f"seed-{played.seed}", {}, list[int]()
    for window, group in groupby(zip(played.shots, frames, strict=True), lambda pair: pair[0].window):
        scene = [frame for _, frame in group]
        files[screenshot_name(played.seed, window)] = _encoded(scene[len(scene) // 2], "PNG")
        durations += [FRAME_MS] * (len(scene) - 1) + [CUT_MS]
    return files | {
        gif_name(played.seed): _gif(frames, durations),
        f"{folder}/inputs.jsonl": input_log(played),
        f"{folder}/frames.jsonl": _lines(map(_metadata, played.shots)),
    }


def _lines(values: Iterable[object]) -> bytes:
    return "".join(json.dumps(value, separators=(",", ":")) + "\n" for value in values).encode()


def _metadata(shot: Shot) -> dict[str, object]:
    state, skier = shot.state, shot.state.skier
    return {
        "window": shot.window.name,
        "tick": shot.step,
        "skier": {"x": skier.x, "y": skier.y, "speed": skier.speed, "mode": skier.kind},
        "distanceM": state.distance_m,
        "style": state.style,
        "obstacles": Counter(obstacle.kind for obstacle in state.obstacles),
        "monster": state.monster and state.monster.kind,
        "events": _events(shot),
    }


def _events(shot: Shot) -> list[str]:
    return [shorten(event, 60) for event in shot.state.events[:MAX_EVENT_KINDS]]


def _encoded(image: Image.Image, kind: str, **options: object) -> bytes:
    image.save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def _gif(frames: Sequence[Image.Image], durations: list[int]) -> bytes:
    """One palette for all frames, so that nothing flickers."""
    samples, (width, height) = frames[:: max(len(frames) // 16, 1)], frames[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, frame in enumerate(samples):
        sheet.paste(frame, (0, height * index))
    palette = sheet.quantize(64, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    return _encoded(first, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)


def diagnose(played: Playthrough, frames: Sequence[Image.Image]) -> Diagnostics:
    obstacles = [obstacle for shot in played.shots for obstacle in shot.state.obstacles]
    xs, greys = [bounded(obstacle.x) for obstacle in obstacles], [frame.convert("L") for frame in frames]
    left, span = min(xs, default=0), max(xs, default=0) - min(xs, default=0)
    still = [ImageChops.difference(*pair).histogram()[0] / (pair[0].width * pair[0].height) for pair in pairwise(greys)]
    shots = {shot.step: shot for shot in played.shots}.values()
    modes = [(played.path[max(shot.step - 1, 0)].skier.kind, shot.state.skier.kind) for shot in shots]
    return Diagnostics(
        seed=played.seed,
        objects_per_frame=round(len(obstacles) / len(played.shots), 2),
        kinds=len({obstacle.kind for obstacle in obstacles}),
        spread=len({min(int(10 * (x - left) / (span or 1)), 9) for x in xs}) / 10,
        events=dict(Counter(event for shot in shots for event in _events(shot)).most_common(MAX_EVENT_KINDS)),
        collisions=sum(before != mode == "crashed" for before, mode in modes),
        frame_change=round(1 - fmean(still), 4),
        entropy=round(fmean(grey.entropy() for grey in greys), 3),
    )
