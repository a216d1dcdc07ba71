"""`m2000 capture`, and the neutral render."""

import json
import subprocess
import sys
from itertools import combinations

import pytest
from entrants import GOLDEN, contents
from games import InMemory, script_game
from PIL import Image, ImageChops, ImageStat
from support import needs_sandbox, read

from m2000.conductor.workspace.commits import clean_head
from m2000.tasks.checks.calibration.practice import write_practice_game
from m2000.tasks.checks.playthrough import play_through
from m2000.tasks.checks.protocol.player import Player
from m2000.visual.art import sprite
from m2000.visual.frames import BAR, render
from m2000.visual.package import diagnose
from m2000.visual.plan import WINDOWS, Window

SHORT = [Window(name="short", start=30, ticks=6)]


def difference(one, other):
    return sum(ImageStat.Stat(ImageChops.difference(one, other)).mean)


class Rewritten(InMemory):
    def __init__(self, change):
        super().__init__()
        self.change = change

    def exchange(self, command):
        # The pilot is given no say, so that each rewriting shows the same game.
        reply = json.loads(
            super().exchange(command.replace(b'"steer":-1', b'"steer":0').replace(b'"steer":1', b'"steer":0'))
        )
        self.change(reply["state"], [reply["state"]["skier"], *reply["state"]["obstacles"]])
        return json.dumps(reply).encode()


def frames(change):
    take = play_through(Player(Rewritten(change)), 1101, SHORT)
    return [frame.crop((0, BAR + 1, *frame.size)) for frame in render(take)]


def test_the_same_game_gives_the_same_bytes_and_check_notices_change(cli, tmp_path):
    game, out = write_practice_game(tmp_path / "game"), tmp_path / "snø"
    assert cli("capture", game, "--out", out, "--seed", "7").code == 0
    before, package = contents(out), read(out / "capture.json")
    assert (package["label"], package["diagnostics"][0]["kinds"]) == ("neutral render", 6)
    assert Image.open(out / "seed-7/play.gif").n_frames == sum(window.ticks for window in WINDOWS)
    with (out / "seed-7/inputs.jsonl").open() as log:
        replies = subprocess.run([sys.executable, game / "game.py"], stdin=log, capture_output=True).stdout.splitlines()
    last = json.loads((out / "seed-7/frames.jsonl").read_text().splitlines()[-1])
    assert json.loads(replies[last["tick"]])["state"]["skier"] == last["skier"]
    assert "already exists" in cli("capture", game, "--out", out).err
    assert cli("capture", game, "--out", out, "--check").code == 0
    assert contents(out) == before
    (out / "seed-7/opening.png").write_bytes(b"edited")
    assert cli("capture", game, "--out", out, "--check").out.splitlines()[1:] == ["  - seed-7/opening.png"]
    changed = cli("capture", write_practice_game(game, ["no-boost"]), "--out", out, "--check")
    assert (changed.code, "play.gif" in changed.out) == (1, True)


def test_the_default_windows_show_every_mode():
    shots = [shot for seed in (1101, 2202, 3303) for shot in play_through(Player(InMemory()), seed, WINDOWS).shots]
    assert {shot.state.skier.kind for shot in shots} == {"skiing", "airborne", "crashed", "eaten"}
    assert {shot.state.monster.kind for shot in shots if shot.state.monster} == {"chasing", "eating", "fleeing"}


@pytest.mark.parametrize(
    "names", [("tree", "bigtree", "stump", "rock", "mogul", "ramp"), ("skiing", "airborne", "crashed", "eaten")]
)
def test_sprites_differ_in_shape_or_shade_without_colour(names):
    for pair in combinations(names, 2):
        assert difference(*(sprite(name, 40).convert("LA") for name in pair)) > 15, pair


def test_units_and_coordinates_do_not_change_the_picture():
    def on_screen(state, bodies):
        for body in reversed(bodies):
            body["y"] += 100 - state["skier"]["y"]

    def in_pixels(state, bodies):
        for body in bodies:
            body.update({key: body[key] * 16 for key in ("x", "y", "width") if key in body})
            body["x"] += 5000

    world = frames(lambda *_: None)
    assert difference(world[0], world[-1]) > 5
    assert max(map(difference, world, frames(on_screen))) < 0.5
    assert max(map(difference, world, frames(in_pixels))) < 2  # only the drifts lie elsewhere


@pytest.mark.parametrize("scale", [0, 1e-9, 400, 1e306])
def test_any_slope_width_keeps_the_skier_in_sight(scale):
    def stretch(state, bodies):
        for body in bodies:
            body["x"] *= scale

    take = play_through(Player(Rewritten(stretch)), 1101, SHORT)
    pictures = list(render(take))
    assert all(any(r > 200 and g < 80 for _, (r, g, _) in picture.getcolors(2**16)) for picture in pictures)
    assert diagnose(take, pictures).objects_per_frame > 0


def test_the_commit_is_named_only_if_it_is_what_was_filmed(tmp_path):
    subprocess.run(["git", "clone", "-q", GOLDEN / "oracle" / "game.bundle", tmp_path / "game"], check=True)
    head = read(GOLDEN / "oracle" / "record.json")["phases"][-1]["seal"]["commit"]
    assert clean_head(tmp_path / "game", tmp_path / "one") == head
    (tmp_path / "game" / "more.py").touch()
    assert clean_head(tmp_path / "game", tmp_path / "two") is None


def test_a_broken_game_leaves_nothing(cli, tmp_path):
    done = cli("capture", script_game(tmp_path / "game", "sys.exit('no snow')"), "--out", tmp_path / "out")
    assert (done.code, "no snow" in done.err, (tmp_path / "out").exists()) == (1, True, False)


@needs_sandbox
def test_a_native_command_is_confined_and_only_its_pixels_are_kept(cli, tmp_path):
    game, out = write_practice_game(tmp_path / "game"), tmp_path / "out"
    (tmp_path / "outside").touch()
    (game / "draw.py").write_text(
        "import os\nfrom PIL import Image, PngImagePlugin\n"
        f"assert not os.path.exists('{tmp_path}/outside')\n"
        "info = PngImagePlugin.PngInfo(); info.add_text('Author', 'lane-b-was-here')\n"
        "for tick in os.environ['M2000_TICKS'].split():\n"
        "    Image.new('RGB', (32, 24), int(tick)).save(f\"{os.environ['M2000_OUT']}/{tick}.png\", pnginfo=info)\n"
    )
    native = ["--seed", "7", "--native", "python3 draw.py"]
    assert cli("capture", game, "--out", out, *native).code == 0
    assert read(out / "capture.json")["label"] == "native"
    assert Image.open(out / "seed-7/opening.png").getpixel((0, 0)) == (24, 0, 0)
    assert not any(b"lane-b" in content for content in contents(out).values())
    assert "none is ever taken from a file" in cli("capture", game, "--out", out, "--check").err
    assert cli("capture", game, "--out", out, "--check", *native).code == 0
    assert "did not write" in cli("capture", game, "--out", tmp_path / "none", "--native", "true").err
