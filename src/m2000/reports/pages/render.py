"""Filling a template. Every value is escaped, and a page may run only the script that came with it."""

import base64
import hashlib
import re
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from m2000.documents.scores.result import COMPONENT_TITLES
from m2000.documents.scores.usage import dollars, duration
from m2000.documents.text import counted, printable, shorten
from m2000.reports import words

_TEMPLATES = Path(__file__).with_name("templates")
MAX_TEXT = 2000

# A quotation that was cut short may leave a backtick open, which must not pair with a later one.
_CODE = re.compile(r'`((?:(?!\.\.\.")[^`])+)`')


def _shown(value: object) -> object:
    """Control and direction characters are spelled out, so that they cannot rearrange the text around them."""
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return printable(shorten(value.replace("\n", " "), MAX_TEXT))


def _with_code(text: str, ids: Collection[str] = ()) -> Markup:
    """What stands between backticks is set as code, and each of `ids` links to its answer. All of it stays text."""

    def linked(plain: str) -> Markup:
        words = re.split(r"([\w-]+)", plain) if ids else [plain]
        return Markup().join(Markup('<a href="#%s">%s</a>') % (word, word) if word in ids else word for word in words)

    pieces = enumerate(_CODE.split(str(_shown(text))))
    return Markup().join(Markup("<code>%s</code>") % piece if index % 2 else linked(piece) for index, piece in pieces)


def _block(text: str, limit: int) -> Markup:
    """Text that keeps its lines. Of a long one, the start and the end."""
    if len(text) > limit:
        text = f"{text[: limit // 2]}\n[{len(text) - limit:,} characters are left out]\n{text[-limit // 2 :]}"
    return escape("\n".join(printable(line.rstrip("\r").expandtabs(4)) for line in text.split("\n")))


def _arguments(given: Mapping[str, object]) -> str:
    values = [str(value) for value in given.values()]
    return values[0] if len(values) == 1 else "\n".join(f"{name}: {value}" for name, value in given.items())


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        words=words, component_titles=COMPONENT_TITLES, counted=counted, dollars=dollars, duration=duration
    )
    environment.filters.update(
        code=_with_code, block=_block, arguments=_arguments, points="{:.2f}".format, signed="{:+.2f}".format
    )
    return environment


@cache
def _asset(name: str) -> Markup:
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))


@cache
def _template(name: str | Path) -> jinja2.Template:
    """A template of this package by its name, or a task's own by its path."""
    if isinstance(name, Path):
        return _environment().from_string(name.read_text(encoding="utf-8"))
    return _environment().get_template(f"{name}.html.j2")


def render(template: str | Path, script: str | None = None, **values: object) -> str:
    code = _asset(script) if script else Markup()
    allowed = f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'" if script else "'none'"
    return _template(template).render(style=_asset("style.css"), script=code, script_source=allowed, **values) + "\n"
