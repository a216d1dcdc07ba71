"""Which runs of a frozen campaign are due, and the job for each. Only its holder writes to the store."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from m2000.campaigns.analysis.report import outcomes
from m2000.campaigns.analysis.tracks import take_looks
from m2000.campaigns.formats.campaign import Pair
from m2000.campaigns.formats.lock import LaneEntry
from m2000.campaigns.formats.shared import LaneId
from m2000.campaigns.planning.drift import drift_from
from m2000.campaigns.planning.inputs import Inputs, lock_path
from m2000.campaigns.planning.lock import FrozenCampaign, read_lock
from m2000.campaigns.running.job import Job, behaviour_of, pack
from m2000.campaigns.stored.parity import scores_differently
from m2000.campaigns.stored.store import OWN_FILES, Store, evidence_digest, is_store
from m2000.conductor.entrant.spec import RunSpec
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.registry import is_built_in
from m2000.documents.problems import bad_input
from m2000.system.archives import archive_of
from m2000.system.files import protect_from_git
from m2000.system.locks import locked
from m2000.system.processes import new_job
from m2000.visual.plan import SEEDS, CapturePlan

RESCORED_RUNS = 40


class LaneRun(NamedTuple):
    pair: Pair
    lane_id: LaneId
    entry: LaneEntry

    @property
    def name(self) -> str:
        """The campaign's file, as the operator types it."""
        return f"{self.pair.pair_id}/{self.lane_id}"

    def __str__(self) -> str:
        return f"{self.pair.pair_id} lane {self.lane_id}"


def lane_runs(frozen: FrozenCampaign, store: Store) -> Iterator[LaneRun]:
    """The lanes take turns at going first, so that none always meets the earlier hour."""
    lane_ids = deque(frozen.campaign.lane_ids)
    for pair in frozen.campaign.pairs:
        receipt = store.receipt(pair.pair_id)
        if receipt and receipt.lock != frozen.digest:
            raise bad_input(store.path, "holds runs of another freeze", "Restore that lock, or use a new --out")
        for lane_id in lane_ids:
            yield LaneRun(pair, lane_id, (receipt.lanes.get(lane_id) if receipt else None) or LaneEntry(job=new_job()))
        lane_ids.rotate(-1)


def needed_runs(frozen: FrozenCampaign, store: Store) -> tuple[list[LaneRun], list[LaneRun]]:
    """The runs up to the look at hand, and those after it that may still be needed."""
    campaign, runs = frozen.campaign, list(lane_runs(frozen, store))
    if len(campaign.looks) == 1:
        return runs, []
    looks = take_looks(campaign.decision_rules, campaign.lane_ids[1:], outcomes(frozen, store))
    looks["A"] = max(looks.values(), key=lambda look: (look.pairs, not look.decided))
    number = {pair.pair_id: number for number, pair in enumerate(campaign.pairs, start=1)}
    later = [
        run for run in runs if number[run.pair.pair_id] > looks[run.lane_id].pairs and not looks[run.lane_id].decided
    ]
    return [run for run in runs if number[run.pair.pair_id] <= looks[run.lane_id].pairs], later


