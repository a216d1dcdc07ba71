"""Markdown in which other people's text stays text."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from m2000.contracts.text import printable

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;"}
# Markup characters, and the places at which a bare address would become a link.
_ACTIVE = re.compile(r"[&<>|\\`*_\[\]~$#@]|:(?=\S)|(?<=www)\.|(?<=\])\(", re.IGNORECASE)


def escape(text: str) -> str:
    one_line = printable(" ".join(text.split()))
    return _ACTIVE.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), one_line)


def link(title: str, path: str) -> str:
    return f"[{title}]({quote(path)})"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are already escaped. A heading that ends in `:` aligns its column right."""
    rule = ["---:" if heading.endswith(":") else "---" for heading in headings]
    lines = [[heading.removesuffix(":") for heading in headings], rule, *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
