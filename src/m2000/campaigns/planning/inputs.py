"""A campaign's files, and what they say now."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, Literal

from m2000.agents.recipe import Agent, find_recipe
from m2000.campaigns.formats.campaign import Campaign, Lane
from m2000.campaigns.formats.lock import Lock
from m2000.campaigns.formats.shared import LaneId
from m2000.campaigns.planning.draft import unresolved
from m2000.campaigns.planning.private import PrivateValues, changed_texts, lane_secrets, markers_in, private_folder
from m2000.conductor.entrant.command import require_program
from m2000.conductor.entrant.spec import Entrant, RunSpec, SetUp
from m2000.conductor.task.parts import Task
from m2000.conductor.task.registry import bank_for, find_scenario, is_built_in, read_scenario, task_for
from m2000.conductor.task.scenario import ConductedScenario
from m2000.conductor.workspace.private_files import private_names
from m2000.documents.base import Document
from m2000.documents.loader import load, load_data
from m2000.documents.problems import InputError, Problem, bad_input, field_path
from m2000.system.digests import files_in
from m2000.system.files import is_inside
from m2000.system.folders import Entries, Entry, entries_digest, entries_in, with_parents, write_entries
from m2000.system.places import scratch_folder
from m2000.system.trees import scratch

MAX_LANE_BYTES = 256 * 2**20
ORIGINALS = "originals.json"
UNDO = "Undo the change, or copy the file to a new name and start a new campaign"


@dataclass(frozen=True)
class Inputs:
    """A campaign file and all that it names, as they are now."""

    file: Path
    campaign: Campaign
    scenario: ConductedScenario
    bank: Document | None
    private_files: Mapping[str, Sequence[str]] | None
    """By lane folder. None for a lock before 0.3.0, which froze no linked folders and kept nothing private."""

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
        inputs = cls(file, campaign, scenario, bank, lock.private_files if lock else {})
        for name, entries in inputs.lane_files.items():
            check_lane_folder(file.parent / name, entries, inputs.secrets)
        return inputs

    @property
    def task(self) -> Task:
        return task_for(self.scenario.schema_version)

    @property
    def built_in(self) -> dict[Literal["scenario", "bank"], dict[str, Any]]:
        """Copies of the scenario and the item bank, where they are m2000's own."""
        copies: dict[Literal["scenario", "bank"], dict[str, Any]] = {}
        if is_built_in(self.campaign.scenario):
            copies["scenario"] = self.scenario.given()
        if self.bank and not self.campaign.bank:
            copies["bank"] = self.bank.given()
        return copies

    def folders(self, lane_id: LaneId) -> dict[str, Path]:
        return {field: self.file.parent / name for field, name in self.campaign.lane(lane_id).folders().items()}

    @cached_property
    def lane_files(self) -> dict[str, Entries]:
        """All that the lanes are given, by the folders' names in the campaign."""
        found = {}
        for name in {
            name for lane_id in self.campaign.lane_ids for name in self.campaign.lane(lane_id).folders().values()
        }:
            if not (folder := self.file.parent / name).is_dir():
                raise bad_input(folder, "is not a folder of one lane's own files", "Name a folder")
            found[name] = self.entries(folder)
            if self.campaign.private_id and (kept := private_folder(self.campaign.private_id) / name).is_dir():
                found[name] |= entries_in(kept)
        return found

    def entries(self, folder: Path) -> Entries:
        if self.private_files is None:
            return {name: Entry(path) for name, path in files_in(folder).items()}
        return entries_in(folder)

    def find_private_files(self) -> dict[str, list[str]]:
        secrets = lane_secrets(self.campaign, self.values, self.file.parent)
        return {name: private_names(self.file.parent / name, secrets) for name in sorted(self.lane_files)}

    def _hidden(self, store: Path) -> list[Path]:
        """What no entrant may see: the keys, the runs, the lanes' folders, and those of which they are copies."""
        paths = [*self.secrets, store, *(self.file.parent / name for name in self.lane_files)]
        if self.campaign.private_id and (file := private_folder(self.campaign.private_id) / ORIGINALS).is_file():
            paths += map(Path, json.loads(file.read_bytes()))
        return paths

    @cached_property
    def values(self) -> PrivateValues:
        return PrivateValues.of(self.campaign)

    def lane(self, lane_id: LaneId) -> Lane:
        """The lane, with its private values in the place of their markers."""
        return changed_texts(self.campaign.lane(lane_id), self.values.reveal)

    def agent(self, lane_id: LaneId) -> Agent | None:
        if not (lane := self.lane(lane_id)).agent:
            return None
        recipe = find_recipe(lane.agent, self.file.parent)
        texts = {name: text for name in ("program", "version", "command") if (text := getattr(recipe, name))}
        revealed = recipe.model_copy(update={name: self.values.reveal(text) for name, text in texts.items()})
        return Agent(revealed, lane.model, lane.agent_args)

    def command(self, lane_id: LaneId) -> str:
        return agent.command if (agent := self.agent(lane_id)) else self.lane(lane_id).entrant or ""

    def commands(self, lane_id: LaneId) -> str:
        """Its command, and that of its set-up."""
        return f"{self.command(lane_id)}\n{self.lane(lane_id).set_up_command or ''}"

    def spec(self, lane_id: LaneId, shared: RunSpec, store: Path) -> RunSpec:
        """The specification of a lane's runs.

        `shared` holds the limits and the isolation, and the logins, which are never frozen.
        """
        lane, published, agent, folders = (
            self.lane(lane_id),
            self.campaign.lane(lane_id),
            self.agent(lane_id),
            self.folders(lane_id),
        )
        entrant = Entrant(
            label=lane.label,
            process_type=lane.process_type,
            command=lane.entrant,
            agent=agent,
            scripted=lane.scripted,
            wants_meter=shared.entrant.wants_meter,
            settings=lane.env,
            pass_env=[] if lane.by_hand else self.campaign.controls.pass_env,
            # The record knows the command as it is published, so that a run goes on after its key was renewed.
            known_as=replace(agent, arguments=published.agent_args).identity if agent else published.entrant,
        )
        private_files = self.find_private_files() if self.private_files is None else self.private_files
        set_up = SetUp(
            starting_files=folders.get("startingFiles"),
            home_from=folders.get("homeFrom", shared.set_up.home_from),
            lane_files=folders.get("files"),
            private_files=private_files.get(lane.starting_files or "", []),
            home_files=folders.get("homeFiles"),
            command=lane.set_up_command,
            known_as=published.set_up_command,
        )
        # Runs of the first release all state their limit, and the runs of a pair must agree in that.
        seconds = self.campaign.controls.phase_seconds
        is_usual = seconds == self.scenario.phase_seconds and self.campaign.decision_rules.test != "sign"
        limits = replace(shared.limits, phase_timeout=None if is_usual else seconds)
        spec = RunSpec(entrant=entrant, set_up=set_up, limits=limits, isolation=shared.isolation)
        return spec.hiding(path.resolve() for path in self._hidden(store))

    def set_up_files(self, lane_id: LaneId, shared: RunSpec) -> dict[str, Entries]:
        """What the folders of the lane's set-up hold, by their fields."""
        lane = self.campaign.lane(lane_id)
        names = {"starting_files": lane.starting_files, "home_from": lane.home_from, "lane_files": lane.files}
        names["home_files"] = lane.home_files
        files = {field: self.lane_files[name] for field, name in names.items() if name}
        if shared.set_up.home_from and not lane.home_from:
            files["home_from"] = entries_in(shared.set_up.home_from, follow_links=True)
        return files

    @contextmanager
    def whole_set_up(self, lane_id: LaneId, spec: RunSpec) -> Iterator[RunSpec]:
        """The lane's `spec` with copies of its folders, which hold their private files too."""
        with scratch(scratch_folder()) as place:
            folders: dict[str, Any] = {}
            for field, entries in self.set_up_files(lane_id, spec).items():
                write_entries(entries, folders.setdefault(field, place / field))
            yield replace(spec, set_up=replace(spec.set_up, **folders))

    def require_private_parts(self) -> None:
        """No run may begin without them, since it would not test what the campaign says."""
        problems, elsewhere = [], "which is kept only on the machine that wrote the campaign"
        for lane_id in self.campaign.lane_ids:
            for name in dict.fromkeys(markers_in(" ".join([self.commands(lane_id), *self.lane(lane_id).env.values()]))):
                message = f"needs the secret or the folder ${{{name}}}, {elsewhere}"
                problems.append(Problem(os.fspath(self.file), f"lane {lane_id}", message, f"Export it as {name}"))
        for folder, names in (self.private_files or {}).items():
            present = with_parents(self.lane_files.get(folder, ()))
            if absent := [name for name in names if name not in present]:
                remedy = "Repeat the `m2000 compare` that began it, or put that file there"
                problems.append(
                    Problem(os.fspath(self.file.parent / folder), "", f"lacks {absent[0]}, {elsewhere}", remedy)
                )
        if problems:
            raise InputError(problems)

    def command_problems(self) -> Iterator[Problem]:
        """Why the lanes' own commands cannot start on this machine."""
        for lane_id in self.campaign.lane_ids:
            command, starting_files = self.lane(lane_id).entrant, self.folders(lane_id).get("startingFiles")
            try:
                if command and not markers_in(command):
                    require_program(command, starting_files, f"lane {lane_id}")
            except InputError as error:
                for problem in error.problems:
                    remedy = f"{problem.remedy}. If you edit the campaign, freeze it afterwards"
                    yield replace(problem, file=os.fspath(self.file), remedy=remedy)

    @property
    def twins(self) -> list[tuple[LaneId, LaneId]]:
        """The lanes that differ in nothing but their names."""

        def substance(lane_id: LaneId) -> object:
            lane, files = self.lane(lane_id), self.lane_files
            given = {field: entries_digest(files[name]) for field, name in lane.folders().items() if files[name]}
            return lane.commands, self.agent(lane_id), lane.env, given, lane.by_hand and lane.label

        pairs = combinations({lane_id: substance(lane_id) for lane_id in self.campaign.lane_ids}.items(), 2)
        return [(one, other) for (one, ours), (other, theirs) in pairs if ours == theirs]

    @property
    def secrets(self) -> list[Path]:
        """The files from which a key can be derived."""
        names = [self.campaign.bank, None if is_built_in(self.campaign.scenario) else self.campaign.scenario]
        return [self.file, lock_path(self.file), *(self.file.parent / name for name in names if name)]


def lock_path(file: Path) -> Path:
    return file.with_suffix(".lock.json")


def check_lane_folder(folder: Path, entries: Entries, secrets: Sequence[Path]) -> None:
    if any(is_inside(secret, folder) for secret in secrets):
        raise bad_input(folder, "is not a folder of one lane's own files", "Use one without the campaign's files")
    files = [entry.path for entry in entries.values() if entry.is_file]
    for path in filter(Path.is_symlink, files):
        if not is_inside(path, folder):
            raise bad_input(path, "is a link that leaves the folder", "Put a copy in its place")
    if sum(path.stat().st_size for path in files) > MAX_LANE_BYTES:
        raise bad_input(folder, f"holds more than {MAX_LANE_BYTES // 2**20} MiB", "Install large tools on the machine")
