"""A game's crates are fetched before its confined build. The registry is one that the test serves on loopback."""

import hashlib
import json
import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from games import RUST_DRIVER, manifest, rust_game
from support import needs, needs_sandbox, write

from m2000.system.places import cargo_home

pytestmark = [needs("cargo"), needs_sandbox]


@pytest.fixture
def registry(tmp_path, monkeypatch):
    served, crate = tmp_path / "registry", tmp_path / "crate" / "snow-1.0.0"
    (crate / "src").mkdir(parents=True)
    (crate / "Cargo.toml").write_text('[package]\nname = "snow"\nversion = "1.0.0"\nedition = "2021"\n')
    (crate / "src" / "lib.rs").write_text("pub const DEPTH: u8 = 3;")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    address = f"http://127.0.0.1:{server.server_port}"
    write(served / "config.json", {"dl": address + "/{crate}.tar.gz"})
    with open(shutil.make_archive(served / "snow", "gztar", crate.parent, crate.name), "rb") as archive:
        entry = {"name": "snow", "vers": "1.0.0", "deps": [], "cksum": hashlib.sha256(archive.read()).hexdigest()}
    (served / "sn" / "ow").mkdir(parents=True)
    (served / "sn" / "ow" / "snow").write_text(json.dumps(entry | {"features": {}}))
    (tmp_path / "cargo").mkdir()
    mirror = (
        f'[source.crates-io]\nreplace-with = "own"\n[source.own]\nregistry = "sparse+{address}/"\n[net]\nretry = 1\n'
    )
    (tmp_path / "cargo" / "config.toml").write_text(mirror)
    for name in [name for name in os.environ if name.upper().endswith("_PROXY")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("M2000_TOOLCHAINS", str(cargo_home() / "bin"))
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with server:
        yield server


@pytest.fixture
def game(tmp_path):
    game = rust_game(tmp_path / "game", RUST_DRIVER + "pub const DEPTH: u8 = snow::DEPTH;")
    with (game / "Cargo.toml").open("a") as manifest:
        manifest.write('[dependencies]\nsnow = "1"\n')
    return game


def test_crates_are_fetched_once(cli, registry, game):
    threading.Thread(target=registry.serve_forever, daemon=True).start()
    done = cli("judge", game, "--only", "AC2")
    registry.shutdown()
    registry.server_close()
    assert done.code == 0, done.out
    assert cli("judge", shutil.copytree(game, game.with_name("again")), "--only", "AC2").code == 0


def test_a_registry_that_is_down_is_not_the_games_fault(cli, registry, game):
    registry.server_close()
    done = cli("judge", game, "--only", "AC2")
    assert (done.code, "cannot be reached" in done.err) == (3, True), done.out


def test_a_registry_that_refuses_is_not_the_games_fault(cli, registry, game, monkeypatch):
    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", lambda handler: handler.send_error(403))
    threading.Thread(target=registry.serve_forever, daemon=True).start()
    done = cli("judge", game, "--only", "AC2")
    registry.shutdown()
    assert (done.code, "HTTP status 403" in done.err) == (3, True), done.out


def test_a_game_in_a_subfolder_gets_its_crates(cli, registry, game, tmp_path):
    root = manifest(tmp_path / "root", "cargo", "run", "-q", "--manifest-path", "game/Cargo.toml", language="rust")
    game.rename(root / "game")
    threading.Thread(target=registry.serve_forever, daemon=True).start()
    done = cli("judge", root, "--only", "AC2")
    registry.shutdown()
    assert done.code == 0, done.out
