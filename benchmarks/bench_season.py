"""What a release of `season-black` costs the benchmark, and how much sooner two jobs finish a campaign of seasons."""

import json
import tempfile
import time
from pathlib import Path

from measure import M2000, cost

from m2000.conductor.task.registry import find_scenario
from m2000.games.variant import Variant
from m2000.system.files import write_texts
from m2000.tasks.season.authoring.plan import season_plan
from m2000.tasks.season.calibration.entrants import game_files

# It has a Python game with all of its variant's mechanics, and changes a file in each release.
ENTRANT = "date +%N > stamp"


def write_game(folder: Path) -> Path:
    plan = season_plan(find_scenario("season-black").dials.model_dump_json(), Variant("bench"))
    write_texts(folder, game_files(plan.release(8).rules))
    return folder


def release(game: Path, out: Path) -> None:
    options = ["--entrant", ENTRANT, "--label", "x", "--start-from", game, "--variant", "bench", "--no-capture"]
    seconds, peak = cost(M2000, "run", "season-black", *options, "--out", out)
    phases = json.loads((out / "record.json").read_bytes())["phases"]
    own = (seconds - sum(phase["turn"]["seconds"] for phase in phases)) / len(phases)
    print(f"a release of season-black, with its judging: {own:.2f} s; peak {peak:.0f} MiB")


def drawing() -> None:
    for releases in (8, 15, 30):
        dials = find_scenario("season-black").dials.model_copy(update={"releases": releases, "messages": 100})
        began = time.monotonic()
        season_plan(dials.model_dump_json(), Variant("bench")).release(releases)
        print(f"drawing {releases} releases of 100 messages: {time.monotonic() - began:.1f} s")


def two_jobs(game: Path, file: Path) -> None:
    lanes = [f"--{lane}{flag}" for lane in ("baseline", "candidate") for flag in (f"={ENTRANT}", f"-start-from={game}")]
    cost(M2000, "campaign", "init", file, *lanes, "--scenario", "season-blue", "--pairs", 6)
    cost(M2000, "campaign", "freeze", file)
    one, two = (cost(M2000, "campaign", "run", file, "--jobs", n, "--out", f"{file}-{n}").seconds for n in (1, 2))
    print(f"12 scripted seasons: {one:.1f} s with 1 job, {two:.1f} s with 2: {one / two:.2f} times sooner")


if __name__ == "__main__":
    drawing()
    with tempfile.TemporaryDirectory() as name:
        release(game := write_game(Path(name, "game")), Path(name, "run"))
        two_jobs(game, Path(name, "campaign.json"))
