"""One ATIF trajectory for each run and phase."""

import os
from collections.abc import Iterator

from m2000.agents.transcript import trajectory
from m2000.documents.scores.usage import Usage
from m2000.reports.phases import phase_files
from m2000.reports.subjects import PlacedRun
from m2000.results.folder import file_name


def trajectory_files(placed: PlacedRun) -> Iterator[tuple[str, object]]:
    record = placed.folder.finished_record()
    name, version = (tool.name, tool.version) if (tool := record.entrant.agent) else (record.entrant.label, None)
    for phase in phase_files(placed.folder, record):
        session, usage = f"{record.run_id}-{phase.number}", phase.record.turn.usage or Usage()
        file = f"{file_name(placed.name.replace('/', '-'))}/{os.path.basename(phase.place)}.json"
        yield file, trajectory(phase.chat(), session, name, version, usage)
