"""Freezing a campaign, and reading its lock."""

import json
from pathlib import Path

from m2000.campaigns.inputs import Inputs, lock_path
from m2000.contracts.campaigns.campaign import Campaign
from m2000.contracts.campaigns.ledger import Lock
from m2000.contracts.loader import load
from m2000.contracts.problems import bad_input
from m2000.contracts.release import WRITER
from m2000.system.digests import digest
from m2000.system.files import write_atomic


def read_lock(file: Path) -> Lock:
    if not lock_path(file).exists():
        load(file, Campaign)
        raise bad_input(file, "is not frozen", "Run `m2000 campaign freeze` first")
    return load(lock_path(file), Lock)


def lock_digest(lock: Lock) -> str:
    """Of what the lock says, so that a later release, or another line ending, gives the same."""
    return digest(json.dumps([lock.digests, lock.campaign.model_dump(mode="json", exclude_unset=True)], sort_keys=True))


def freeze(file: Path, out: Path) -> Lock:
    """A campaign can be frozen again until its first run has begun."""
    inputs = Inputs.read(file)
    if lock_path(file).exists() and (out / "receipts").exists():
        if drift := inputs.drift(lock := read_lock(file)):
            remedy = "Undo the change, or copy the file to a new name and start a new campaign"
            raise bad_input(file, f"has runs already, and {'; '.join(drift)}", remedy)
        return lock
    lock = Lock(
        schema_version="2000m.v2.campaign-lock.v1", scorer=WRITER, digests=inputs.digests, campaign=inputs.campaign
    )
    write_atomic(lock_path(file), lock.to_json())
    return read_lock(file)
