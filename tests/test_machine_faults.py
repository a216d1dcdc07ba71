"""What is wrong with the machine is a fault with exit status 3, and never the game's result."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from entrants import SmokeTrial
from games import manifest, rust_game, script_game
from support import needs, needs_sandbox

from m2000.system.places import cargo_home
from m2000.system.sandbox import bubblewrap as sandbox

pytestmark = needs_sandbox


@needs("cargo")
def test_a_cargo_outside_the_sandbox(cli, tmp_path, monkeypatch):
    (cargo := tmp_path / "brew/bin/cargo").parent.mkdir(parents=True)
    shutil.copy(shutil.which("true"), cargo)
    (others := tmp_path / "others").mkdir()  # a cargo may lie beside programs that m2000 needs
    for name in {path.name for folder in os.get_exec_path() for path in Path(folder).glob("*")} - {"cargo"}:
        if program := shutil.which(name):
            (others / name).symlink_to(program)
    monkeypatch.setenv("PATH", f"{cargo.parent}{os.pathsep}{others}")
    monkeypatch.setattr(sandbox, "toolchains", list)
    done = cli("judge", rust_game(tmp_path / "game"), "--only", "AC2")
    assert (done.code, f"M2000_TOOLCHAINS={tmp_path}/brew" in done.err) == (3, True), done.out + done.err


@needs("rustup")
def test_a_toolchain_that_is_absent(cli, tmp_path):
    game = rust_game(tmp_path / "game")
    (game / "rust-toolchain.toml").write_text('[toolchain]\nchannel = "1.11.0"\n')
    done = cli("judge", game, "--only", "AC2")
    assert (done.code, "asks for a Rust that is absent" in done.err) == (3, True), done.out + done.err


@needs("cargo")
def test_the_operators_target_dir_is_not_taken_and_the_compiler_is_recorded(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("M2000_TOOLCHAINS", str(cargo_home() / "bin"))
    monkeypatch.setenv("CARGO_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "config.toml").write_text(f'[build]\ntarget-dir = "{tmp_path}/elsewhere"\n')
    trial = SmokeTrial(tmp_path / "trial", "true", "--start-from", rust_game(tmp_path / "game")).finish(cli)
    assert trial.result["phases"][0]["passCount"] > 0
    assert trial.record["phases"][0]["compiler"] == subprocess.getoutput("rustc --version")


@needs("cargo")
def test_capture_takes_a_game_that_names_its_built_driver(cli, tmp_path):
    game = script_game(tmp_path / "game", "serve()")
    (driver := game / "target/release/driver").parent.mkdir(parents=True)
    driver.write_text("#!/bin/sh\nexec python3 -S driver.py\n")
    driver.chmod(0o755)
    manifest(game, "./target/release/driver")
    assert cli("judge", game, "--only", "AC2").code == 0
    assert (done := cli("capture", game, "--out", tmp_path / "out", "--seed", 1101)).code == 0, done.err


@pytest.fixture
def bubblewrap(tmp_path, monkeypatch):
    """Puts a script before the real one."""

    def install(source):
        (script := tmp_path / "bwrap").write_text(f'#!/bin/sh\n{source}\nexec {shutil.which("bwrap")} "$@"\n')
        script.chmod(0o755)
        real = sandbox._program
        monkeypatch.setattr(sandbox, "_program", lambda name: str(script) if name == "bwrap" else real(name))

    for function in (caches := (sandbox.why_missing, sandbox._takes_sizes)):
        function.cache_clear()
    yield install
    for function in caches:
        function.cache_clear()


def test_a_bubblewrap_before_0_7_confines(cli, tmp_path, bubblewrap):
    bubblewrap('case " $* " in *" --size "*) echo "bwrap: Unknown option --size" >&2; exit 1; esac')
    trial = SmokeTrial(tmp_path / "trial", f"touch {tmp_path}/escaped").finish(cli)
    assert (trial.record["phases"][0]["turn"]["sandboxed"], (tmp_path / "escaped").exists()) == (True, False)


@pytest.mark.parametrize(
    ("words", "cause"),
    [("Unknown option --perms", "too old"), ("No permissions to create new namespace", "allow user")],
)
def test_a_bubblewrap_that_cannot_work_has_its_true_cause(bubblewrap, words, cause):
    bubblewrap(f'echo "bwrap: {words}" >&2; exit 1')
    assert cause in sandbox.why_missing()
