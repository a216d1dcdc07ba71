"""`m2000 status`."""

from pathlib import Path

from m2000.cli import conducting


def command(run: conducting.RunArgument = Path(), json_out: conducting.JsonOut = None) -> None:
    """Say where a run stands, and what to do next.

    Example: m2000 status runs/my-run
    """
    conducting.show_status(run, json_out)
