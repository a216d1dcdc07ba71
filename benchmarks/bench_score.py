"""Scoring speed: one record against bare start-up, and batches in which every record has its own files."""

import json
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


def batch(count: int) -> None:
    record, verdicts = (
        RECORD.read_text(),
        json.loads((EXAMPLES / "evidence/strong.verdicts.json").read_text()),
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(EXAMPLES / "evidence", folder / "evidence")
        for index in range(count):
            verdicts["determinism"]["detail"] = f"run {index}"
            (folder / f"evidence/{index}.verdicts.json").write_text(json.dumps(verdicts, indent=2))
            (folder / f"{index}.json").write_text(record.replace("strong.verdicts", f"{index}.verdicts"))
        (folder / "list").write_text("".join(f"{index}.json\n" for index in range(count)))
        command = (
            M2000,
            "score",
            SCENARIO,
            "--records-from",
            "list",
            "--jsonl-out",
            "out",
            "--require-ranked",
        )
        seconds, peak = sorted(cost(*command, cwd=folder) for _ in range(3))[1]
    print(f"{count} records: {count / seconds:.0f} a second, start-up included; peak {peak:.0f} MiB")


if __name__ == "__main__":
    one_record()
    batch(5_000)
    batch(50_000)
