"""The whole `m2000 capture` command, build included, for its three default seeds. Usage: bench_capture.py [GAME]"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import M2000, cost

from m2000.tasks.checks.calibration.practice import write_practice_game
from m2000.visual.plan import SEEDS

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        game = sys.argv[1] if sys.argv[1:] else write_practice_game(Path(folder, "game"))
        costs = [cost(M2000, "capture", game, "--out", Path(folder, str(number))) for number in range(3)]
    print(f"{median(c.seconds for c in costs) / len(SEEDS):.2f} s a seed; peak {costs[0].peak_mib:.0f} MiB")
