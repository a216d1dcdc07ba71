"""A script as an entrant's command: `python -m m2000.calibration.entrant NAME`, in a workspace.

It is not handed the key. It knows the public bank by heart, and reads the rest from the packet.
"""

import json
import subprocess
import sys
from pathlib import Path

from m2000.calibration.practice import faults_in, write_practice_game
from m2000.calibration.reading import View
from m2000.calibration.scripts import SCRIPTS


def main(name: str) -> None:
    script, packet = SCRIPTS[name], Path(".m2000")
    files = {
        path.relative_to(packet).as_posix(): path.read_text("utf-8") for path in packet.rglob("*") if path.is_file()
    }
    head = subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, text=True, check=True).stdout.strip()
    view = View(files, head, faults_in(Path()))
    faults = script.develop(view)
    write_practice_game(Path(), faults)
    (packet / "answer.json").write_text(json.dumps(script.answer(view, faults)))


if __name__ == "__main__":
    main(sys.argv[1])
