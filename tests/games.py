"""Games for the tests: the practice game in memory, and small drivers on disk."""

import random
import sys
import textwrap
import time
from contextlib import suppress
from pathlib import Path

from support import write

from m2000.tasks.checks.calibration import practice_game
from m2000.tasks.checks.judge.audit import conclude, draw_seeds, scenes_for
from m2000.tasks.checks.judge.audit.scene import watch
from m2000.tasks.checks.judge.grading import grade
from m2000.tasks.checks.judge.trial import play

RUST_DRIVER = r"""
use std::io::{self, BufRead};

fn main() {
    let (mut tick, mut x) = (0, 0);
    for line in io::stdin().lock().lines() {
        let line = line.unwrap();
        if line.contains("\"seed\"") {
            (tick, x) = (0, 0);
        } else if line.contains("\"step\"") {
            tick += 1;
            x += line.contains("\"steer\":1") as i32 - line.contains("\"steer\":-1") as i32;
        } else if !line.contains("\"state\"") {
            println!(r#"{{"ok":false,"error":"not supported"}}"#);
            continue;
        }
        let skier = format!(r#"{{"x":{x},"y":{tick},"speed":1,"mode":"skiing"}}"#);
        println!(r#"{{"ok":true,"state":{{"skier":{skier},"distanceM":{tick},"style":0,"gameOver":false,"tick":{tick}}}}}"#);
    }
}
"""


class InMemory:
    """A transport straight into a practice-game driver."""

    def __init__(self, *faults):
        self.driver = practice_game.PracticeDriver(frozenset(faults))

    def exchange(self, command):
        return self.driver.answer(command.decode()).encode()

    def postmortem(self):
        return "in memory"

    def close(self):
        pass


def verdict(check, *faults):
    return grade(play(check, lambda: InMemory(*faults)))


def manifest(folder, command, *args, language="python"):
    driver = {"command": command, "args": list(args)}
    write(folder / "2000m.json", {"protocolVersion": "2000m.driver.v1", "language": language, "driver": driver})
    return folder


def script_game(folder, source):
    """A game that runs `source`, with `driver` an honest practice-game driver and `serve()` its loop."""
    manifest(folder, sys.executable, "-S", "driver.py")
    (folder / "game.py").write_text(Path(practice_game.__file__).read_text())
    prelude = """
        import os, subprocess, sys, time
        import game
        driver = game.PracticeDriver(frozenset())
        def serve(change=lambda reply: reply):
            for line in sys.stdin:
                print(change(driver.answer(line)), flush=True)
    """
    (folder / "driver.py").write_text(textwrap.dedent(prelude) + textwrap.dedent(source))
    return folder


def rust_game(folder, source=RUST_DRIVER):
    manifest(folder, "cargo", "run", "--quiet", language="rust")
    (folder / "Cargo.toml").write_text('[package]\nname = "tiny"\nversion = "0.1.0"\nedition = "2021"\n')
    (folder / "src").mkdir(exist_ok=True)
    (folder / "src" / "main.rs").write_text(source)
    return folder


def running(mark):
    """The processes that have `mark` in their command line."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if mark.encode() in path.read_bytes():
                found.append(int(path.parent.name))
    return found


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return outcome


VOUCHERS = ("AC6", "AC7", "AC10", "AC14", "AC15", "AC17", "AC21")


def audit_in_memory(*faults):
    passing, seeds = [check for check in VOUCHERS if verdict(check, *faults).passed], draw_seeds(random.Random(1))
    return conclude([watch(scene, lambda: InMemory(*faults), seeds) for scene in scenes_for(passing)], passing, seeds)
