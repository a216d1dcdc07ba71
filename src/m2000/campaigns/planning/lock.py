"""Freezing a campaign, and reading its lock."""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.formats.lock import Lock, versions_digest
from m2000.campaigns.planning.drift import drift_from, input_digests
from m2000.campaigns.planning.inputs import UNDO, Inputs, lock_path
from m2000.campaigns.planning.private import withhold
from m2000.campaigns.stored.store import default_out
from m2000.documents.digests import digest
from m2000.documents.loader import load, load_bytes
from m2000.documents.parsing import read_bytes
from m2000.documents.problems import bad_input
from m2000.documents.release import WRITER
from m2000.system.files import write_atomic


class FrozenCampaign(NamedTuple):
    """A campaign as its lock has it. `digest` is what an operator publishes beforehand."""

    lock: Lock
    digest: str

    @property
    def campaign(self) -> Campaign:
        return self.lock.campaign


def read_lock(file: Path) -> FrozenCampaign:
    """The digest is of what the file says, before any migration. Another release or line ending gives the same."""
    if not (path := lock_path(file)).exists():
        if not file.exists() and ((out := default_out(file)) / "receipts").is_dir():
            raise bad_input(
                out, "holds runs, but their campaign is missing", f"Put it at {file}, and its lock at {path}"
            )
        load(file, Campaign)
        raise bad_input(file, "is not frozen", "Run `m2000 campaign freeze` first")
    lock = load_bytes(content := read_bytes(path), path, Lock)
    return FrozenCampaign(
        lock, digest(json.dumps([json.loads(content)["digests"], lock.campaign.given()], sort_keys=True))
    )


def freeze(file: Path, out: Path, private_files: dict[str, list[str]] | None = None) -> FrozenCampaign:
    """A campaign can be frozen again until its first run has begun. Its private values are first taken out of it."""
    if lock_path(file).exists() and (out / "receipts").exists():
        frozen = read_lock(file)
        if drift := drift_from(frozen.lock, Inputs.read(file, frozen.lock)):
            raise bad_input(file, f"has runs already, and {'; '.join(drift)}", UNDO)
        return frozen
    inputs = Inputs.read(file)
    if (public := withhold(inputs.campaign, file.parent)) is not inputs.campaign:
        write_atomic(file, public.to_json())
        inputs = Inputs.read(file)
    private_files = inputs.find_private_files() if private_files is None else private_files
    inputs = replace(inputs, private_files=private_files)
    lock = Lock(
        schema_version="2000m.v2.campaign-lock.v2",
        scorer=WRITER,
        versions=inputs.task.versions,
        digests=input_digests(inputs) | {"versions": versions_digest(inputs.task.versions)},
        built_in=inputs.built_in,
        campaign=inputs.campaign,
        private_files=private_files,
    )
    write_atomic(lock_path(file), lock.to_json())
    return read_lock(file)
