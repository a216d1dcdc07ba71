"""Capturing a built game."""

import shlex
from contextlib import closing
from time import monotonic

import PIL

from m2000.contracts.capture import CAPTURE_NAME, Capture, CapturePlan
from m2000.driver.build import Site
from m2000.driver.connection import Connection
from m2000.driver.player import Player
from m2000.protocol.messages import REPLY_SECONDS
from m2000.system.digests import code_digest, digest
from m2000.system.processes import Launch, job_scope
from m2000.visual.frames import render
from m2000.visual.native import native_frames
from m2000.visual.package import diagnose, files_of
from m2000.visual.take import play

PLAY_SECONDS = 120.0


def renderer() -> str:
    """What decides the bytes, beside the game and the plan."""
    return f"art {code_digest('visual')[7:15]}, Pillow {PIL.__version__}"


def capture(site: Site, launch: Launch, plan: CapturePlan, commit: str | None) -> dict[str, bytes]:
    """The package's files by name. Raises `DriverError` if the game fails."""
    files, diagnostics, native = dict[str, bytes](), [], plan.native_command
    for seed in plan.fixed_seeds:
        with (
            job_scope() as job,
            closing(Connection(launch.in_job(job), REPLY_SECONDS, monotonic() + PLAY_SECONDS)) as game,
        ):
            take = play(Player(game), seed, plan.capture_windows)
        frames = native_frames(site, native, take) if native else list(render(take))
        files |= files_of(take, frames)
        diagnostics.append(diagnose(take, frames))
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
