"""A campaign's files, what they say now, and how that differs from the lock."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, Literal

from m2000.agents.recipe import NAMES, Agent, find_recipe
from m2000.campaigns.draft import unresolved
from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.formats.lock import Lock, versions_digest
from m2000.campaigns.formats.shared import Side
from m2000.conductor.command import paths_in, require_program
from m2000.conductor.scenario import ConductedScenario
from m2000.conductor.task import Task
from m2000.documents.base import Document
from m2000.documents.digests import digest
from m2000.documents.loader import load, load_data
from m2000.documents.problems import InputError, Problem, bad_input, field_path
from m2000.system.digests import file_digest, files_in, folder_digest
from m2000.system.files import is_inside
from m2000.tasks.table import SCENARIO_NAMES, bank_for, find_scenario, read_scenario, task_for

MAX_LANE_BYTES = 256 * 2**20
CHANGED = "changed after the freeze"
UNDO = "Undo the change, or copy the file to a new name and start a new campaign"


@dataclass(frozen=True)
class Inputs:
    """A campaign file and all that it names, as they are now."""

    file: Path
    campaign: Campaign
    scenario: ConductedScenario
    bank: Document | None

    @classmethod
    def read(cls, file: Path, lock: Lock | None = None) -> "Inputs":
        """What was built in when the `lock` was made is taken from the lock."""
        campaign = load(file, Campaign)
        if problems := [fault.in_file(file) for fault in unresolved(campaign, file)]:
            raise InputError(problems)
        for place, reference in campaign.references():
            if not is_inside(file.parent / reference, file.parent):
                raise bad_input(file, "is a link that leaves its folder", "Put a copy in its place", field_path(place))
        copies = lock.built_in if lock and lock.campaign.scenario == campaign.scenario else {}
        if "scenario" in copies:
            scenario = read_scenario(json.dumps(copies["scenario"]).encode(), lock_path(file))
        else:
            scenario = find_scenario(campaign.scenario, file.parent)
        task = task_for(scenario.schema_version)
        if task.bank and "bank" in copies and not campaign.bank:
            bank: Document | None = load_data(copies["bank"], lock_path(file), task.bank)
        else:
            bank = bank_for(task, file.parent / campaign.bank if campaign.bank else None)
        if scenario.attempts > campaign.controls.attempt_cap:
            message = f"is below the scenario's {scenario.attempts} attempts"
            raise bad_input(file, message, "Raise it", "controls.attemptCap")
        inputs = cls(file, campaign, scenario, bank)
        for folder in (folder for side in campaign.sides for folder in inputs.folders(side).values()):
            check_lane_folder(folder, inputs.secrets)
        return inputs

    @property
    def task(self) -> Task:
        return task_for(self.scenario.schema_version)

    @property
    def built_in(self) -> dict[Literal["scenario", "bank"], dict[str, Any]]:
        """Those inputs that are m2000's own."""
        copies: dict[Literal["scenario", "bank"], dict[str, Any]] = {}
        if self.campaign.scenario in SCENARIO_NAMES:
            copies["scenario"] = self.scenario.given()
        if self.bank and not self.campaign.bank:
            copies["bank"] = self.bank.given()
        return copies

    def folders(self, side: Side) -> dict[str, Path]:
        return {field: self.file.parent / name for field, name in self.campaign.lane(side).folders().items()}

    def agent(self, side: Side) -> Agent | None:
        lane = self.campaign.lane(side)
        return Agent(find_recipe(lane.agent, self.file.parent), lane.model, lane.agent_args) if lane.agent else None

    def command_problems(self) -> Iterator[Problem]:
        """Why the lanes' own commands cannot start on this machine."""
        for side in self.campaign.sides:
            command, starting_files = self.campaign.lane(side).entrant, self.folders(side).get("startingFiles")
            try:
                if command:
                    require_program(command, starting_files, f"lane {side}")
            except InputError as error:
                for problem in error.problems:
                    remedy = f"{problem.remedy}. If you edit the campaign, freeze it afterwards"
                    yield replace(problem, file=os.fspath(self.file), remedy=remedy)

    @property
    def twins(self) -> list[tuple[Side, Side]]:
        """The lanes that differ in nothing but their names."""

        def substance(side: Side) -> object:
            lane, folders = self.campaign.lane(side), self.folders(side)
            given = {field: folder_digest(folder) for field, folder in folders.items() if files_in(folder)}
            return lane.entrant, self.agent(side), lane.env, given, lane.by_hand and lane.label

        pairs = combinations({side: substance(side) for side in self.campaign.sides}.items(), 2)
        return [(one, other) for (one, ours), (other, theirs) in pairs if ours == theirs]

    @property
    def secrets(self) -> list[Path]:
        """The files from which a key can be derived."""
        names = [self.campaign.bank, None if self.campaign.scenario in SCENARIO_NAMES else self.campaign.scenario]
        return [self.file, lock_path(self.file), *(self.file.parent / name for name in names if name)]

    @cached_property
    def digests(self) -> dict[str, str]:
        found = {
            "scenario": self.scenario.content_digest(),
            **({"bank": self.bank.content_digest()} if self.bank else {}),
        }
        for side in self.campaign.sides:
            found |= {f"lane:{side}:{field}": folder_digest(folder) for field, folder in self.folders(side).items()}
            lane, agent = self.campaign.lane(side), self.agent(side)
            if agent and lane.agent not in NAMES:
                found[f"recipe:{side}"] = agent.recipe.content_digest()
            for path in paths_in(agent.command if agent else lane.entrant or ""):
                if path.is_file() and os.access(path, os.R_OK):
                    found[f"command:{side}:{digest(os.fsencode(path))[7:11]}:{path.name}"] = _named_digest(path)
        return found

    def drift(self, lock: Lock, elsewhere: bool = False) -> list[str]:
        """How the operator's files differ from the lock. No upgrade of m2000 changes the answer.

        A report may be made `elsewhere`, on a machine without the files that a command names by full path.
        """
        now, frozen = _parts(self.campaign), _parts(lock.campaign)
        changed = [part for part in frozen | now if now.get(part) != frozen.get(part)]
        found = {**self.digests, "versions": versions_digest(lock.versions)}
        for name in lock.digests | found:
            absent = elsewhere and name.startswith("command:") and name not in found
            if found.get(name) != lock.digests.get(name) and not absent:
                changed += [] if elsewhere and self._only_line_ends_differ(name, lock) else [_words(name)]
        return [f"{subject} {CHANGED}" for subject in changed]

    def _only_line_ends_differ(self, name: str, lock: Lock) -> bool:
        """As they do in a clone that converts them."""
        folders = {f"lane:{s}:{field}": path for s in self.campaign.sides for field, path in self.folders(s).items()}
        return name in folders and folder_digest(folders[name], unix_line_ends=True) == lock.digests.get(name)

    def changed_behaviour(self, lock: Lock) -> list[str]:
        """How this release would conduct a run differently. It is asked only when a run starts."""
        ours = self.task.versions  # a run is scored by the version of its lock, which every later release keeps
        ours = ours.model_copy(update={"scoring": min(ours.scoring, lock.versions.scoring)})
        parts = (part for part, number in lock.versions if number != getattr(ours, part))
        return [f"m2000's {part} {CHANGED}" for part in parts]


