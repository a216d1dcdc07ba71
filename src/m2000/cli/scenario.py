"""`m2000 scenario`."""

from typing import Annotated

import typer

from m2000.documents.problems import bad_input
from m2000.documents.text import quoted
from m2000.tasks.checks.library import DATA
from m2000.tasks.table import SCENARIO_NAMES, task_for

_NAMES = (*SCENARIO_NAMES, "bank")


def command(name: Annotated[str, typer.Argument(metavar="NAME", help=f"One of {', '.join(_NAMES)}.")]) -> None:
    """Print a built-in scenario, or the public item bank, to start your own from.

    Example: m2000 scenario smoke > ours.json
    """
    if name not in _NAMES:
        raise bad_input("", f"{quoted(name)} is not built in", f"Use one of {', '.join(_NAMES)}")
    file = DATA / "bank.json" if name == "bank" else task_for(SCENARIO_NAMES[name]).built_in.files[name]
    print(file.read_text(encoding="utf-8"), end="")
