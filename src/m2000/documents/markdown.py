"""Markdown in which other people's text stays text."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from m2000.documents.text import printable

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;"}
# Markup characters, and the places at which a bare address would become a link.
_ACTIVE = re.compile(r"[&<>|\\`*_\[\]~$#@]|:(?=\S)|(?<=www)\.|(?<=\])\(", re.IGNORECASE)


def escape(text: str) -> str:
    one_line = printable(" ".join(text.split()))
    return _ACTIVE.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), one_line)


def link(title: str, path: str) -> str:
    return f"[{title}]({quote(path)})"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], aligned: bool = False) -> str:
    """A table of cells that are already escaped. A heading that ends in `:` aligns its column right."""
    right = [heading.endswith(":") for heading in headings]
    head, body = [heading.removesuffix(":") for heading in headings], list(rows)
    widths = [max(map(len, column)) if aligned else 0 for column in zip(head, *body, strict=True)]
    rule = [
        "-" * max(width - 1, 3) + ":" if flush else "-" * max(width, 3)
        for width, flush in zip(widths, right, strict=True)
    ]
    lines = (
        (
            cell.rjust(width) if flush else cell.ljust(width)
            for cell, width, flush in zip(cells, widths, right, strict=True)
        )
        for cells in (head, rule, *body)
    )
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
