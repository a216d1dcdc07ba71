"""The public functions for run folders."""

from pathlib import Path

from m2000.contracts.checked.result import CheckedResult
from m2000.contracts.problems import StrPath
from m2000.runs.folder import RunFolder
from m2000.runs.playback import play_back


def score_run(folder: StrPath) -> CheckedResult:
    """Score a finished run from its folder alone. Raises `InputError` for bad input."""
    return play_back(RunFolder(Path(folder))).result
