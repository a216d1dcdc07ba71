"""Frames from a game's own renderer."""

import os
from pathlib import Path

from PIL import Image, ImageOps

from m2000.documents.text import shorten
from m2000.games.build import GameFolder
from m2000.games.errors import DriverError
from m2000.system.files import is_inside
from m2000.system.processes import exit_words, run_bounded
from m2000.system.trees import scratch
from m2000.visual.package import input_log
from m2000.visual.playthrough import Playthrough

NATIVE_SECONDS = 300.0
MAX_SIDE, KEPT_SIDE = 4096, 640


def native_frames(game: GameFolder, command: str, played: Playthrough) -> list[Image.Image]:
    """Only pixels are kept, so that nothing else in the game's files can tell a reviewer whose they are."""
    with scratch(game.folder) as out:
        (inputs := out / "inputs.jsonl").write_bytes(input_log(played))
        ticks = " ".join(map(str, sorted({shot.step for shot in played.shots})))
        env = {"M2000_SEED": str(played.seed), "M2000_INPUTS": str(inputs), "M2000_TICKS": ticks, "M2000_OUT": str(out)}
        done = run_bounded(game.building(["/bin/sh", "-c", command], **env), NATIVE_SECONDS, 2000)
        if done.status != 0:
            ending = f"over {NATIVE_SECONDS:g} s" if done.status is None else exit_words(done.status)
            words = shorten(" ".join(done.stderr.decode(errors="replace").split()), 400)
            raise DriverError(f"the capture command failed ({ending}): {words}")
        frames = [_pixels(out / f"{shot.step}.png", game.folder) for shot in played.shots]
    if len({frame.size for frame in frames}) > 1:
        raise DriverError("the capture command wrote frames of different sizes")
    return frames


def _pixels(path: Path, folder: Path) -> Image.Image:
    if not os.path.isfile(path) or not is_inside(path, folder):
        raise DriverError(f"the capture command did not write $M2000_OUT/{path.name}")
    try:
        with Image.open(path, formats=["PNG"]) as image:
            if max(image.size) > MAX_SIDE:
                raise ValueError
            frame = image.convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise DriverError(f"{path.name} is no PNG of at most {MAX_SIDE} pixels a side") from None
    frame.info.clear()
    return ImageOps.contain(frame, (KEPT_SIDE, KEPT_SIDE)) if max(frame.size) > KEPT_SIDE else frame
