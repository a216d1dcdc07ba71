"""Running every lane of every pair once, from wherever the campaign stands."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from m2000.campaigns.crews import Crew
from m2000.campaigns.inputs import Inputs, scorer_digest
from m2000.campaigns.job import Job, pack, work
from m2000.campaigns.lock import lock_digest, read_lock
from m2000.campaigns.store import Store
from m2000.contracts.campaigns.campaign import Pair
from m2000.contracts.campaigns.ledger import Entry, Lock
from m2000.contracts.campaigns.shared import SIDES, Side
from m2000.contracts.problems import bad_input
from m2000.runs.folder import RunFolder
from m2000.runs.setup import Setup, describe_entrant
from m2000.system.faults import BenchmarkFault
from m2000.system.locks import locked
from m2000.system.processes import new_job

MAX_FAULTS = 5


class Task(NamedTuple):
    pair: Pair
    side: Side
    entry: Entry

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
        self._lock: Lock = read_lock(self.file)
        self._digest = lock_digest(self._lock)

    def run(self, crew: Crew) -> None:
        """Only this thread writes to the store, so each run is counted once, however often a cluster repeats it."""
        with locked(self.store.path, wait=False):
            if not (self.store.path / "receipts").exists() and any(self.store.path.iterdir()):
                raise bad_input(self.store.path, "already exists and is no campaign's", "Choose a new folder")
            for reason in Inputs.read(self.file).drift(self._lock):
                self.say(f"warning: {reason}, so these runs are calibration only")
            (self.store.path / "receipts").mkdir(exist_ok=True)
            tasks = list(self._tasks())
            crew.forget([task.entry.job for task in tasks if task.entry.evidence])
            waiting = {task.entry.job: task for task in tasks if self._is_due(task)}
            self._left = len(waiting)
            for job, files in crew.collect(list(waiting)):
                self._accept(crew, waiting.pop(job), files)
            self._work_off(crew, deque(waiting.values()))

    def _tasks(self) -> Iterator[Task]:
        """A goes first in odd pairs and B in even ones, so that neither lane always meets the earlier hour."""
        for index, pair in enumerate(self._lock.campaign.pairs):
            receipt = self.store.receipt(pair.pair_id)
            if receipt and receipt.lock != self._digest:
                raise bad_input(
                    self.store.path, "holds runs of another freeze", "Restore that lock, or use a new --out"
                )
            for side in SIDES[:: -1 if index % 2 else 1]:
                yield Task(pair, side, (receipt.lanes.get(side) if receipt else None) or Entry(job=new_job()))

    def _is_due(self, task: Task) -> bool:
        folder = self.store.run(task.pair.pair_id, task.side).path
        if task.entry.evidence:
            self.store.settle(task.pair.pair_id, task.side)
            if folder.exists():
                self.stored(RunFolder(folder))
            else:
                self.say(f"warning: {task} was deleted; a finished lane is never run again")
        return not task.entry.evidence and not folder.exists()

    def _work_off(self, crew: Crew, queue: deque[Task]) -> None:
        running, faults = dict[Future[dict[str, bytes]], Task](), 0
        while running or (queue and faults < MAX_FAULTS):
            while queue and faults < MAX_FAULTS and len(running) < crew.slots():
                task, job = self._begin(queue.popleft())
                running[crew.executor(job.id).submit(work, job)] = task
            for future in wait(running, 10, FIRST_COMPLETED).done:
                task = running.pop(future)
                if future.cancelled() or future.exception():
                    faults += 1
                    self.say(f"{task} did not finish: {'cancelled' if future.cancelled() else future.exception()}")
                else:
                    self._accept(crew, task, future.result())
        if faults:
            raise BenchmarkFault(f"{self._left} runs are unfinished; the same command resumes them")

    def _begin(self, task: Task) -> tuple[Task, Job]:
        """The inputs are read again for each run, so that an edit that is undone later still leaves its trace."""
        inputs, (pair, side, entry) = Inputs.read(self.file), task
        drift = [f"{reason}, before this run" for reason in inputs.drift(self._lock)]
        entry = entry.model_copy(update={"starts": entry.starts + 1, "faults": sorted({*entry.faults, *drift})})
        self.store.note(pair.pair_id, self._digest, side, entry)
        campaign, own = inputs.campaign, inputs.folders(side)
        lane, others = campaign.lane(side), [path for other in SIDES for path in inputs.folders(other).values()]
        entrant = describe_entrant(lane.label, lane.process_type, lane.entrant, own.get("startingFiles"), lane.scripted)
        job = Job(
            id=entry.job,
            scorer=scorer_digest(),
            setup=Setup(inputs.scenario, inputs.bank, entrant, str(pair.task_seed), campaign.controls.phase_seconds),
            command=lane.entrant or "",
            folders={field: pack(folder) for field, folder in own.items()},
            pass_env=campaign.controls.pass_env,
            hidden=[path.resolve() for path in (*inputs.secrets, self.store.path, *others)],
            sandboxed=self.sandboxed,
            capture=campaign.visual_track.plan if campaign.visual_track.enabled else None,
        )
        self.say(f"{task} began")
        return Task(pair, side, entry), job

    def _accept(self, crew: Crew, task: Task, files: Mapping[str, bytes]) -> None:
        run = self.store.accept(task.pair.pair_id, self._digest, task.side, task.entry, files)
        crew.forget([task.entry.job])
        self.stored(run)
        self._left -= 1
        self.say(f"{task} finished; {self._left} to go")
        if failed := [phase.phase_id for phase in run.record().phases if phase.turn.failed]:
            self.say(f"  its entrant failed or timed out in {', '.join(failed)}; the logs are in {run.path / 'phases'}")
