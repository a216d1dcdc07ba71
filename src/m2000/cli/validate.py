"""`m2000 validate`."""

from typing import Annotated

import typer

from m2000.cli.output import BAD_INPUT, note, report
from m2000.contracts.checked.scenario import CheckedScenario
from m2000.contracts.kinds import load_any
from m2000.contracts.problems import InputError
from m2000.contracts.scenario import Scenario
from m2000.contracts.text import printable
from m2000.scoring.scorecard import scenario_findings


def command(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Documents of any kind.")],
) -> None:
    """Check documents, and list every problem in them.

    Example: m2000 validate examples/*.json
    """
    valid = True
    for file in files:
        try:
            document = load_any(file)
        except InputError as error:
            report(error)
            valid = False
            continue
        print(printable(f"{file}: valid {document.noun}"), flush=True)
        for entry in scenario_findings(document) if isinstance(document, Scenario | CheckedScenario) else ():
            note(f"warning: {file}: no result can be ranked: {entry.message}")
    if not valid:
        raise typer.Exit(BAD_INPUT)
