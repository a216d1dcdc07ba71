"""Running every lane of every pair once, from wherever the campaign stands."""

from collections import deque
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from time import time

from m2000.campaigns.running.agenda import Agenda, LaneRun
from m2000.campaigns.running.back_off import BackOff
from m2000.campaigns.running.job import LANE_EXITS, LaneProgress, work
from m2000.campaigns.running.pools import WorkerPool
from m2000.campaigns.running.progress import CampaignProgress, ProgressCount, published
from m2000.conductor.limits import past_the_limit
from m2000.documents.text import counted
from m2000.system.faults import BenchmarkFault, CostLimitError, ProviderFault, UnknownCostError

MAX_FAULTS = 5
POLL_SECONDS = 1.0
POLL_SECONDS_UNDER_A_LIMIT = 0.1


@dataclass
class Coordinator:
    """Hands out the jobs and stores their runs. Only its thread writes, so a run that a cluster repeats counts once."""

    agenda: Agenda
    pool: WorkerPool
    show: Callable[[CampaignProgress], None]

    def __post_init__(self) -> None:
        self._stops, self._jobs, self._held = list[BaseException](), dict[str, LaneRun](), dict[str, bool]()
        self._back_off = BackOff()

    def run(self) -> None:
        """Raises what stopped it, once the runs that were at work have ended."""
        agenda = self.agenda
        with agenda.held() as finished, published(agenda.store) as self._publish:
            self.pool.forget([run.entry.job for run in finished])
            self._count = ProgressCount(agenda.frozen, agenda.store)
            while not self._stops and (due := {run.entry.job: run for run in agenda.due(by_hand=False)}):
                self._held = self.pool.held(list(due))
                for job in (job for job, done in self._held.items() if done):
                    self._accept(due.pop(job), self.pool.files(job))
                self._jobs = {job: due[job] for job in self._held if job in due}
                self._work_off(deque(due.values()))
                self._count.recount()
        if self._stops:
            raise self._why_stopped()

    def _work_off(self, queue: deque[LaneRun]) -> None:
        running = dict[Future[dict[str, bytes]], LaneRun]()
        pause = POLL_SECONDS if self.agenda.shared.limits.max_cost is None else POLL_SECONDS_UNDER_A_LIMIT
        while True:
            self._poll(running.values())
            while queue and len(running) < self.pool.slots() and self._may_start(queue[0]):
                run = queue.popleft()
                run, job = self.agenda.begin(run, run.entry.job in self._held, self._allowance(run))
                self._jobs[job.id] = run
                self.agenda.say(f"{run} began")
                running[self.pool.executor(job.id).submit(work, job.to_json())] = run
            if not running:
                return
            for future in wait(running, pause, FIRST_COMPLETED).done:
                run = running.pop(future)
                if error := BenchmarkFault("cancelled") if future.cancelled() else future.exception():
                    self._stops.append(error)
                    self.agenda.say(f"{run} did not finish: {error}")
                else:
                    self._accept(run, future.result())

    def _may_start(self, run: LaneRun) -> bool:
        """One provider's outage, or the end of the money, pauses the whole campaign."""
        limit, pauses = self.agenda.shared.limits.max_cost, tuple(LANE_EXITS.values())
        if limit is not None and self._count.towards_limit() > limit and not self._stops:
            self._stops.append(CostLimitError())
        return len(self._stops) < MAX_FAULTS and not any(isinstance(stop, pauses) for stop in self._stops)

    def _allowance(self, run: LaneRun) -> float | None:
        limit = self.agenda.shared.limits.max_cost
        return None if limit is None else limit - self._count.towards_limit(but=str(run))

    def _poll(self, running: Collection[LaneRun]) -> None:
        told = self.pool.exchange({job: self._allowance(run) for job, run in self._jobs.items()})
        self._count.working |= {str(self._jobs[job]): LaneProgress.model_validate_json(told[job]) for job in told}
        lanes = {run.entry.job: self._count.working.get(str(run), LaneProgress()) for run in running}
        holds = self._back_off.holds({job: lane.waits_until for job, lane in lanes.items()}, time())
        if any(holds.values()):
            self.pool.hold(holds)
        now, names = self._count.now(self.pool.slots()), set(map(str, running))
        now = now.model_copy(update={"working": {name: lane for name, lane in now.working.items() if name in names}})
        self._publish(now)
        self.show(now)

    def _accept(self, run: LaneRun, files: Mapping[str, bytes]) -> None:
        folder = self.agenda.accept(run, files)
        self.pool.forget([run.entry.job])
        self._jobs.pop(run.entry.job, None)
        self._count.finish(run)
        self.agenda.say(f"{run} finished; {self._count.now(self.pool.slots()).headline()}")
        if failed := [phase.phase_id for phase in folder.record().phases if phase.turn.failed]:
            logs = folder.path / "phases"
            self.agenda.say(f"  its entrant failed or timed out in {', '.join(failed)}; the logs are in {logs}")

    def _why_stopped(self) -> Exception:
        now = self._count.now(1)
        left = f"{counted(now.runs - now.finished, 'run')} unfinished"
        if all(isinstance(stop, CostLimitError) for stop in self._stops):
            unknown = next((stop for stop in self._stops if isinstance(stop, UnknownCostError)), None)
            spent = past_the_limit(now.cost_usd, now.unreported_usd)
            return unknown or CostLimitError(f"the campaign has cost {spent}, with {left}")
        if any(isinstance(stop, ProviderFault) for stop in self._stops):
            left = f"a provider failed, so the campaign is paused; {left}"
        return BenchmarkFault(f"{left}; the same command resumes")
