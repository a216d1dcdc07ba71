"""Commands take what users type, and print what users can type."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import FLAGS, read
from tiny import COPYING, TINY


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (script := Path("my agents/a.sh")).parent.mkdir()
    script.write_text(f"#!/bin/sh\n{COPYING}\n")
    script.chmod(0o755)
    options = ["--label", "x", "--out", "it's mine", "--no-capture", *FLAGS]
    return lambda command: cli("run", TINY, "--entrant", command, *options)


@pytest.mark.parametrize("command", ['"./my agents/a.sh"', r"./my\ agents/a.sh", "sh './my agents'/a.sh"])
def test_a_path_with_a_space_starts(run, command):
    assert (run(command).code, read("it's mine/result.json")["compositeScore"]) == (0, 100)


@pytest.mark.parametrize(
    ("command", "cause"),
    [("python3 ./tinny.py", "tinny.py"), ("./my agents/a.sh", "in quotes"), ("sh 'a.sh", "Check its quotes")],
)
def test_a_typing_error_uses_up_no_run(run, command, cause):
    assert ((done := run(command)).code, cause in done.err, Path("it's mine").exists()) == (2, True, False)


def test_a_printed_command_can_be_pasted(run, cli):
    said = cli("start", TINY, "--label", "me", "--out", "it's mine", *FLAGS).out
    [line] = [line[line.index("m2000 submit") :].rstrip("`.") for line in said.splitlines() if "m2000 submit" in line]
    assert Path(shlex.split(line)[2]).resolve() == Path("it's mine").resolve()


def test_ctrl_c_during_start_up_prints_no_traceback(tmp_path):
    (tmp_path / "typer.py").write_text("import os, signal, time; os.kill(os.getpid(), signal.SIGINT); time.sleep(9)")
    start = "import runpy, signal; signal.signal(2, signal.default_int_handler); runpy.run_path(%r, None, '__main__')"
    command = [sys.executable, "-c", start % shutil.which("m2000"), "--help"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
