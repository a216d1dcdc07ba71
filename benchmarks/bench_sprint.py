"""What a chat costs the benchmark, and how long the sprint's calibration takes."""

import json
import tempfile
from pathlib import Path

from measure import M2000, cost

# It keeps a journal, so that each chat has something to commit.
ENTRANT = "cat >> JOURNAL.md"


def chat(scenario: str, out: Path) -> None:
    options = ["--entrant", ENTRANT, "--label", "x", "--variant", "bench", "--no-capture"]
    seconds, peak = cost(M2000, "run", scenario, *options, "--out", out)
    phases = json.loads((out / "record.json").read_bytes())["phases"]
    own = (seconds - sum(phase["turn"]["seconds"] for phase in phases)) / len(phases)
    cost(M2000, "pack", out, "--evidence-only")
    packed = Path(f"{out}.tar.xz").stat().st_size
    print(f"a chat of {scenario}, with its judging: {own:.2f} s; peak {peak:.0f} MiB; packed {packed / 1000:.0f} kB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in ("sprint-blue", "sprint-black"):
            chat(name, Path(folder, name))
    print(f"calibrating 20 variants of sprint-blue: {cost(M2000, 'calibrate', 'sprint-blue').seconds:.0f} s")
