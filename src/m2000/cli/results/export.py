"""`m2000 export`."""

import json
import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from m2000.documents.problems import bad_input
from m2000.documents.text import counted, printable
from m2000.reports.exports.inspect_logs import inspect_files
from m2000.reports.exports.table import runs_csv
from m2000.reports.exports.trajectories import trajectory_files
from m2000.reports.subjects import finished_runs, subject_at
from m2000.system.files import is_inside, write_atomic
from m2000.terminal.output import note


def command(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A run, a campaign or a results folder.")],
    to: Annotated[Literal["csv", "inspect", "atif"], typer.Option(help="A table, Inspect's logs, or trajectories.")],
    out: Annotated[Path, typer.Option("--out", metavar="OUT", help="For csv a file, and otherwise a folder.")],
) -> None:
    """Write the finished runs in another tool's format.

    Example: m2000 export results --to csv --out runs.csv
    """
    if not (runs := finished_runs(subject_at(path))):
        raise bad_input(path, "holds no finished run", "Finish one first")
    if any(is_inside(out, run.folder.path) for run in runs):
        raise bad_input(out, "lies in a run's folder", "Write the export elsewhere")
    if live := [run.name for run in runs if run.holds_a_live_key]:
        reason = f"another lane has yet to play the variant of {', '.join(live[:5])}"
        if to != "csv" and not (runs := [run for run in runs if not run.holds_a_live_key]):
            raise bad_input(path, f"has nothing to export yet, since {reason}", "Finish that pair, or use --to csv")
        note(f"{'Variants' if to == 'csv' else 'Runs'} are left out, since {reason}.")
    if to == "csv":
        if (
            (out := out / "runs.csv" if out.is_dir() else out).exists()
            and out.suffix.lower() != ".csv"
            and out.is_file()
        ):
            raise bad_input(out, "already exists, and is no .csv file", "Choose another name")
        write_atomic(out, runs_csv(runs))
    else:
        for name, data in (
            file for run in runs for file in (inspect_files if to == "inspect" else trajectory_files)(run)
        ):
            write_atomic(out / name, json.dumps(data, ensure_ascii=False).encode(errors="replace"))
    hint = f" See them with: {shlex.join(['inspect', 'view', '--log-dir', str(out)])}" if to == "inspect" else ""
    print(printable(f"Wrote {counted(len(runs), 'run')} to {out}.{hint}"))
