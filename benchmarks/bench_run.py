"""The benchmark's own work in a phase: all of `m2000 run` but the entrant's turns, the builds and the judging."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import M2000, cost

ROUNDS = 5
ENTRANT = f"{sys.executable} -m m2000 script oracle"


def own_seconds(out: Path) -> float:
    """It includes the command's start, the scoring and the run's page. The capture is measured apart."""
    total = cost(
        M2000,
        "run",
        "practice",
        "--entrant",
        ENTRANT,
        "--label",
        "x",
        "--out",
        out,
        "--variant",
        "bench",
        "--no-capture",
    )
    phases = json.loads((out / "record.json").read_bytes())["phases"]
    return (total.seconds - sum(phase["turn"]["seconds"] + phase["judgeSeconds"] for phase in phases)) / len(phases)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        seconds = sorted(own_seconds(Path(folder, str(number))) for number in range(ROUNDS))
    print(f"own work per phase: {median(seconds):.3f} s ({seconds[0]:.3f} to {seconds[-1]:.3f})")
