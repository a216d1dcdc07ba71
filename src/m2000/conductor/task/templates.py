"""Templates for the texts of a packet."""

from functools import cache
from pathlib import Path

import jinja2


@cache
def text_template(file: Path) -> jinja2.Template:
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    return environment.from_string(file.read_text(encoding="utf-8"))
