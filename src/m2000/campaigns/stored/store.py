"""The folder of a campaign's runs and receipts."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from m2000.campaigns.formats.lock import LaneEntry, Receipt
from m2000.campaigns.formats.shared import LaneId
from m2000.campaigns.stored.parity import evidence_faults, scores_differently
from m2000.conductor.stored.folder import BANK, BUNDLE, JOURNAL, RECORD, RESULT, SCENARIO, RunFolder
from m2000.documents.loader import load
from m2000.documents.problems import bad_input
from m2000.system.digests import LITTER
from m2000.system.files import GIT_MARK, is_inside, read_plain, write_folder
from m2000.system.trees import remove

CAMPAIGN_NAME = "campaign.json"
"""`m2000 compare` keeps the campaign under this name, in the folder of its runs."""

OWN_FILES = ("/report.*", "/runs/", "/runs/**", "/receipts/", "/receipts/**", "/review/", "/review/**")
"""What m2000 writes into a store, as git's patterns."""


def is_store(folder: Path) -> bool:
    """Git keeps no empty folder, so the clone of a comparison that is only frozen has no receipts."""
    if (folder / "receipts").is_dir():
        return True
    is_marked = (read_plain(folder, ".gitignore", 1000) or b"").startswith(GIT_MARK.encode())
    return is_marked and (folder / CAMPAIGN_NAME).is_file()


def default_out(campaign: Path) -> Path:
    beside = campaign.name == CAMPAIGN_NAME and is_store(campaign.parent)
    return campaign.parent if beside else campaign.with_suffix(".out")


def campaign_file(place: Path) -> Path:
    """A campaign may also be named by the folder of its runs."""
    if not place.is_dir():
        return place
    beside = place.absolute().with_suffix(".json") if place.name.endswith(".out") else None
    is_beside = beside and (beside.is_file() or not (place / CAMPAIGN_NAME).exists())
    return Path(os.path.relpath(beside)) if beside and is_beside else place / CAMPAIGN_NAME


@dataclass(frozen=True)
class Store:
    path: Path

    @property
    def files(self) -> RunFolder:
        """The store's files. They may have come from anybody, so they are read with the care that a run folder gets."""
        return RunFolder(self.path)

    def place(self, pair: str, lane_id: str) -> Path:
        """The path of a run's folder. A packed run lies beside it."""
        return self.files.file(f"runs/{pair}/{lane_id}")

    def run(self, pair: str, lane_id: LaneId) -> RunFolder:
        return RunFolder.at(self.place(pair, lane_id))

    def stored_runs(self) -> dict[str, RunFolder]:
        """The runs that the receipts list, by pair and lane. A folder that is no store has none."""
        pairs = {file.stem: load(file, Receipt) for file in sorted(self.path.glob("receipts/*.json"))}
        return {
            f"{pair}/{lane_id}": self.run(pair, lane_id)
            for pair, receipt in pairs.items()
            for lane_id, entry in sorted(receipt.lanes.items())
            if entry.evidence
        }

    def receipt(self, pair: str) -> Receipt | None:
        path = self.files.file(f"receipts/{pair}.json")
        return load(path, Receipt) if os.path.exists(path) else None

    def note(
        self, pair: str, lock: str, lane_id: LaneId, entry: LaneEntry, waiting: Mapping[LaneId, LaneEntry] = {}
    ) -> None:
        """Write a lane's entry into its receipt.

        `waiting` lanes are listed too, so that it shows whether the pair is over.
        """
        old = self.receipt(pair) or Receipt(lock=lock, lanes={})
        lanes = dict(sorted({**waiting, **old.lanes, lane_id: entry}.items()))
        self.files.write(f"receipts/{pair}.json", old.model_copy(update={"lanes": lanes}).to_json())

    def accept(self, pair: str, lock: str, lane_id: LaneId, entry: LaneEntry, files: Mapping[str, bytes]) -> RunFolder:
        """Store a finished run. Writing the receipt is the step that counts; `settle` finishes what a kill left."""
        remove(incoming := self._incoming(pair, lane_id))
        if outside := [name for name in files if not is_inside(incoming / name, incoming)]:
            raise bad_input(outside[0], "came from a worker, and lies outside its run", "Check the worker")
        write_folder(incoming, files)
        run = RunFolder(incoming)
        faults = list(evidence_faults(run))
        if scores_differently(run):
            faults.append("its worker scores differently")
        done = {"evidence": evidence_digest(run), "faults": [*entry.faults, *faults]}
        self.note(pair, lock, lane_id, entry.model_copy(update=done))
        self.settle(pair, lane_id)
        return self.run(pair, lane_id)

    def settle(self, pair: str, lane_id: LaneId) -> None:
        if self._incoming(pair, lane_id).exists():
            self._incoming(pair, lane_id).rename(self.run(pair, lane_id).path)

    def _incoming(self, pair: str, lane_id: LaneId) -> Path:
        return self.files.file(f"runs/{pair}/.{lane_id}.incoming")


def holds_a_live_key(run: Path) -> bool:
    """Whether `run` is a campaign's, and another lane has yet to play its variant."""
    pair = run.resolve().parent
    if pair.parent.name != "runs" or not (receipt := Store(pair.parent.parent).receipt(pair.name)):
        return False
    return len(receipt.lanes) < 2 or not all(entry.evidence for entry in receipt.lanes.values())


def evidence_digest(run: RunFolder) -> str:
    """A digest of the result and all the evidence. Logs and the bundle, which can be large, count by their size."""
    root, total = os.fspath(run.path), hashlib.sha256()
    for name in (RECORD, RESULT, SCENARIO, BANK, JOURNAL, BUNDLE, *_files(root, "phases")):
        total.update(os.fsencode(name) + b"\0")
        try:
            descriptor = os.open(f"{root}/{name}", os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except OSError:
            continue
        try:
            size = os.fstat(descriptor).st_size
            total.update(b"%d\0" % size)
            total.update(b"" if name.endswith((".log", BUNDLE)) else os.read(descriptor, min(size, 2**24)))
        except OSError:
            pass  # a folder or a pipe in the place of a file gives another digest, which is all that matters
        finally:
            os.close(descriptor)
    return f"sha256:{total.hexdigest()}"


def _files(root: str, folder: str) -> Iterator[str]:
    try:
        entries = sorted(os.scandir(f"{root}/{folder}"), key=lambda entry: entry.name)
    except OSError:
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False) and folder.count("/") < 8:
            yield from _files(root, f"{folder}/{entry.name}")
        elif entry.name not in LITTER:
            yield f"{folder}/{entry.name}"
