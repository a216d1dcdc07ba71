"""Writing the practice game into a folder."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from m2000.calibration import practice_game
from m2000.contracts.manifest import MANIFEST_NAME


def write_practice_game(folder: Path, faults: Iterable[str] = ()) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(practice_game.__file__, folder / "game.py")
    driver = {"command": "python3", "args": ["-S", "game.py", *sorted(faults)]}
    manifest = {"protocolVersion": "2000m.driver.v1", "language": "python", "driver": driver}
    (folder / MANIFEST_NAME).write_text(json.dumps(manifest, indent=2) + "\n")
    return folder


def faults_in(folder: Path) -> frozenset[str]:
    manifest = folder / MANIFEST_NAME
    return frozenset(json.loads(manifest.read_bytes())["driver"]["args"][2:] if manifest.exists() else ())
