"""Capturing a built game."""

import shlex

import PIL

from m2000.documents.digests import digest
from m2000.games.build import GameFolder
from m2000.games.native import native_frames
from m2000.visual.frames import render
from m2000.visual.package import diagnose, files_of
from m2000.visual.plan import CAPTURE_NAME, Capture, CapturePlan
from m2000.visual.playthrough import Play

# Changed by hand whenever the same playthrough is drawn differently.
ART = "b24f8974"


def renderer() -> str:
    """What decides the bytes, beside the game and the plan."""
    return f"art {ART}, Pillow {PIL.__version__}"


def capture(game: GameFolder, play: Play, plan: CapturePlan, commit: str | None) -> dict[str, bytes]:
    """The package's files by name. Raises `DriverError` if the game fails."""
    files, diagnostics, native = dict[str, bytes](), [], plan.native_command
    for seed in plan.fixed_seeds:
        played = play(seed, plan.capture_windows)
        frames = native_frames(game, native, played) if native else list(render(played))
        files |= files_of(played, frames)
        diagnostics.append(diagnose(played, frames))
    index = Capture(
        schema_version="2000m.v2.capture.v1",
        label="native" if native else "neutral render",
        commit=commit,
        command="m2000 capture GAME --out . --check" + (f" --native {shlex.quote(native)}" if native else ""),
        plan=plan,
        renderer=renderer(),
        diagnostics=diagnostics,
        files={name: digest(content) for name, content in sorted(files.items())},
    )
    return {**files, CAPTURE_NAME: index.to_json().encode()}
