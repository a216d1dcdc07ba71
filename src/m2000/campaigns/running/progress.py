"""How far a campaign has come, what it has cost, and how long it will still take. It never holds a score."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from m2000.campaigns.planning.lock import FrozenCampaign
from m2000.campaigns.running.agenda import LaneRun, lane_runs, needed_runs
from m2000.campaigns.running.job import RUN, LaneProgress, held, job_folder
from m2000.campaigns.stored.store import Store
from m2000.conductor.stored.folder import RECORD, RunFolder
from m2000.conductor.stored.record import CheckedRecord
from m2000.documents.base import Part
from m2000.documents.digests import name_for
from m2000.documents.scores.usage import dollars, duration
from m2000.documents.text import counted
from m2000.system.files import write_quickly
from m2000.system.places import state_folder

_RECENT_SECONDS = 30


class CampaignProgress(Part):
    """`runs` counts those up to the next look, and `later` those that may follow it."""

    finished: int
    runs: int
    later: int
    cost_usd: float | None
    unreported_usd: float = 0
    seconds_left: float | None
    working: dict[str, LaneProgress]
    time: float

    def headline(self) -> str:
        more = f" before the next look ({self.later} more may follow)" if self.later else ""
        left = [f"about {duration(self.seconds_left)} left"] if self.seconds_left else []
        cost = f"cost at least {dollars(self.cost_usd)}" if self.unreported_usd else f"cost {dollars(self.cost_usd)}"
        return ", ".join([f"{self.finished} of {counted(self.runs, 'run')}{more}", cost, *left])

    def lines(self) -> list[str]:
        return [
            self.headline(),
            *(f"  {name}: {lane.step or 'starting'} {lane.pulse}".rstrip() for name, lane in self.working.items()),
        ]


class ProgressCount:
    def __init__(self, frozen: FrozenCampaign, store: Store) -> None:
        self._frozen, self._store = frozen, store
        self._finished: dict[str, LaneProgress] = {}
        self.working: dict[str, LaneProgress] = {}
        self.recount()

    def recount(self) -> None:
        """Count the runs anew. This is done at the start, and after each look."""
        needed, later = needed_runs(self._frozen, self._store)
        self._runs, self._later = len(needed), len(later)
        for run in (run for run in needed if run.entry.evidence and str(run) not in self._finished):
            self.finish(run)

    def finish(self, run: LaneRun) -> None:
        self.working.pop(str(run), None)
        lane = progress_of(self._store.run(run.pair.pair_id, run.lane_id))
        paid_before = {"cost_usd": None, "unreported_usd": 0} if run.entry.reused else {}
        self._finished[str(run)] = lane.model_copy(update=paid_before)

    def towards_limit(self, but: str = "") -> float:
        """The dollars that count against --max-cost."""
        lanes = (*self._finished.values(), *(lane for name, lane in self.working.items() if name != but))
        return round(sum((lane.cost_usd or 0) + lane.unreported_usd for lane in lanes), 6)

    def now(self, slots: int) -> CampaignProgress:
        lanes = [*self._finished.values(), *self.working.values()]
        done, phases = sum(lane.done for lane in lanes), max((lane.done for lane in self._finished.values()), default=0)
        phases = phases or max((lane.phases for lane in lanes), default=0)
        at_once = max(min(slots, self._runs - len(self._finished)), 1)
        left = (
            sum(lane.seconds for lane in lanes) / done * max(self._runs * phases - done, 0) / at_once if done else None
        )
        costs = [lane.cost_usd for lane in lanes if lane.cost_usd is not None]
        return CampaignProgress(
            finished=len(self._finished),
            runs=self._runs,
            later=self._later,
            cost_usd=round(sum(costs), 6) if costs else None,
            unreported_usd=sum(lane.unreported_usd for lane in lanes),
            seconds_left=left,
            working=self.working,
            time=time.time(),
        )


def progress_of(run: RunFolder) -> LaneProgress:
    with suppress(ValueError):
        record = CheckedRecord.model_validate_json(run.read(RECORD))
        seconds = sum(phase.turn.seconds + phase.judge_seconds for phase in record.phases)
        step = f"phase {len(record.phases) + 1}: {record.current.phase_id}" if record.current else "between phases"
        return LaneProgress(
            done=len(record.phases),
            seconds=seconds,
            cost_usd=record.cost_usd,
            unreported_usd=record.unreported_usd,
            step=step,
        )
    return LaneProgress()


def _file(store: Store) -> Path:
    """Where the progress is kept. That is outside the store, which is published."""
    return state_folder() / "campaigns" / f"{name_for(str(store.path.resolve()))}.json"


@contextmanager
def published(store: Store) -> Iterator[Callable[[CampaignProgress], None]]:
    (file := _file(store)).parent.mkdir(parents=True, exist_ok=True)
    try:
        yield lambda progress: write_quickly(file, progress.model_dump_json().encode())
    finally:
        file.unlink(missing_ok=True)


def read_progress(frozen: FrozenCampaign, store: Store) -> tuple[CampaignProgress, bool]:
    """The progress, and whether a coordinator is at work. If none is, the store and this machine's jobs tell it."""
    with suppress(OSError, ValueError):
        if (
            time.time() - (told := CampaignProgress.model_validate_json(_file(store).read_bytes())).time
            < _RECENT_SECONDS
        ):
            return told, True
    count = ProgressCount(frozen, store)
    begun = {run.entry.job: run for run in lane_runs(frozen, store) if run.entry.starts and not run.entry.evidence}
    count.working = {str(begun[job]): progress_of(RunFolder(job_folder(job) / RUN)) for job in held(begun)}
    return count.now(len(count.working)), False
