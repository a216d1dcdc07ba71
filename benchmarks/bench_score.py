"""Scoring speed: one record against bare start-up, and batches."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import M2000, ROOT, cost

EXAMPLES = ROOT / "examples"
SCENARIO, RECORD = EXAMPLES / "pilot.scenario.json", EXAMPLES / "complete.record.json"
BARE = "import typer, pydantic\nclass Model(pydantic.BaseModel):\n    field: int"


def one_record() -> None:
    pairs = [(cost(sys.executable, "-c", BARE), cost(M2000, "score", SCENARIO, RECORD)) for _ in range(21)]
    bare, ours = (median(pair[side].seconds for pair in pairs) for side in (0, 1))
    print(f"one record: {ours * 1000:.0f} ms; bare start-up {bare * 1000:.0f} ms; ratio {ours / bare:.2f}")


def batch(count: int, own_verdicts: bool) -> None:
    record = RECORD.read_text()
    verdicts = json.dumps(json.loads((EXAMPLES / "evidence/strong.verdicts.json").read_text()), indent=2)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(EXAMPLES / "evidence", folder / "evidence")
        for index in range(count):
            name = str(index) if own_verdicts else "strong"
            if own_verdicts:
                (folder / f"evidence/{name}.verdicts.json").write_text(verdicts.replace("made up", name, 1))
            (folder / f"{index}.json").write_text(record.replace("strong.verdicts", f"{name}.verdicts"))
        (folder / "list").write_text("".join(f"{index}.json\n" for index in range(count)))
        os.sync()
        command = (M2000, "score", SCENARIO, "--records-from", "list", "--jsonl-out", "out", "--require-ranked")
        fastest, middle, slowest = sorted(cost(*command, cwd=folder) for _ in range(3))
    print(
        f"{count} records with {'a verdict file each' if own_verdicts else 'one verdict file'}: "
        f"{count / middle.seconds:.0f} a second ({count / slowest.seconds:.0f} to {count / fastest.seconds:.0f}), "
        f"start-up included; peak {middle.peak_mib:.0f} MiB"
    )


if __name__ == "__main__":
    one_record()
    batch(5_000, own_verdicts=False)
    batch(5_000, own_verdicts=True)
    batch(50_000, own_verdicts=True)
