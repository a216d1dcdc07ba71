"""The practice game as files."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from m2000.games.manifest import MANIFEST_NAME
from m2000.system.files import write_texts
from m2000.tasks.checks.calibration import practice_game


@cache
def _source() -> str:
    return Path(practice_game.__file__).read_text(encoding="utf-8")


def practice_files(faults: Iterable[str]) -> dict[str, str]:
    driver = {"command": "python3", "args": ["-S", "game.py", *sorted(faults)]}
    manifest = {"protocolVersion": "2000m.driver.v1", "language": "python", "driver": driver}
    return {"game.py": _source(), MANIFEST_NAME: json.dumps(manifest, indent=2) + "\n"}


def write_practice_game(folder: Path, faults: Iterable[str] = ()) -> Path:
    write_texts(folder, practice_files(faults))
    return folder


def faults_in(manifest: str | None) -> frozenset[str]:
    return frozenset(json.loads(manifest)["driver"]["args"][2:] if manifest else ())
