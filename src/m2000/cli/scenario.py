"""`m2000 scenario`."""

from typing import Annotated

import typer

from m2000.contracts.problems import bad_input
from m2000.contracts.text import quoted
from m2000.scenarios.library import BUILT_IN, DATA

_NAMES = (*BUILT_IN, "bank")


def command(name: Annotated[str, typer.Argument(metavar="NAME", help=f"One of {', '.join(_NAMES)}.")]) -> None:
    """Print a built-in scenario, or the public item bank, to start your own from.

    Example: m2000 scenario smoke > ours.json
    """
    if name not in _NAMES:
        raise bad_input("", f"{quoted(name)} is not built in", f"Use one of {', '.join(_NAMES)}")
    print((DATA / f"{name}.json").read_text(encoding="utf-8"), end="")
