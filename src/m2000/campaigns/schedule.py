"""Running every lane of every pair once, from wherever the campaign stands."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from m2000.campaigns.formats.campaign import Pair
from m2000.campaigns.formats.lock import LaneEntry
from m2000.campaigns.formats.shared import SIDES, Side
from m2000.campaigns.inputs import Inputs
from m2000.campaigns.job import Job, behaviour_of, pack, work
from m2000.campaigns.lock import read_lock
from m2000.campaigns.parity import scores_differently
from m2000.campaigns.pools import WorkerPool
from m2000.campaigns.store import Store, evidence_digest
from m2000.conductor.folder import RunFolder
from m2000.conductor.setup import describe_entrant
from m2000.documents.problems import bad_input
from m2000.system.faults import BenchmarkFault
from m2000.system.locks import locked
from m2000.system.processes import new_job
from m2000.tasks.table import SCENARIO_NAMES, TASKS

MAX_FAULTS = 5
RESCORED_RUNS = 40


class LaneRun(NamedTuple):
    pair: Pair
    side: Side
    entry: LaneEntry

    def __str__(self) -> str:
        return f"{self.pair.pair_id} lane {self.side}"


@dataclass
class Coordinator:
    file: Path
    store: Store
    sandboxed: bool
    say: Callable[[str], None]
    stored: Callable[[RunFolder], object]

    def __post_init__(self) -> None:
        self._lock, self._digest = read_lock(self.file)
        self._rescored: list[str] = []

    def run(self, pool: WorkerPool) -> None:
        """Only this thread writes to the store, so each run is counted once, however often a cluster repeats it."""
        with locked(self.store.path, wait=False):
            if not (self.store.path / "receipts").exists() and any(self.store.path.iterdir()):
                raise bad_input(self.store.path, "already exists and is no campaign's", "Choose a new folder")
            inputs = Inputs.read(self.file, self._lock)
            (self.store.path / "receipts").mkdir(exist_ok=True)
            lane_runs = list(self._lane_runs())
            pool.forget([lane_run.entry.job for lane_run in lane_runs if lane_run.entry.evidence])
            waiting = {lane_run.entry.job: lane_run for lane_run in lane_runs if self._is_due(lane_run)}
            self._left = len(waiting)
            if waiting and any(map(scores_differently, islice(self._intact_runs(lane_runs), RESCORED_RUNS))):
                self._rescored = ["m2000 no longer gives the campaign's earlier runs their scores"]
            for reason in self._drift(inputs) if waiting else ():
                self.say(f"warning: {reason}, so these runs are calibration only")
            for job, files in pool.collect(list(waiting)):
                self._accept(pool, waiting.pop(job), files)
            self._work_off(pool, deque(waiting.values()))

    def _lane_runs(self) -> Iterator[LaneRun]:
        """A goes first in odd pairs and B in even ones, so that neither lane always meets the earlier hour."""
        for index, pair in enumerate(self._lock.campaign.pairs):
            receipt = self.store.receipt(pair.pair_id)
            if receipt and receipt.lock != self._digest:
                raise bad_input(
                    self.store.path, "holds runs of another freeze", "Restore that lock, or use a new --out"
                )
            for side in SIDES[:: -1 if index % 2 else 1]:
                yield LaneRun(pair, side, (receipt.lanes.get(side) if receipt else None) or LaneEntry(job=new_job()))

    def _intact_runs(self, lane_runs: Iterable[LaneRun]) -> Iterator[RunFolder]:
        for pair, side, entry in lane_runs:
            if entry.evidence and evidence_digest(folder := self.store.run(pair.pair_id, side)) == entry.evidence:
                yield folder

    def _drift(self, inputs: Inputs) -> list[str]:
        return [*inputs.drift(self._lock), *(inputs.changed_behaviour(self._lock) or self._rescored)]

    def _is_due(self, lane_run: LaneRun) -> bool:
        folder = self.store.run(lane_run.pair.pair_id, lane_run.side).path
        if lane_run.entry.evidence:
            self.store.settle(lane_run.pair.pair_id, lane_run.side)
            if folder.exists():
                self.stored(RunFolder(folder))
            else:
                self.say(f"warning: {lane_run} was deleted; a finished lane is never run again")
        return not lane_run.entry.evidence and not folder.exists()

    def _work_off(self, pool: WorkerPool, queue: deque[LaneRun]) -> None:
        running, faults = dict[Future[dict[str, bytes]], LaneRun](), 0
        while running or (queue and faults < MAX_FAULTS):
            while queue and faults < MAX_FAULTS and len(running) < pool.slots():
                lane_run, job = self._begin(queue.popleft())
                running[pool.executor(job.id).submit(work, json.dumps(job.model_dump()))] = lane_run
            for future in wait(running, 10, FIRST_COMPLETED).done:
                lane_run = running.pop(future)
                if future.cancelled() or future.exception():
                    faults += 1
                    self.say(f"{lane_run} did not finish: {'cancelled' if future.cancelled() else future.exception()}")
                else:
                    self._accept(pool, lane_run, future.result())
        if faults:
            raise BenchmarkFault(f"{self._left} runs are unfinished; the same command resumes them")

    def _begin(self, lane_run: LaneRun) -> tuple[LaneRun, Job]:
        """The inputs are read again for each run, so that an edit that is undone later still leaves its trace."""
        inputs, (pair, side, entry) = Inputs.read(self.file, self._lock), lane_run
        drift = [f"{reason}, before this run" for reason in self._drift(inputs)]
        entry = entry.model_copy(update={"starts": entry.starts + 1, "faults": sorted({*entry.faults, *drift})})
        self.store.note(pair.pair_id, self._digest, side, entry)
        campaign, own = inputs.campaign, inputs.folders(side)
        lane, others = campaign.lane(side), [path for other in SIDES for path in inputs.folders(other).values()]
        entrant = describe_entrant(lane.label, lane.process_type, lane.entrant, own.get("startingFiles"), lane.scripted)
        job = Job(
            id=entry.job,
            task_module=(module := TASKS[inputs.scenario.schema_version]),
            behaviour=behaviour_of(module),
            scenario=inputs.scenario.given(),
            bank=inputs.bank.given() if inputs.bank else None,
            built_in=campaign.scenario in SCENARIO_NAMES,
            public_bank=not campaign.bank,
            entrant=entrant,
            variant=str(pair.task_seed),
            phase_timeout=campaign.controls.phase_seconds,
            command=lane.entrant or "",
            folders={field: pack(folder) for field, folder in own.items()},
            pass_env=campaign.controls.pass_env,
            hidden=[str(path.resolve()) for path in (*inputs.secrets, self.store.path, *others)],
            sandboxed=self.sandboxed,
            capture=campaign.visual_track.plan if campaign.visual_track.enabled else None,
        )
        self.say(f"{lane_run} began")
        return LaneRun(pair, side, entry), job

    def _accept(self, pool: WorkerPool, lane_run: LaneRun, files: Mapping[str, bytes]) -> None:
        run = self.store.accept(lane_run.pair.pair_id, self._digest, lane_run.side, lane_run.entry, files)
        pool.forget([lane_run.entry.job])
        self.stored(run)
        self._left -= 1
        self.say(f"{lane_run} finished; {self._left} to go")
        if failed := [phase.phase_id for phase in run.record().phases if phase.turn.failed]:
            self.say(f"  its entrant failed or timed out in {', '.join(failed)}; the logs are in {run.path / 'phases'}")
