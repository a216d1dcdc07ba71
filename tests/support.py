"""Paths and helpers that the tests share."""

import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest

from m2000.cli import main
from m2000.system.sandbox.bubblewrap import why_missing

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
COMMAND = [str(Path(sys.executable).with_name("m2000"))]

# The original benchmark's files and games are not part of this repository.
REFERENCE = Path(os.environ.get("M2000_REFERENCE", ROOT.parent / "shared"))
needs_reference = pytest.mark.skipif(
    not (REFERENCE / "reference-files").is_dir(),
    reason="needs the original benchmark's files; name their folder in M2000_REFERENCE",
)


def needs(program, present=None):
    """Skip without `program`, except where M2000_REQUIRE_TOOLS says that it must be there."""
    present = shutil.which(program) if present is None else present
    return pytest.mark.skipif(not present and not os.environ.get("M2000_REQUIRE_TOOLS"), reason=f"needs {program}")


FLAGS = ["--no-sandbox"] if why_missing() else []  # for the commands that refuse to go on without one
needs_sandbox = needs("bubblewrap", not why_missing())


def read(path):
    return json.loads(Path(path).read_bytes())


def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(data, indent=1))
    return Path(path)


def put(data, path, value):
    """Set the field at a dotted `path` such as `phases.2.outputs`; `...` deletes it."""
    *parents, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in parents:
        data = data[step]
    if value is ...:
        del data[last]
    else:
        data[last] = value


def edit(file, changes):
    data = read(file)
    for path, value in changes.items():
        put(data, path, value)
    return write(file, data)


def scores(result):
    return [part.score for part in result.components.named().values()]


def installed(*arguments, **options):
    """Run the installed command in a process of its own."""
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options)


DATA = ROOT / "src/m2000/tasks/checks/data"


def in_process(*arguments):
    """Run the command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return SimpleNamespace(code=stop.value.code or 0, out=out.getvalue(), err=err.getvalue())
