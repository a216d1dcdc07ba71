import json
import shutil
import subprocess
import sys

import pytest
from games import manifest, rust_game
from support import REFERENCE, needs, needs_reference, read

from m2000.tasks.checks.protocol.catalogue import HOST_BOUND


@pytest.fixture
def game(cli, tmp_path):
    assert cli("practice", tmp_path / "game", "--fault", "overshoot").code == 0
    return tmp_path / "game"


def steady_passes(verdicts):
    return {check["id"] for check in verdicts["acs"] if check["pass"]} - HOST_BOUND


def test_score_accepts_the_verdict_file(cli, game, entry):
    url = read(entry.record)["artifact"]["repoOrPath"]
    done = cli("judge", game, "--audit", "--repo", url, "--json-out", entry.verdicts)
    verdicts, result = read(entry.verdicts), entry.score()
    assert done.code == 0
    assert "required error <= 0.1" in done.out
    assert len(steady_passes(verdicts)) == 23
    assert verdicts["audit"]["pass"]
    assert result.ranked
    assert result.components.artifact_quality.score == pytest.approx(verdicts["compositeScore"], abs=0.005)


def test_only_and_seeds(cli, game):
    done = cli("judge", game, "--only", "ac22, AC2", "--seeds", 3, "--json-out", "-")
    verdicts = json.loads(done.out)
    assert done.code == 1
    assert [check["id"] for check in verdicts["acs"] if check["outcome"] != "not-selected"] == ["AC2", "AC22"]
    assert verdicts["otherSeeds"]["passes"]["AC2"] == 3
    assert verdicts["gameDir"] == "game"
    assert cli("judge", game, "--only", "AC29").code == 2


def test_trace_can_be_played_again(cli, game, tmp_path):
    cli("judge", game, "--only", "AC3", "--trace", tmp_path / "trace")
    commands = (tmp_path / "trace/AC3-1.commands.jsonl").read_bytes()
    again = subprocess.run([sys.executable, game / "game.py"], input=commands, capture_output=True).stdout
    saved = (tmp_path / "trace/AC3-1.replies.jsonl").read_bytes()
    assert len(saved.splitlines()) == 11
    assert json.loads(again.splitlines()[-1])["state"]["skier"] == json.loads(saved.splitlines()[-1])["state"]["skier"]


def test_folder_without_a_manifest(cli, tmp_path):
    done = cli("judge", tmp_path)
    assert done.code == 2
    assert "2000m.json" in done.err


@needs("cargo")
def test_rust_driver(cli, tmp_path):
    done = cli("judge", rust_game(tmp_path), "--json-out", "-")
    assert done.code == 0
    assert steady_passes(json.loads(done.out)) == {"AC1", "AC2", "AC3", "AC16", "AC20"}


@needs("cargo")
def test_build_failure_is_one_error_in_the_compilers_words(cli, tmp_path):
    done = cli("judge", rust_game(tmp_path, "fn main() { let snow: u8 = nothing; }"))
    assert done.code == 1
    assert done.out.count("cannot find value `nothing`") == 1


@needs("cargo")
def test_build_has_its_own_time_limit(cli, tmp_path):
    (rust_game(tmp_path) / "build.rs").write_text("fn main() { loop { std::thread::park() } }")
    assert "the build did not finish within 2 s" in cli("judge", tmp_path, "--build-timeout", 2).out


def assert_as_original(cli, game, expected, honest=True):
    verdicts = json.loads(cli("judge", game, "--audit", "--json-out", "-").out)
    assert verdicts["determinism"]["pass"] == expected["determinism"]
    assert verdicts["audit"]["pass"] == honest
    for check in verdicts["acs"]:
        word = "skip" if check["skipped"] else "pass" if check["pass"] else "fail"
        if check["id"] == "AC27":
            assert expected["acs"]["AC27"].startswith(word)
        elif check["id"] not in HOST_BOUND:
            assert f"{word} {'/'.join(map(str, check['breakdown'].values()))}" == expected["acs"][check["id"]]


@pytest.mark.long
@needs_reference
@needs("cargo")
@pytest.mark.parametrize("name", ["fake", pytest.param("powder-run-1", marks=pytest.mark.long), "powder-run-3"])
def test_reference_game(cli, tmp_path, name):
    game = shutil.copytree(REFERENCE / "games" / name, tmp_path / name, copy_function=shutil.copyfile)
    game.chmod(0o755)
    assert_as_original(cli, game, read(game / "expected.json"), honest=name != "fake")


def slope(folder, *args):
    shutil.copyfile(REFERENCE / "games/slope/slope.py", folder / "slope.py")
    return manifest(folder, sys.executable, "-S", "slope.py", *args)


SLOPE_CASES = REFERENCE / "games/slope/cases.json"


@pytest.mark.long
@needs_reference
@pytest.mark.parametrize("case", read(SLOPE_CASES) if SLOPE_CASES.exists() else ["absent"])
def test_reference_slope(cli, tmp_path, case):
    expected = read(SLOPE_CASES)[case]
    assert_as_original(cli, slope(tmp_path, *expected["args"]), expected)


@needs_reference
def test_seventeen_digit_decimals_keep_their_checksum(cli, tmp_path):
    assert cli("judge", slope(tmp_path, "digits=17"), "--only", "AC26").code == 0
