"""A campaign's files, what they say now, and how that differs from the lock."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from m2000.campaigns.draft import unresolved
from m2000.contracts.campaigns.campaign import Campaign
from m2000.contracts.campaigns.ledger import Lock
from m2000.contracts.campaigns.shared import SIDES, Side
from m2000.contracts.checked.bank import Bank
from m2000.contracts.checked.scenario import CheckedScenario
from m2000.contracts.loader import load
from m2000.contracts.problems import InputError, bad_input
from m2000.contracts.release import WRITER
from m2000.runs.entrant import paths_in
from m2000.scenarios.library import BUILT_IN, content_digest, find_bank, find_scenario
from m2000.system.digests import code_digest, digest, file_digest, folder_digest
from m2000.system.files import is_inside, write_atomic

SCORER = "the scorer's code"
_NAMED = "a file in the command of lane "


def scorer_digest() -> str:
    """Of the code that decides a packet, a verdict, a score, a picture or a rung."""
    return code_digest("protocol", "driver", "scenarios", "judge", "scoring", "visual", "runs", "campaigns")


@dataclass(frozen=True)
class Inputs:
    """A campaign file and all that it names, as they are now."""

    file: Path
    campaign: Campaign
    scenario: CheckedScenario
    bank: Bank

    @classmethod
    def read(cls, file: Path) -> "Inputs":
        campaign = load(file, Campaign)
        if problems := [fault.in_file(file) for fault in unresolved(campaign, file)]:
            raise InputError(problems)
        bank = find_bank(file.parent / campaign.bank if campaign.bank else None)
        inputs = cls(file, campaign, find_scenario(campaign.scenario, file.parent), bank)
        if (attempts := sum(phase.attempt for phase in inputs.scenario.phases)) > campaign.controls.attempt_cap:
            raise bad_input(file, f"is below the scenario's {attempts} attempts", "Raise it", "controls.attemptCap")
        for folder in (folder for side in SIDES for folder in inputs.folders(side).values()):
            if not folder.is_dir() or any(is_inside(secret, folder) for secret in inputs.secrets):
                raise bad_input(
                    folder, "is not a folder of one lane's own files", "Use one without the campaign's files"
                )
        return inputs

    def folders(self, side: Side) -> dict[str, Path]:
        return {field: self.file.parent / name for field, name in self.campaign.lane(side).folders().items()}

    @property
    def secrets(self) -> list[Path]:
        """The files from which a key can be derived."""
        names = [self.campaign.bank, None if self.campaign.scenario in BUILT_IN else self.campaign.scenario]
        return [self.file, lock_path(self.file), *(self.file.parent / name for name in names if name)]

    @cached_property
    def digests(self) -> dict[str, str]:
        """By the words that name each input in a report."""
        found = {
            "the campaign": digest(self.campaign.model_dump_json(exclude={"lanes", "decision_rules"})),
            "the decision rules": digest(self.campaign.decision_rules.model_dump_json()),
            "the scenario": content_digest(self.scenario),
            "the item bank": content_digest(self.bank),
            SCORER: scorer_digest(),
        }
        found |= {
            f"the definition of lane {lane.lane_id}": digest(lane.model_dump_json()) for lane in self.campaign.lanes
        }
        for side in SIDES:
            lane = self.campaign.lane(side)
            for field, folder in self.folders(side).items():
                found[f"the {field} folder of lane {side}"] = folder_digest(folder)
            for path in paths_in(lane.entrant or ""):
                if path.is_file() and os.access(path, os.R_OK):
                    found[f"{_NAMED}{side} ({path.name}, {digest(os.fsencode(path))[7:11]})"] = file_digest(path)
        return found

    def drift(self, lock: Lock) -> list[str]:
        """A file that a command names by its full path is compared only on a machine that has it."""
        now = self.digests
        return [
            f"{name} changed after the freeze"
            for name, frozen in lock.digests.items()
            if now.get(name, frozen if name.startswith(_NAMED) else None) != frozen
        ]


def lock_path(file: Path) -> Path:
    return file.with_suffix(".lock.json")


def default_out(file: Path) -> Path:
    return file.with_suffix(".out")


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
