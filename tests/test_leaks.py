"""Secrets and the operator's machine reach neither a run folder nor the entrant."""

import json
import os
from base64 import b64encode
from pathlib import Path

import pytest
from entrants import Trial, contents
from hypothesis import given
from hypothesis import strategies as st
from support import write

from m2000.system.logins import secrets_in
from m2000.system.processes import Clip
from m2000.system.scrub import Scrubber

KEY = "sk-Zq7Lw2Xv9Rb4Tn6Ym1Kd8Hf3Jc5Gp0Ws-UeAiOoQ+r/tYxVzBnMlPkJhGfDs"
SCRUBBER = Scrubber({}, {"K": KEY})


def has_piece(content):
    return any(KEY[start : start + 6].encode() in content for start in range(len(KEY) - 5))


@given(st.integers(8, 400), st.integers(1, 1500))
def test_no_cut_leaves_a_piece_of_a_secret(limit, killed_at):
    (clip := Clip(limit * 2 + 200)).add((f"Bearer {KEY}\n" * 30).encode()[:killed_at])
    assert not has_piece(SCRUBBER.log(clip.content()).encode())


_BITS = ["/home/alice/x", '"', "\\", "\n", "\t", " ", "\x1b[1m", KEY, "é", "~/x "]


@given(st.lists(st.sampled_from(_BITS), max_size=8).map("".join), st.integers(1, 3), st.booleans())
def test_json_stays_json_and_loses_its_paths(text, depth, slashes):
    for _ in range(depth):
        text = json.dumps({"text": text.replace(f"{KEY}/", f"{KEY} /").replace("é/", "é /")})
    for scrubbed in (
        SCRUBBER.file((text.replace("/", "\\/") if slashes else text).encode()).decode(),
        SCRUBBER.log(text.encode()),
    ):
        assert "alice" not in scrubbed and not has_piece(scrubbed.encode())
        for _ in range(depth):
            scrubbed = json.loads(scrubbed)["text"]


def test_a_flood_and_an_encoding_leave_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("K", KEY)
    source = 'yes "Bearer $K" | head -n 40000 >&2; printf %s "$K" | base64 -w0; echo "$K" > $M2000_ARTIFACTS/note'
    stored = b"".join(contents(Trial(tmp_path, source, "--pass-env", "K").finish(cli).out).values())
    assert not has_piece(stored) and b64encode(KEY.encode())[:20] not in stored


def test_a_login_from_home_is_removed_also_when_it_is_renewed(cli, tmp_path):
    write(tmp_path / "home/auth.json", {"tokens": {"access_token": KEY}, "last_refresh": "2026-01-01T00:00:00Z"})
    source = """cat ~/auth.json | tee login; echo '{"access_token": "renewed-9f8e7d6c5b"}' | tee ~/auth.json"""
    trial = Trial(tmp_path, source, "--home-from", tmp_path / "home").finish(cli)
    stored = b"".join(contents(trial.out).values()) + trial.git("log", "-p").encode()
    assert not has_piece(stored) and b"9f8e7d6c5b" not in stored
    assert "2026-01-01" in trial.said(1)


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        (".netrc", "machine example.com login me password hunter2hunter2", ["hunter2hunter2"]),
        (".env", "export API_KEY=abc123def456ghi\n", ["abc123def456ghi"]),
        ("token", "AbCdEfGhIjKlMnOp\n", ["AbCdEfGhIjKlMnOp"]),
        (
            ".tool/config.toml",
            'model = "big-model-20260101"\nenv_key = "MY_API_KEY"\napi_key = "k1k2k3k4k5k6"',
            ["k1k2k3k4k5k6"],
        ),
        ("AGENTS.md", "Keep the key decisions in NOTES.md; a token budget matters.", []),
    ],
)
def test_what_counts_as_a_login(name, text, found):
    assert sorted(set(secrets_in([name], lambda _: text.encode()).values())) == found


def test_no_parent_of_the_workspace_is_the_operators_home(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    monkeypatch.delenv("XDG_STATE_HOME")
    monkeypatch.setattr("m2000.system.places.SHARED_TEMP", shared := tmp_path / "shared")
    shared.mkdir()
    write(home / "CLAUDE.md", "the operator's own")
    source = 'until [ "$PWD" = / ]; do cat CLAUDE.md; cd ..; done 2> /dev/null; echo walked'
    assert Trial(tmp_path, source, "--no-sandbox").finish(cli).said(1) == "walked\n"
    assert list(Path(shared, f"m2000-{os.getuid()}/runs").iterdir()) == []


def test_of_the_cargo_configuration_only_fetching_is_taken(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("CARGO_HOME", str(tmp_path))
    text = '[build]\ntarget-dir = "/x"\n[source.crates-io]\nreplace-with = "own"\n[registry]\ntoken = "hunter2"\n'
    (tmp_path / "config.toml").write_text(text)
    said = Trial(tmp_path, "cat ~/.cargo/config.toml").finish(cli).said(1)
    assert said == '"source"."crates-io"."replace-with" = "own"\n'
