"""The whole `m2000 judge` command against the driver alone. Usage: bench_judge.py [GAME [JUDGE OPTION...]]"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measure import M2000, cost

from m2000.documents.loader import load
from m2000.games.build import GameFolder, prepare
from m2000.games.manifest import MANIFEST_NAME
from m2000.tasks.checks.calibration.practice import write_practice_game
from m2000.tasks.checks.protocol.manifest import Manifest

ROUNDS = 9


def alone(launch, traces: list[Path]) -> float:
    """The driver answers the judge's commands from files into files, one process after the other."""
    start = time.perf_counter()
    for trace in traces:
        with trace.open("rb") as commands, tempfile.TemporaryFile() as replies:
            subprocess.run(launch.argv, cwd=launch.cwd, stdin=commands, stdout=replies, check=True)
    return time.perf_counter() - start


def main(scratch: Path, source: str | None = None, *options: str) -> None:
    game = shutil.copytree(source, scratch / "game") if source else write_practice_game(scratch / "game")
    cost(M2000, "judge", game, "--trace", scratch / "trace", *options)
    traces = sorted((scratch / "trace").glob("*.commands.jsonl"))
    launch = prepare(GameFolder(game, dict(os.environ), sandboxed=False), load(game / MANIFEST_NAME, Manifest).driver)
    pairs = [(alone(launch, traces), cost(M2000, "judge", game, *options)) for _ in range(ROUNDS)]
    ratios = sorted(judged.seconds / bare for bare, judged in pairs)
    commands = sum(trace.read_bytes().count(b"\n") for trace in traces)
    print(
        f"{commands} commands in {len(traces)} processes: driver alone {median(bare for bare, _ in pairs):.2f} s, "
        f"judge {median(judged.seconds for _, judged in pairs):.2f} s, "
        f"ratio {median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}); peak {pairs[0][1].peak_mib:.0f} MiB"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *sys.argv[1:])
