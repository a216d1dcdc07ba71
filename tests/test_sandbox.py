"""The guards, tried only against files and a loopback server that the tests set up."""

import json
import os
import shlex
import socket
import sys
import textwrap

import pytest
from entrants import SmokeTrial, Trial
from games import RUST_DRIVER, rust_game
from support import DATA, needs, needs_sandbox

from m2000.games.build import GameFolder
from m2000.system.places import cache_folder, plain_environment, state_folder
from m2000.system.processes import run_bounded
from m2000.tasks.checks.calibration.practice import write_practice_game

pytestmark = needs_sandbox

PROBE = """
import json, os, socket, sys, time

def can(attempt):
    try:
        return attempt() is not False
    except (OSError, MemoryError):
        return False

def crowd():
    for _ in range(200):
        if not os.fork():
            time.sleep(5)
            os._exit(0)

read = lambda path: bool(open(path).read())
write = lambda path: open(path, "w").write("x")
connect = lambda port: socket.create_connection(("127.0.0.1", port), 5)
"""


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def probe(folder, attempts):
    lines = ", ".join(f"{name!r}: can(lambda: {code})" for name, code in attempts.items())
    folder.mkdir(exist_ok=True)
    (folder / "probe.py").write_text(f"{PROBE}\nprint(json.dumps({{{lines}}}), flush=True)")
    return [sys.executable, str(folder / "probe.py")]


def allowed(output):
    return {name for name, could in json.loads(output).items() if could}


def test_a_game_has_only_its_checkout_and_scratch_space(tmp_path, port):
    (outside := tmp_path / "outside").write_text("x")
    attempts = {
        "read checkout": "read('probe.py')",
        "write scratch": "write(os.environ['TMPDIR'] + '/note')",
        "write checkout": "write('note')",
        "read outside": f"read({str(outside)!r})",
        "network": f"connect({port})",
        "see the test": f"read('/proc/{os.getpid()}/cmdline')",
        "3 GiB": "__import__('mmap').mmap(-1, 3 * 2**30, flags=2)",
        "200 processes": "crowd()",
    }
    command = probe(tmp_path / "game", attempts)
    confined, free = (
        allowed(run_bounded(GameFolder(tmp_path / "game", env, sandboxed).playing(command), 60, 10_000).stdout)
        for env, sandboxed in ((plain_environment(), True), ({"TMPDIR": str(tmp_path)}, False))
    )
    assert confined == {"read checkout", "write scratch"}
    assert free == set(attempts)


@needs("cargo")
def test_a_build_is_confined_too(cli, tmp_path, port):
    (outside := tmp_path / "outside").write_text("x")
    game = rust_game(tmp_path / "game", RUST_DRIVER)
    checks = f"""
        fn main() {{
            assert!(std::fs::read({json.dumps(str(outside))}).is_err());
            assert!(std::net::TcpStream::connect("127.0.0.1:{port}").is_err());
        }}
    """
    (game / "build.rs").write_text(textwrap.dedent(checks))
    assert cli("judge", game, "--only", "AC2").code == 0
    assert "the build failed" in cli("judge", game, "--only", "AC2", "--no-sandbox").out


@needs("cargo")
def test_in_pilot_rust_cannot_hand_over_to_the_practice_game(cli, tmp_path):
    source = 'fn main() { std::process::Command::new("python3").arg("game.py").status().unwrap(); }'
    game = rust_game(write_practice_game(tmp_path / "game"), source)
    assert cli("judge", game, "--only", "AC2").code == 0
    assert "game-unplayable" in Trial(tmp_path, "true", "--start-from", game, scenario="pilot").finish(cli).codes()


def test_an_entrant_has_its_own_folders_and_nothing_of_the_operators(cli, tmp_path, port):
    (bank := tmp_path / "bank.json").write_bytes((DATA / "bank.json").read_bytes())
    (lane := tmp_path / "other-lane").mkdir()
    (cache_folder() / "verdicts").mkdir(parents=True, exist_ok=True)
    for file in (tmp_path / "open", lane / "note", cache_folder() / "verdicts" / "note"):
        file.write_text("x")
    attempts = {
        "network": f"connect({port})",
        "read machine": f"read({str(tmp_path / 'open')!r})",
        "write own": "[write(os.environ.get(place, '.') + '/note') for place in ('HOME', 'TMPDIR', 'none')]",
        "write machine": f"open({str(tmp_path / 'open')!r}, 'r+')",
        "write what is shown": f"write({str(tmp_path / 'probe' / 'note')!r})",
        "run folder": f"read({str(tmp_path / 'run' / 'record.json')!r})",
        "bank": f"read({str(bank)!r})",
        "key": "read('../../../secrets.json')",
        "cache": f"read({str(cache_folder() / 'verdicts' / 'note')!r})",
        "plant a verdict": f"write({str(cache_folder() / 'verdicts' / 'note')!r})",
        "other lane": f"read({str(lane / 'note')!r})",
        "see the test": f"read('/proc/{os.getpid()}/cmdline')",
    }
    source = shlex.join(probe(tmp_path / "probe", attempts))
    flags = ["--bank", bank, "--show", tmp_path / "probe", "--show", lane, "--hide", lane]
    confined = SmokeTrial(tmp_path, source, *flags).finish(cli)
    assert allowed(confined.said(2)) == {"write own"}
    assert all(phase["turn"]["sandboxed"] for phase in confined.record["phases"])
    assert not (state_folder() / "runs" / confined.record["runId"]).exists()
    confined.out.rename(tmp_path / "first")
    assert allowed(SmokeTrial(tmp_path, source, *flags, "--no-sandbox").finish(cli).said(2)) == set(attempts)


def test_an_entrant_can_call_the_judge(cli, tmp_path):
    source = "[ $phase = 1 ] || exit 0; m2000 practice $TMPDIR/g && m2000 judge $TMPDIR/g --only AC1,AC2"
    trial = Trial(tmp_path, source).finish(cli)
    assert trial.record["phases"][0]["turn"]["exitStatus"] == 0, trial.file(1, "stderr.log").read_text()
    assert "AC2" in trial.said(1)
