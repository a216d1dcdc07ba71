import shutil
from types import SimpleNamespace

import pytest
from hypothesis import settings
from support import EXAMPLES, edit

import m2000
from m2000.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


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
