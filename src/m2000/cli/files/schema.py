"""`m2000 schema`."""

import sys
from typing import Annotated

import typer

from m2000.catalogue import document_kinds
from m2000.documents.problems import bad_input
from m2000.documents.schema import schema_text
from m2000.documents.text import quoted

KINDS = document_kinds()


def command(kind: Annotated[str, typer.Argument(metavar="KIND", help=f"One of {', '.join(KINDS)}.")]) -> None:
    """Print the JSON Schema of a kind of document.

    Example: m2000 schema run-record
    """
    if kind not in KINDS:
        raise bad_input("", f"{quoted(kind)} is no kind of document", f"Use one of {', '.join(KINDS)}")
    sys.stdout.write(schema_text(KINDS[kind]))
