"""Parallel jobs with entrants that mostly wait, and the report of a large campaign."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from measure import M2000, cost

from m2000.campaigns.formats.lock import LaneEntry
from m2000.campaigns.formats.shared import FIRST_LANES
from m2000.campaigns.planning.lock import read_lock
from m2000.campaigns.stored.store import Store, evidence_digest
from m2000.system.processes import new_job

ORACLE = "m2000 script oracle"


def frozen(file: Path, command: str, scenario: str, pairs: int) -> Path:
    options = ["--baseline", command, "--candidate", command, "--scenario", scenario, "--pairs", pairs, "--no-visual"]
    cost(M2000, "campaign", "init", file, *options)
    cost(M2000, "campaign", "freeze", file)
    return file


def speed_up(folder: Path) -> None:
    file = frozen(folder / "waiting.json", "sleep 3", "smoke", 4)
    one, eight = (cost(M2000, "campaign", "run", file, "--jobs", n, "--out", folder / str(n)).seconds for n in (1, 8))
    print(f"8 runs that wait 3 s a phase: {one:.1f} s with 1 job, {eight:.1f} s with 8: {one / eight:.1f} times sooner")


def report(folder: Path, sample: Store, pairs: int) -> None:
    """Every lane is a copy of a real seven-phase run, with its own files and its receipt."""
    file = frozen(folder / f"large-{pairs}.json", ORACLE, "practice", pairs)
    lock, store = read_lock(file), Store(file.with_suffix(".out"))
    sealed = lock.digest
    for pair in lock.campaign.pairs:
        for lane_id in FIRST_LANES:
            shutil.copytree(sample.run("pair-1", lane_id).path, (run := store.run(pair.pair_id, lane_id)).path)
            store.note(pair.pair_id, sealed, lane_id, LaneEntry(job=new_job(), starts=1, evidence=evidence_digest(run)))
    os.sync()
    costs = sorted(cost(M2000, "campaign", "report", file) for _ in range(3))
    assert len(json.loads((store.path / "report.json").read_bytes())["tracks"][0]["differences"]) == pairs
    low, median, high = (each.seconds for each in costs)
    print(f"report over {pairs} pairs: {median:.2f} s ({low:.2f} to {high:.2f}); peak {costs[1].peak_mib:.0f} MiB")
    shutil.rmtree(store.path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        speed_up(folder := Path(name))
        cost(M2000, "campaign", "run", frozen(folder / "sample.json", ORACLE, "practice", 1))
        for count in (250, 1000, 2000):
            report(folder, Store(folder / "sample.out"), count)
