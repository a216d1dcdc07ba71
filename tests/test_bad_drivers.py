"""Drivers that misbehave cost a short message and exit 1, and leave nothing running."""

import os
import signal
import subprocess

import pytest
from games import manifest, running, script_game, wait_until
from support import COMMAND, read

import m2000

pytestmark = pytest.mark.long

BAD = {
    "hangs": ("print('thinking', file=sys.stderr, flush=True); time.sleep(600)", "no reply within 2 s", "thinking"),
    "exits": ("sys.stdin.readline(); sys.exit('out of snow')", "exit status 1", "out of snow"),
    "banner": ("print('Welcome!'); serve()", "is not JSON", "Welcome!"),
    "nan": ("serve(lambda reply: reply.replace('\"style\":0.0', '\"style\":NaN'))", "NaN", "stderr is empty"),
    "long-line": ("while True: sys.stdout.write('x' * 65536)", "longer than 1 MiB", "still running"),
    "floods-stderr": ("while True: sys.stderr.write('noise ' * 9999)", "no reply within", "noise noise"),
    "not-utf8": ('os.write(1, b\'{"ok":"\\xff"}\\n\'); time.sleep(600)', "not UTF-8", "still running"),
    "float-tick": ("serve(lambda reply: reply.replace('\"tick\":0', '\"tick\":0.0'))", "$.state.tick", "int"),
    "escapes": ("sys.exit('\\x1b[2Jgone')", "\\x1b[2Jgone", "exit status 1"),
}
LEAVES_CHILD = (
    "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)', {!r}], start_new_session=True)\n"
)


@pytest.mark.parametrize("name", BAD)
def test_bad_driver(cli, tmp_path, name):
    source, *words = BAD[name]
    game, out = script_game(tmp_path / "game", source), tmp_path / "verdicts.json"
    done = cli("judge", game, "--json-out", out, "--reply-timeout", 2)
    assert done.code == 1
    assert all(word in done.out for word in words), done.out
    assert len(done.out) < 1000
    assert "\x1b" not in done.out
    assert m2000.validate(out) == "verdicts"
    assert read(out)["passCount"] == 0


def test_missing_program(cli, tmp_path):
    done = cli("judge", manifest(tmp_path, "./no-such-game"))
    assert done.code == 1
    assert "no-such-game" in done.out


def test_silent_driver_is_waited_for_once(cli, tmp_path):
    game = script_game(tmp_path / "game", "time.sleep(600)")
    cli("judge", game, "--reply-timeout", 0.5, "--trace", tmp_path / "trace")
    assert [path.name for path in (tmp_path / "trace").glob("*.commands.jsonl")] == ["determinism-1.commands.jsonl"]


def test_slow_driver_meets_the_time_limit(cli, tmp_path):
    game = script_game(tmp_path, "serve(lambda reply: time.sleep(0.05) or reply)")
    done = cli("judge", game, "--time-limit", 2)
    assert done.code == 1
    assert "the time limit for judging ran out" in done.out


def test_children_are_stopped(cli, tmp_path):
    mark = f"child-{os.urandom(6).hex()}"
    assert cli("judge", script_game(tmp_path, LEAVES_CHILD.format(mark) + "serve()"), "--only", "AC1,AC2").code == 0
    wait_until(lambda: not running(mark), 5)


@pytest.mark.parametrize("request_", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_leaves_nothing(tmp_path, request_):
    mark = f"child-{os.urandom(6).hex()}"
    stall = LEAVES_CHILD.format(mark).strip() + " and time.sleep(600)"
    game = script_game(tmp_path, f"serve(lambda reply: ({stall}) if driver.game.seed == 20 else reply)")
    judge = subprocess.Popen(
        [*COMMAND, "judge", game, "--only", "AC20,AC21"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: running(mark))
    judge.send_signal(request_)
    assert b"Traceback" not in judge.communicate(timeout=30)[1]
    assert judge.returncode != 0
    wait_until(lambda: not running(mark), 5)


def test_fault_of_the_judge_is_no_verdict(cli, tmp_path, monkeypatch):
    from m2000.tasks.checks.judge.plays import PLAYS

    monkeypatch.setitem(PLAYS, "AC3", lambda play: 1 / 0)
    done = cli("judge", script_game(tmp_path, "serve()"), "--only", "AC3", "--json-out", tmp_path / "out.json")
    assert done.code == 3
    assert "the judge failed in AC3: ZeroDivisionError" in done.err
    assert not (tmp_path / "out.json").exists()
