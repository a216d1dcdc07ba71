"""Without a sandbox, a model's commands run only if the operator says so."""

from pathlib import Path

import pytest
from campaigns import Experiment
from support import read
from tiny import TINY

from m2000.cli import entrant_options
from m2000.cli.basics import doctor
from m2000.conductor.entrant.command import is_own_script
from m2000.terminal import isolation


@pytest.fixture(autouse=True)
def no_bubblewrap(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in (isolation, doctor, entrant_options):
        monkeypatch.setattr(module, "why_missing", lambda: "bubblewrap is not installed")


def assert_refused(done):
    assert (done.code, "--no-sandbox" in done.err, Path("ran").exists()) == (2, True, False), done.err


def test_run_and_verify_refuse_unless_they_are_told(cli, tmp_path):
    arguments = ["run", TINY, "--entrant", f"touch {tmp_path}/ran", "--label", "x", "--out", "run", "--no-capture"]
    assert_refused(cli(*arguments))
    assert not Path("run").exists()
    assert cli(*arguments, "--no-sandbox").code == 0
    Path("ran").unlink()
    assert not any(phase["turn"]["sandboxed"] or phase["judgeSandboxed"] for phase in read("run/record.json")["phases"])
    assert_refused(cli("verify", "run"))
    assert cli("verify", "run", "--no-sandbox").code == 0


def test_campaigns_refuse(cli, tmp_path):
    Path("notes").mkdir()
    assert_refused(cli("compare", TINY, "--entrant", f"touch {tmp_path}/ran", "--with", "notes", "--out", "trial"))
    assert not Path("trial").exists()
    file = Experiment(tmp_path / "c", f"touch {tmp_path}/ran", scenario=TINY).file
    cli("campaign", "freeze", file)
    assert_refused(cli("campaign", "run", file))


def test_the_doctor_asks_no_model(cli, tmp_path):
    Path("tool.toml").write_text(f'name = "x"\nprogram = "sh"\nversion = "true"\ncommand = "touch {tmp_path}/ran"')
    assert (cli("doctor", "--agent", "tool.toml").code, Path("ran").exists()) == (1, False)
    cli("doctor", "--agent", "tool.toml", "--no-sandbox")
    assert Path("ran").exists()


@pytest.mark.long
def test_m2000s_own_scripts_need_none(cli):
    done = cli("run", "smoke", "--entrant", "m2000 script careless", "--label", "x", "--out", "run", "--no-capture")
    assert (done.code, "without a sandbox" in done.err) == (0, True), done.err
    assert read("run/result.json")["components"]["artifactQuality"]["score"] > 0


@pytest.mark.parametrize(
    ("command", "is_own"),
    [
        ("if [ -e AGENTS.md ]; then m2000 script oracle; else m2000 script careless; fi", True),
        ("m2000 script oracle; claude", False),
        ("claude # m2000 script oracle", False),
        ("$(claude)python -m m2000 script oracle", False),
    ],
)
def test_what_counts_as_an_own_script(command, is_own):
    assert is_own_script(command) == is_own
