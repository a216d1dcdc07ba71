"""`m2000 pack`."""

from pathlib import Path
from typing import Annotated

import typer

from m2000.conductor.stored.packing import pack_run
from m2000.documents.text import printable


def command(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Finished run folders.")],
    evidence_only: Annotated[
        bool,
        typer.Option("--evidence-only", help="Leave out the pictures and the page. A blind review needs pictures."),
    ] = False,
) -> None:
    """Replace each run folder with one small file, RUN.tar.xz. Every command that reads a run takes it as it is.

    Example: m2000 pack runs/first
    """
    for run in runs:
        archive = pack_run(run.resolve(), evidence_only)
        print(printable(f"Wrote {archive} ({archive.stat().st_size / 1000:,.0f} kB)."))
