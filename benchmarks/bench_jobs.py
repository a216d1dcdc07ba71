"""Six pairs of `sprint-blue` against one run, with an entrant that waits five seconds in each chat."""

import subprocess
import sys
import tempfile
import time

ENTRANT = ["--entrant", "sleep 5; cat >> JOURNAL.md", "--label", "sleeper"]


def seconds(*arguments: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        command = [sys.executable, "-m", "m2000", *arguments, *ENTRANT, "--out", f"{folder}/out"]
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - began


if __name__ == "__main__":
    one = seconds("run", "sprint-blue")
    twelve = seconds("compare", "sprint-blue", "--with", "builtin:notes", "--pairs", "6", "--scripted")
    print(f"one run takes {one:.0f} s, and six pairs take {twelve:.0f} s, which is {twelve / one:.2f} times as long")
