"""Edits that a later release might make are tried on a copy of the source. None may touch stored data."""

import json
import os
import shutil
import subprocess
import sys
from functools import partial

import pytest
from campaigns import GUESSING, Experiment
from generated import ROOT
from stored import FIRST_RELEASE, LATER_RELEASES, unpack
from support import FLAGS, needs_sandbox, read

EDITS = [
    ("tasks/checks/items/quotes.py", "the game gave the judge no usable reply", "no reply could be used"),
    ("tasks/checks/items/quotes.py", "`, observed `", "`, but saw `"),
    ("tasks/checks/prompt.md.j2", "## How a phase works", "## The rules"),
    ("tasks/checks/scenario.py", "    task: GameRules\n", ""),
    ("tasks/checks/scenario.py", "    unsound_goals: Span", "    task: GameRules\n    unsound_goals: Span"),
    ("tasks/checks/data/smoke.json", "The shortest run", "The briefest run"),
    ("tasks/checks/data/bank.json", '"wordings": [', '"wordings": [{"id": "rude", "types": ["rude"], "text": "Bah."},'),
    ("tasks/checks/bank.py", 'ItemType = Literal["sound", ', 'ItemType = Literal["sound", "rude", '),
    ("tasks/checks/result.py", "    phases: list[PhaseMark]", "    phases: list[PhaseMark]\n    novelty: int"),
    ("tasks/checks/grading/grader.py", '"phases": marks', '"phases": marks, "novelty": 7'),
    ("documents/release.py", 'VERSION = "', 'VERSION = "9'),
    ("campaigns/formats/campaign.py", '    notes: str = ""', '    notes: str = ""\n    weight: int = 1'),
    ("tasks/season/key.py", "    open: list[str]\n", "    open: list[str]\n    hints: list[str] = []\n"),
    ("visual/art.py", "Each is drawn", "Each one is drawn"),
]


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """Runs Python with the edited source."""
    source = shutil.copytree(ROOT / "src/m2000", tmp_path_factory.mktemp("upgraded") / "m2000")
    for name, old, new in EDITS:
        text = (source / name).read_text()
        assert old in text, name
        (source / name).write_text(text.replace(old, new))

    def python(*arguments, **env):
        env = {**os.environ, "PYTHONPATH": f"{source.parent}:{ROOT / 'tests'}", **env}
        done = subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert python("-m", "m2000", "--version").startswith("m2000 9")
    return python


@needs_sandbox
@pytest.mark.long
def test_what_a_release_stored(upgraded, tmp_path):
    root = unpack(FIRST_RELEASE, tmp_path / "stored")
    upgraded(ROOT / "tests/stored.py", root, XDG_STATE_HOME=str(root / "state"), FIXTURE_HOLD="nowhere")


@pytest.mark.long
def test_what_is_stored_today(upgraded, cli, tmp_path):
    experiment = Experiment(tmp_path, b=GUESSING, pairs=1).run()
    run, report = experiment.lane(1, "B"), experiment.report().model_dump(mode="json")
    cli("results", "add", run, "--root", tmp_path, "--no-verify")
    cli("results", "render", "--root", tmp_path)
    m2000 = partial(upgraded, "-m", "m2000")
    assert json.loads(m2000("score", run, "--json-out", "-")) == read(run / "result.json") | {"novelty": 7}
    assert "agrees" in m2000("verify", run, *FLAGS)
    m2000("results", "render", "--check", "--root", tmp_path)
    assert json.loads(m2000("campaign", "report", experiment.file, "--json-out", "-")) == report


@pytest.mark.long
def test_a_stored_season_replays_after_its_key_got_a_field(upgraded, tmp_path):
    assert "agrees" in upgraded("-m", "m2000", "verify", unpack(LATER_RELEASES[0], tmp_path) / "runs/season", *FLAGS)
