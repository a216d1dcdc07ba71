"""`m2000 scenario`."""

from typing import Annotated

import typer

from m2000.conductor.task.registry import built_in_files
from m2000.documents.problems import bad_input
from m2000.documents.text import quoted
from m2000.tasks.checks.library import DATA

_FILES = built_in_files() | {"bank": DATA / "bank.json"}


def command(name: Annotated[str, typer.Argument(metavar="NAME", help=f"One of {', '.join(_FILES)}.")]) -> None:
    """Print a built-in scenario, or the public item bank, to start your own from.

    Example: m2000 scenario smoke > ours.json
    """
    if name not in _FILES:
        raise bad_input("", f"{quoted(name)} is not built in", f"Use one of {', '.join(_FILES)}")
    print(_FILES[name].read_text(encoding="utf-8"), end="")
