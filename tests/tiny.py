"""The tiny task of examples/, which the tests find by its entry point, and an entrant that does it."""

import os
import sys
import tempfile
import tomllib
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "examples/tiny-task"
TINY = str(PACKAGE / "tiny.json")
COPYING = "sed -n 's/^Write \\([0-9]*\\).*/\\1/p' .m2000/prompt.md > number"

_site = tempfile.TemporaryDirectory()


def register():
    """What installing the package does, for this process and its children. `.ci/run` installs it with pip."""
    entries = tomllib.loads((PACKAGE / "pyproject.toml").read_text())["project"]["entry-points"]["m2000.tasks"]
    (record := Path(_site.name, "tiny_task-1.0.dist-info")).mkdir()
    (record / "METADATA").write_text("Name: tiny-task\nVersion: 1.0\n")
    lines = [f"{name} = {value}" for name, value in entries.items()]
    (record / "entry_points.txt").write_text("\n".join(["[m2000.tasks]", *lines]))
    sys.path += [_site.name, str(PACKAGE)]
    os.environ["PYTHONPATH"] = os.pathsep.join([_site.name, str(PACKAGE)])
