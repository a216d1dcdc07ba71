"""`m2000 pack`."""

from pathlib import Path
from typing import Annotated

import typer

from m2000.campaigns.analysis.report import campaign_report
from m2000.campaigns.planning.inputs import lock_path
from m2000.campaigns.stored.store import Store, campaign_file
from m2000.conductor.stored.folder import PAGE
from m2000.conductor.stored.packing import pack_run
from m2000.documents.text import printable
from m2000.reports.pages.campaign import write_campaign_page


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
    for store in {Store(run.resolve().parents[2]) for run in runs if run.resolve().parent.parent.name == "runs"}:
        if (store.path / PAGE).is_file() and lock_path(file := campaign_file(store.path)).is_file():
            write_campaign_page(campaign_report(file, store), store)  # its links led into the folders
