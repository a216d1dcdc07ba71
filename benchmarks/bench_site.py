"""`m2000 results render --site` over copies of a golden run. Every run is scored again, and gets its page and GIF."""

import json
import shutil
import tempfile
from pathlib import Path

from measure import M2000, ROOT, cost


def build(root: Path, runs: int) -> None:
    spine = json.loads((ROOT / "results/results.json").read_bytes())
    row = json.dumps(next(row for row in spine["v2Rows"] if row.get("run") == "results/runs/oracle"))
    shutil.copytree(ROOT / "results/verifications", root / "results/verifications")
    for number in range(runs):
        shutil.copytree(ROOT / "results/runs/oracle", root / f"runs/{number}")
    spine["v2Rows"] = [json.loads(row.replace("results/runs/oracle", f"runs/{number}")) for number in range(runs)]
    (root / "results/results.json").write_text(json.dumps(spine))
    seconds, peak = cost(M2000, "results", "render", "--root", root, "--site", root / "site")
    print(f"site of {runs} runs: {seconds:.1f} s, {1000 * seconds / runs:.0f} ms a run; peak {peak:.0f} MiB")


if __name__ == "__main__":
    for count in (100, 1000):
        with tempfile.TemporaryDirectory() as folder:
            build(Path(folder), count)
