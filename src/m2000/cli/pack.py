"""`m2000 pack`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from m2000.conductor.folder import CAPTURE, PAGE, RunFolder
from m2000.documents.problems import bad_input
from m2000.documents.text import printable
from m2000.system.archives import pack_folder, unpacked_folder
from m2000.system.digests import folder_digest
from m2000.system.trees import remove


def command(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Finished run folders.")],
    evidence_only: Annotated[
        bool,
        typer.Option("--evidence-only", help="Delete the pictures and the page first. A blind review needs pictures."),
    ] = False,
) -> None:
    """Replace each run folder with one small file, RUN.tar.xz. Every command that reads a run takes it as it is.

    Example: m2000 pack runs/first
    """
    for run in (path.resolve() for path in runs):
        RunFolder(run).finished_record()
        if os.path.lexists(target := Path(f"{run}.tar.xz")):
            raise bad_input(target, "already exists", "Move it away")
        if lost := next((path for path in run.rglob("*") if path.is_symlink() or path.name == ".git"), None):
            raise bad_input(lost, "is a link or a repository, which would be lost", "Move it out of the run folder")
        for name in (CAPTURE, PAGE) if evidence_only else ():
            RunFolder(run).discard(name)
        pack_folder(run, target)
        if folder_digest(unpacked_folder(target)) != folder_digest(run):
            target.unlink()
            raise bad_input(run, "changed while it was packed", "Pack it again")
        remove(run)
        print(printable(f"Wrote {target} ({target.stat().st_size / 1000:,.0f} kB)."))