@dataclass
class Agenda:
    """The runs that a campaign still needs.

    `shared` is what the operator chooses anew each time, for all lanes. `stored` is told of each finished run.
    """

    file: Path
    store: Store
    shared: RunSpec
    pictures: bool
    say: Callable[[str], None]
    stored: Callable[[RunFolder, str, str], object]

    def __post_init__(self) -> None:
        self.frozen, self._rescored = read_lock(self.file), list[str]()
        self._due: dict[str, list[LaneRun]] = {}

    @contextmanager
    def held(self, wait: bool = False) -> Iterator[list[LaneRun]]:
        """Hold the store, and finish what a kill left. Gives the runs that are finished."""
        with locked(self.store.path, wait=wait):
            if not is_store(self.store.path) and any(self.store.path.iterdir()):
                raise bad_input(self.store.path, "already exists and is no campaign's", "Choose a new folder")
            inputs = Inputs.read(self.file, self.frozen.lock)
            (self.store.path / "receipts").mkdir(exist_ok=True)
            protect_from_git(self.store.path, OWN_FILES)
            finished = [run for run in lane_runs(self.frozen, self.store) if run.entry.evidence]
            for run in finished:
                self.store.settle(run.pair.pair_id, run.lane_id)
                if not self.folder(run).path.exists():
                    self.say(f"warning: {run} was deleted; a finished lane is never run again")
                elif not archive_of(self.store.place(run.pair.pair_id, run.lane_id)):
                    self.stored(self.folder(run), run.pair.pair_id, run.lane_id)
            if self.due():
                if not inputs.task.knows(self.frozen.lock.versions):
                    raise bad_input(lock_path(self.file), "are those of a later release", "Upgrade m2000", "versions")
                inputs.require_private_parts()
                intact = (self.folder(r) for r in finished if evidence_digest(self.folder(r)) == r.entry.evidence)
                if any(map(scores_differently, islice(intact, RESCORED_RUNS))):
                    self._rescored = ["m2000 no longer gives the campaign's earlier runs their scores"]
                for reason in self._drift(inputs):
                    self.say(f"warning: {reason}, so these runs are calibration only")
            yield finished

    def folder(self, run: LaneRun) -> RunFolder:
        return self.store.run(run.pair.pair_id, run.lane_id)

    def due(self, by_hand: bool | None = None) -> list[LaneRun]:
        needed = needed_runs(self.frozen, self.store)[0]
        due = [run for run in needed if not run.entry.evidence and not self.folder(run).path.exists()]
        self._due = {pair: list(runs) for pair, runs in groupby(due, lambda run: run.pair.pair_id)}
        return [run for run in due if by_hand in (None, self.frozen.campaign.lane(run.lane_id).by_hand)]

    def note(self, run: LaneRun, starts: bool = False, was_lost: bool = False) -> tuple[LaneRun, Inputs]:
        """The inputs are read again each time, so that an edit that is undone later still leaves its trace."""
        inputs, entry = Inputs.read(self.file, self.frozen.lock), run.entry
        faults = sorted({*entry.faults, *(f"{reason}, before this run" for reason in self._drift(inputs))})
        counts = {"starts": entry.starts + starts, "lost": entry.lost + was_lost, "faults": faults}
        waiting = {other.lane_id: other.entry for other in self._due.get(run.pair.pair_id, ())}
        entry = entry.model_copy(update=counts)
        self.store.note(run.pair.pair_id, self.frozen.digest, run.lane_id, entry, waiting)
        return run._replace(entry=entry), inputs

    def begin(self, run: LaneRun, is_held: bool, allowance: float | None = None) -> tuple[LaneRun, Job]:
        run, inputs = self.note(run, starts=True, was_lost=bool(run.entry.starts) and not is_held)
        shared = replace(self.shared, limits=replace(self.shared.limits, max_cost=allowance))
        visual = inputs.campaign.visual_track
        picture = CapturePlan(fixed_seeds=[SEEDS[0]]) if self.pictures else None
        return run, Job(
            id=run.entry.job,
            behaviour=behaviour_of(inputs.scenario.schema_version),
            scenario=inputs.scenario.given(),
            bank=inputs.bank.given() if inputs.bank else None,
            built_in=is_built_in(inputs.campaign.scenario),
            public_bank=not inputs.campaign.bank,
            variant=run.pair.variant,
            versions=self.frozen.lock.versions,
            spec=inputs.spec(run.lane_id, shared, self.store.path),
            folders={name: pack(entries) for name, entries in inputs.set_up_files(run.lane_id, shared).items()},
            capture=visual.plan if visual.enabled else picture,
            reviewed=visual.enabled,
        )

    def accept(self, run: LaneRun, files: Mapping[str, bytes]) -> RunFolder:
        folder = self.store.accept(run.pair.pair_id, self.frozen.digest, run.lane_id, run.entry, files)
        self.stored(folder, run.pair.pair_id, run.lane_id)
        return folder

    def _drift(self, inputs: Inputs) -> list[str]:
        return [*drift_from(self.frozen.lock, inputs), *self._rescored]
