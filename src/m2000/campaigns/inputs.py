"""A campaign's files, what they say now, and how that differs from the lock."""

import os
from collections.abc import Sequence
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
from m2000.contracts.problems import InputError, bad_input, field_path
from m2000.runs.command import paths_in
from m2000.runs.referee import JUDGE_CODE
from m2000.scenarios.library import BUILT_IN, content_digest, find_bank, find_scenario
from m2000.system.digests import code_digest, digest, file_digest, files_in, folder_digest
from m2000.system.files import is_inside

MAX_LANE_BYTES = 256 * 2**20

_NAMED = "a file in the command of lane "


def scorer_digest() -> str:
    """Of the code that decides a packet, a verdict, a score, a picture or a rung."""
    return code_digest(*JUDGE_CODE, "scenarios", "scoring", "visual", "runs", "campaigns")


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
        for place, reference in campaign.references():
            if not is_inside(file.parent / reference, file.parent):
                raise bad_input(file, "is a link that leaves its folder", "Put a copy in its place", field_path(place))
        bank = find_bank(file.parent / campaign.bank if campaign.bank else None)
        inputs = cls(file, campaign, find_scenario(campaign.scenario, file.parent), bank)
        if (attempts := sum(phase.attempt for phase in inputs.scenario.phases)) > campaign.controls.attempt_cap:
            raise bad_input(file, f"is below the scenario's {attempts} attempts", "Raise it", "controls.attemptCap")
        for folder in (folder for side in SIDES for folder in inputs.folders(side).values()):
            _check_lane_folder(folder, inputs.secrets)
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
            "the scorer's code": scorer_digest(),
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
                    found[f"{_NAMED}{side} ({path.name}, {digest(os.fsencode(path))[7:11]})"] = _named_digest(path)
        return found

    def drift(self, lock: Lock, elsewhere: bool = False) -> list[str]:
        """A report may be made `elsewhere`, on a machine without the files that a command names by full path."""
        now, frozen = self.digests, lock.digests
        absent = {name for name in frozen if elsewhere and name.startswith(_NAMED) and name not in now}
        changed = (name for name in frozen | now if now.get(name) != frozen.get(name) and name not in absent)
        return [f"{name} changed after the freeze" for name in changed]


def lock_path(file: Path) -> Path:
    return file.with_suffix(".lock.json")


def _named_digest(path: Path) -> str:
    size = path.stat().st_size
    return file_digest(path) if 0 < size <= MAX_LANE_BYTES else digest(str(size))


def _check_lane_folder(folder: Path, secrets: Sequence[Path]) -> None:
    if not folder.is_dir() or any(is_inside(secret, folder) for secret in secrets):
        raise bad_input(folder, "is not a folder of one lane's own files", "Use one without the campaign's files")
    files = files_in(folder).values()
    for path in files:
        if not is_inside(path, folder):
            raise bad_input(path, "is a link that leaves the lane's folder", "Put a copy in its place")
    if sum(path.stat().st_size for path in files) > MAX_LANE_BYTES:
        raise bad_input(folder, f"holds more than {MAX_LANE_BYTES // 2**20} MiB", "Install large tools on the machine")
