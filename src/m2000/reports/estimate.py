"""What a comparison will take, worked out from earlier runs before anything is spent."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.stored.spending import spent_by_unit
from m2000.documents.scores.usage import dollars, duration
from m2000.documents.text import counted

_NO_BASIS = (
    "Time and cost are unknown. Play one cheap run with `m2000 run sprint-green`, "
    "and name its folder, or that of any earlier run or comparison, with --like."
)


class Workload(NamedTuple):
    """`runs` are to be played, `jobs` at a time. `unit` is what the scenario calls its `phases`."""

    scenario: str
    runs: int
    reused: int
    phases: int
    unit: str
    jobs: int


def estimate_lines(work: Workload, earlier: Sequence[RunFolder]) -> list[str]:
    phases = work.runs * work.phases
    reused = f" The baseline's {counted(work.reused, 'run')} will be reused." if work.reused else ""
    size = f"{counted(work.runs, 'run')} of {work.scenario}, with {counted(phases, work.unit)} in all"
    lines = [f"It would play {size}, {min(work.jobs, work.runs)} at once.{reused}"]
    if not earlier:
        return [*lines, _NO_BASIS]
    records = [folder.record() for folder in earlier]
    spent = [spent_by_unit(folder, record) for folder, record in zip(earlier, records, strict=True)]

    def for_a_phase(unit: str) -> float | None:
        if not all(unit in each for each in spent):
            return None
        return fmean(each[unit] / len(record.phases) for each, record in zip(spent, records, strict=True))

    judging = fmean(phase.judge_seconds for record in records for phase in record.phases)
    one_run, cost, tokens = ((for_a_phase("seconds") or 0) + judging) * work.phases, *map(for_a_phase, _SPENDING)
    all_runs = one_run * math.ceil(work.runs / work.jobs)
    lines.append(f"Time: about {duration(all_runs)}, and {duration(one_run)} a run.")
    lines.append("Allow a minute or two more for m2000's own work, and for the tools to share this machine's cores.")
    if cost is None:
        lines.append("Cost: unknown, since an earlier run did not report it.")
    else:
        lines.append(f"Cost: about {dollars(cost * phases)}, and {dollars(cost * work.phases)} a run.")
    if tokens is not None:
        lines.append(f"Tokens: about {tokens * phases:,.0f}.")
    scenarios = sorted({record.scenario_id for record in records})
    lines.append(f"That is the mean {work.unit} of {counted(len(records), 'run')} of {' and '.join(scenarios)}.")
    if scenarios != [work.scenario]:
        lines.append(f"A {work.unit} of {work.scenario} may take more, as may a set-up that makes the agent read more.")
    return lines


_SPENDING = ("dollars", "tokens")
