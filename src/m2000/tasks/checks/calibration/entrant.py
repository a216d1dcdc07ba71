"""A script as an entrant: `m2000 script NAME`, in a workspace.

It is not handed the key. It knows the public bank by heart, and reads the rest from the packet.
"""

import json
import subprocess
from pathlib import Path

from m2000.documents.problems import bad_input
from m2000.games.manifest import MANIFEST_NAME
from m2000.tasks.checks.calibration.packet_view import PacketView
from m2000.tasks.checks.calibration.practice import faults_in, write_practice_game
from m2000.tasks.checks.calibration.scripts import find_script


def do_phase(name: str) -> None:
    script, packet = find_script(name), Path(".m2000")
    if not (packet / "phase.json").is_file():
        raise bad_input(packet, "holds no phase", "Give this command to `m2000 run --entrant`")
    files = {
        path.relative_to(packet).as_posix(): path.read_text("utf-8") for path in packet.rglob("*") if path.is_file()
    }
    head = subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, text=True, check=True).stdout.strip()
    manifest = Path(MANIFEST_NAME)
    view = PacketView(files, head, faults_in(manifest.read_text("utf-8") if manifest.exists() else None))
    faults = script.develop(view)
    write_practice_game(Path(), faults)
    (packet / "answer.json").write_text(json.dumps(script.answer(view, faults)))
