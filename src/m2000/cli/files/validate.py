"""`m2000 validate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from m2000.campaigns.formats.described import DescribedCampaign
from m2000.campaigns.formats.shared import BaseCampaign
from m2000.campaigns.planning.draft import unresolved
from m2000.catalogue import load_any
from m2000.conductor.task.scenario import ConductedScenario
from m2000.declared.scenario import Scenario
from m2000.documents.base import Document
from m2000.documents.problems import InputError
from m2000.documents.scores.scorecard import scenario_findings
from m2000.documents.text import printable
from m2000.terminal.output import BAD_INPUT, note, report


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
            warnings = list(_warnings(document, file))
        except InputError as error:
            report(error)
            valid = False
            continue
        print(printable(f"{file}: valid {document.noun}"), flush=True)
        for warning in warnings:
            note(f"warning: {warning}")
    if not valid:
        raise typer.Exit(BAD_INPUT)


def _warnings(document: Document, file: str) -> Iterator[str]:
    if isinstance(document, Scenario | ConductedScenario):
        yield from (f"{file}: no result can be ranked: {entry.message}" for entry in scenario_findings(document))
    if isinstance(document, BaseCampaign):
        problems = [fault.in_file(file) for fault in unresolved(document, Path(file))]
        is_draft = document.status == "draft" if isinstance(document, DescribedCampaign) else True
        if problems and not is_draft:
            raise InputError(problems)
        yield from map(str, problems)
