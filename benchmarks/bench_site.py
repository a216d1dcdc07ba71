"""A site of 1,000 runs, adding one run to it, and the page of a run with a transcript of 20 MB."""

import json
import shutil
import tempfile
import time
from pathlib import Path

from measure import M2000, ROOT, cost
from playwright.sync_api import sync_playwright

from m2000.agents.transcript import trajectory
from m2000.documents.scores.usage import Usage
from m2000.system.archives import unpacked_folder

RUNS = 1000


def site(root: Path) -> None:
    index = json.loads((ROOT / "results/results.json").read_bytes())
    row = json.dumps(next(row for row in index["v2Rows"] if row.get("run") == "results/runs/oracle"))
    shutil.copytree(ROOT / "results/verifications", root / "results/verifications")
    for number in range(RUNS + 1):
        shutil.copytree(unpacked_folder(ROOT / "results/runs/oracle"), root / f"runs/{number}")
    index["v2Rows"] = [json.loads(row.replace("results/runs/oracle", f"runs/{number}")) for number in range(RUNS)]
    (root / "results/results.json").write_text(json.dumps(index))
    render = [M2000, "results", "render", "--root", root, "--site", root / "site"]
    seconds, peak = cost(*render)
    print(f"site of {RUNS} runs: {seconds:.1f} s; peak {peak:.0f} MiB")
    added = cost(M2000, "results", "add", root / f"runs/{RUNS}", "--root", root, "--no-verify").seconds
    print(f"one more run: {added:.1f} s to list it without a replay, {cost(*render).seconds:.1f} s for the site")


def long_transcript(root: Path) -> None:
    steps = [{"source": "agent", "message": f"Step {number}. " + "word " * 800} for number in range(5000)]
    (file := root / "trajectory.json").write_text(json.dumps(trajectory(steps, "id", "x", "1", Usage())))
    entrant = f'grep -q "phase 1 of" && cp {file} "$M2000_ARTIFACTS"; true'
    cost(M2000, "run", "smoke", "--entrant", entrant, "--label", "x", "--no-capture", "--out", root / "run")
    assert list(root.glob("run/phases/01*/artifacts/trajectory.json"))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.perf_counter()
        page.goto((report := root / "run/report.html").as_uri())
        seconds = time.perf_counter() - began
    print(
        f"a transcript of {file.stat().st_size / 1e6:.0f} MB: {report.stat().st_size:,} bytes open in {seconds:.2f} s"
    )


if __name__ == "__main__":
    for measure in (long_transcript, site):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder))