def _parts(campaign: Campaign) -> dict[str, object]:
    return {
        "the campaign": {name: value for name, value in campaign if name not in ("lanes", "decision_rules")},
        "the decision rules": campaign.decision_rules,
        **{f"the definition of lane {lane.lane_id}": lane for lane in campaign.lanes},
    }


def _words(name: str) -> str:
    match name.split(":", 3):
        case ["lane", side, field]:
            return f"the {field} folder of lane {side}"
        case ["recipe", side]:
            return f"the recipe of lane {side}"
        case ["command", side, _, file]:
            return f"a file in the command of lane {side} ({file})"
    return {"bank": "the item bank", "versions": "the lock"}.get(name, f"the {name}")


def lock_path(file: Path) -> Path:
    return file.with_suffix(".lock.json")


def _named_digest(path: Path) -> str:
    size = path.stat().st_size
    return file_digest(path) if 0 < size <= MAX_LANE_BYTES else digest(str(size))


def check_lane_folder(folder: Path, secrets: Sequence[Path]) -> None:
    if not folder.is_dir() or any(is_inside(secret, folder) for secret in secrets):
        raise bad_input(folder, "is not a folder of one lane's own files", "Use one without the campaign's files")
    files = files_in(folder).values()
    for path in files:
        if not is_inside(path, folder):
            raise bad_input(path, "is a link that leaves the lane's folder", "Put a copy in its place")
    if sum(path.stat().st_size for path in files) > MAX_LANE_BYTES:
        raise bad_input(folder, f"holds more than {MAX_LANE_BYTES // 2**20} MiB", "Install large tools on the machine")
