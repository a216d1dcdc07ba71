"""`m2000 view`."""

import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from m2000.documents.problems import bad_input
from m2000.reports.pages.viewer import write_pages
from m2000.reports.server import PageServer
from m2000.reports.subjects import subject_at
from m2000.system.places import scratch_folder
from m2000.system.processes import new_job
from m2000.system.sandbox.network import closed_to_entrants
from m2000.system.trees import scratch
from m2000.terminal.output import note


def command(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A run, a campaign or a results folder.")] = Path(),
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="Default: any free one.")] = 0,
    browser: Annotated[bool, typer.Option("--open/--no-open", help="Open a browser, from a terminal.")] = True,
) -> None:
    """Serve the pages of a run, a campaign or a results folder on this machine, until Ctrl-C. It may still be going.

    Example: m2000 view results
    """
    with scratch(scratch_folder()) as folder:

        def refresh() -> None:
            write_pages(subject_at(path), folder)

        refresh()
        try:
            # Other users of the machine can reach loopback, and so can entrants without a sandbox.
            server = PageServer(folder, port, f"/{new_job()}/", refresh)
        except OSError as error:
            raise bad_input(
                "", f"cannot be used: {error.strerror}", "Choose another, or leave it out", "--port"
            ) from None
        with server, closed_to_entrants(server.server_port), suppress(KeyboardInterrupt):
            print(server.address, flush=True)
            note("Ctrl-C stops it.")
            if browser and sys.stdout.isatty():
                threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
            server.serve_forever()
