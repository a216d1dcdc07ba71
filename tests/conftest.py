import os
import shutil
import sys
import tempfile
from types import SimpleNamespace

import pytest
import tiny
from hypothesis import settings
from support import EXAMPLES, edit

import m2000
from m2000.cli import main

tiny.register()
pytest_plugins = ["browsing", "upstreams"]
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as `main` does, which the tests call when numpy is loaded already

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_machine(tmp_path_factory):
    """One cache for the whole test session, and none of the user's. `python3` is this Python, not a slow shim."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    os.environ.update(XDG_CACHE_HOME=str(base / "cache"), XDG_STATE_HOME=str(base / "state"))
    # The temp folder holds the lock on judging. Each test process has its own, so that none waits for another.
    os.environ["TMPDIR"] = tempfile.tempdir = str(tmp_path_factory.mktemp("tmp"))
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])


@pytest.fixture
def cli(capfd):
    """Call the command in this process."""

    def call(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(code=stop.value.code or 0, out=out, err=err)

    return call


class Entry:
    """A private copy of the examples, to edit and score."""

    def __init__(self, folder):
        self.folder = shutil.copytree(EXAMPLES, folder)
        self.scenario = folder / "pilot.scenario.json"
        self.record = folder / "complete.record.json"
        self.verdicts = folder / "evidence" / "strong.verdicts.json"

    def score(self, record=(), verdicts=(), scenario=()):
        for file, changes in ((self.record, record), (self.verdicts, verdicts), (self.scenario, scenario)):
            if changes:
                edit(file, changes)
        return m2000.score(self.scenario, self.record)


@pytest.fixture
def entry(tmp_path):
    return Entry(tmp_path / "entry")
