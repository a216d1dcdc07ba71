"""A campaign's files, what they say now, and how that differs from the lock."""

import json
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, Literal

from m2000.agents.recipe import NAMES, Agent, find_recipe
from m2000.campaigns.formats.campaign import Campaign, Lane
from m2000.campaigns.formats.lock import Lock, versions_digest
from m2000.campaigns.formats.shared import Side
from m2000.campaigns.planning.draft import unresolved
from m2000.campaigns.planning.private import PrivateValues, changed_texts, lane_secrets, markers_in, private_folder
from m2000.conductor.entrant.command import paths_in, require_program, written_paths
from m2000.conductor.entrant.spec import Entrant, RunSpec, SetUp
from m2000.conductor.task.parts import Task
from m2000.conductor.task.registry import bank_for, find_scenario, is_built_in, read_scenario, task_for
from m2000.conductor.task.scenario import ConductedScenario
from m2000.conductor.workspace.private_files import private_names
from m2000.documents.base import Document
from m2000.documents.digests import digest
from m2000.documents.loader import load, load_data
from m2000.documents.problems import InputError, Problem, bad_input, field_path
from m2000.system.digests import file_digest, files_in
from m2000.system.files import is_inside
from m2000.system.folders import Entries, Entry, entries_digest, entries_in, lies_under, with_parents

MAX_LANE_BYTES = 256 * 2**20
ORIGINALS = "originals.json"
CHANGED = "changed after the freeze"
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
        """Those inputs that are m2000's own."""
        copies: dict[Literal["scenario", "bank"], dict[str, Any]] = {}
        if is_built_in(self.campaign.scenario):
            copies["scenario"] = self.scenario.given()
        if self.bank and not self.campaign.bank:
            copies["bank"] = self.bank.given()
        return copies

    def folders(self, side: Side) -> dict[str, Path]:
        return {field: self.file.parent / name for field, name in self.campaign.lane(side).folders().items()}

    @cached_property
    def lane_files(self) -> dict[str, Entries]:
        """All that the lanes are given, by the folders' names in the campaign."""
        found = {}
        for name in {name for side in self.campaign.sides for name in self.campaign.lane(side).folders().values()}:
            if not (folder := self.file.parent / name).is_dir():
                raise bad_input(folder, "is not a folder of one lane's own files", "Name a folder")
            found[name] = self._entries(folder)
            if self.campaign.private_id and (kept := private_folder(self.campaign.private_id) / name).is_dir():
                found[name] |= entries_in(kept)
        return found

    def _entries(self, folder: Path) -> Entries:
        if self.private_files is None:
            return {name: Entry(path) for name, path in files_in(folder).items()}
        return entries_in(folder)

    def find_private_files(self) -> dict[str, list[str]]:
        secrets = lane_secrets(self.campaign, self._values, self.file.parent)
        return {name: private_names(self.file.parent / name, secrets) for name in sorted(self.lane_files)}

    def _hidden(self, store: Path) -> list[Path]:
        """What no entrant may see: the keys, the runs, the lanes' folders, and those of which they are copies."""
        paths = [*self.secrets, store, *(self.file.parent / name for name in self.lane_files)]
        if self.campaign.private_id and (file := private_folder(self.campaign.private_id) / ORIGINALS).is_file():
            paths += map(Path, json.loads(file.read_bytes()))
        return paths

    @cached_property
    def _values(self) -> PrivateValues:
        return PrivateValues.of(self.campaign)

    def lane(self, side: Side) -> Lane:
        """With its private values."""
        return changed_texts(self.campaign.lane(side), self._values.reveal)

    def agent(self, side: Side) -> Agent | None:
        if not (lane := self.lane(side)).agent:
            return None
        recipe = find_recipe(lane.agent, self.file.parent)
        texts = {name: text for name in ("program", "version", "command") if (text := getattr(recipe, name))}
        revealed = recipe.model_copy(update={name: self._values.reveal(text) for name, text in texts.items()})
        return Agent(revealed, lane.model, lane.agent_args)

    def command(self, side: Side) -> str:
        return agent.command if (agent := self.agent(side)) else self.lane(side).entrant or ""

    def spec(self, side: Side, shared: RunSpec, store: Path) -> RunSpec:
        """Of a lane's runs. `shared` holds the limits and the isolation, and the logins, which are never frozen."""
        lane, published, agent, folders = (
            self.lane(side),
            self.campaign.lane(side),
            self.agent(side),
            self.folders(side),
        )
        entrant = Entrant(
            label=lane.label,
            process_type=lane.process_type,
            command=lane.entrant,
            agent=agent,
            scripted=lane.scripted,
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
        )
        # Runs of the first release all state their limit, and the runs of a pair must agree in that.
        seconds = self.campaign.controls.phase_seconds
        is_usual = seconds == self.scenario.phase_seconds and self.campaign.decision_rules.test != "sign"
        limits = replace(shared.limits, phase_timeout=None if is_usual else seconds)
        spec = RunSpec(entrant=entrant, set_up=set_up, limits=limits, isolation=shared.isolation)
        return spec.hiding(path.resolve() for path in self._hidden(store))

    def set_up_files(self, side: Side, shared: RunSpec) -> dict[str, Entries]:
        """What the folders of the lane's set-up hold, by their fields."""
        lane = self.campaign.lane(side)
        names = {"starting_files": lane.starting_files, "home_from": lane.home_from, "lane_files": lane.files}
        files = {field: self.lane_files[name] for field, name in names.items() if name}
        if shared.set_up.home_from and not lane.home_from:
            files["home_from"] = entries_in(shared.set_up.home_from, follow_links=True)
        return files

    def require_private_parts(self) -> None:
        """No run may begin without them, since it would not test what the campaign says."""
        problems, elsewhere = [], "which is kept only on the machine that wrote the campaign"
        for side in self.campaign.sides:
            for name in dict.fromkeys(markers_in(" ".join([self.command(side), *self.lane(side).env.values()]))):
                message = f"needs the secret or the folder ${{{name}}}, {elsewhere}"
                problems.append(Problem(os.fspath(self.file), f"lane {side}", message, f"Export it as {name}"))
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
        for side in self.campaign.sides:
            command, starting_files = self.lane(side).entrant, self.folders(side).get("startingFiles")
            try:
                if command and not markers_in(command):
                    require_program(command, starting_files, f"lane {side}")
            except InputError as error:
                for problem in error.problems:
                    remedy = f"{problem.remedy}. If you edit the campaign, freeze it afterwards"
                    yield replace(problem, file=os.fspath(self.file), remedy=remedy)

    @property
    def twins(self) -> list[tuple[Side, Side]]:
        """The lanes that differ in nothing but their names."""

        def substance(side: Side) -> object:
            lane, files = self.lane(side), self.lane_files
            given = {field: entries_digest(files[name]) for field, name in lane.folders().items() if files[name]}
            return lane.entrant, self.agent(side), lane.env, given, lane.by_hand and lane.label

        pairs = combinations({side: substance(side) for side in self.campaign.sides}.items(), 2)
        return [(one, other) for (one, ours), (other, theirs) in pairs if ours == theirs]

    @property
    def secrets(self) -> list[Path]:
        """The files from which a key can be derived."""
        names = [self.campaign.bank, None if is_built_in(self.campaign.scenario) else self.campaign.scenario]
        return [self.file, lock_path(self.file), *(self.file.parent / name for name in names if name)]

    @cached_property
    def digests(self) -> dict[str, str]:
        found = {
            "scenario": self.scenario.content_digest(),
            **({"bank": self.bank.content_digest()} if self.bank else {}),
        }
        for side in self.campaign.sides:
            lane, command = self.campaign.lane(side), self.command(side)
            for field, name in lane.folders().items():
                found |= self._folder_digests(f"{side}:{field}", name, self.lane_files[name])
            if lane.agent and lane.agent not in NAMES:
                found[f"recipe:{side}"] = find_recipe(lane.agent, self.file.parent).content_digest()
            for path in set(paths_in(command)) - set(written_paths(command)):
                if path.is_file() and os.access(path, os.R_OK):
                    found[self._command_id(side, path)] = _named_digest(path)
        return dict(sorted(found.items()))

    def _folder_digests(self, place: str, name: str, entries: Entries, unix_line_ends: bool = False) -> dict[str, str]:
        names = set((self.private_files or {}).get(name, ()))
        private = {inner: entry for inner, entry in entries.items() if lies_under(inner, names)}
        public = {inner: entry for inner, entry in entries.items() if inner not in private}
        found = {f"lane:{place}": entries_digest(public, unix_line_ends)}
        return found | {f"private:{place}": entries_digest(private)} if names else found

    def _command_id(self, side: Side, path: Path) -> str:
        return f"command:{side}:{digest(os.fsencode(self._values.with_markers(str(path))))[7:11]}:{path.name}"

    def is_frozen_copy(self, source: Path, name: str, lock: Lock) -> bool:
        """Whether `source` holds what was frozen as the starting files `name`."""
        sides = [side for side in self.campaign.sides if self.campaign.lane(side).starting_files == name]
        found = self._folder_digests(f"{''.join(sides)}:startingFiles", name, self._entries(source))
        return found.items() <= lock.digests.items()

    def drift(self, lock: Lock, elsewhere: bool = False) -> list[str]:
        """How the operator's files differ from the lock. No upgrade of m2000 changes the answer.

        A report may be made `elsewhere`, on a machine without the private files and those that a command names.
        """
        now, frozen = _parts(self.campaign), _parts(lock.campaign)
        changed = [part for part in frozen | now if now.get(part) != frozen.get(part)]
        found = {**self.digests, "versions": versions_digest(lock.versions)}
        # Earlier locks froze a command's log too, and found fewer of its files.
        excused = {
            self._command_id(side, path) for side in self.campaign.sides for path in written_paths(self.command(side))
        }
        if lock.private_files is None:
            excused |= {name for name in found.keys() - lock.digests.keys() if name.startswith("command:")}
        if elsewhere:
            excused |= {name for name in lock.digests.keys() - found.keys() if name.startswith("command:")}
            excused |= {name for name in found if name.startswith("private:")}
        for name in lock.digests | found:
            if found.get(name) != lock.digests.get(name) and name not in excused:
                changed += [] if elsewhere and self._only_line_ends_differ(name, lock) else [_words(name)]
        return [f"{subject} {CHANGED}" for subject in changed]

    def _only_line_ends_differ(self, name: str, lock: Lock) -> bool:
        """As they do in a clone that converts them."""
        lanes = map(self.campaign.lane, self.campaign.sides)
        folders = {f"lane:{lane.lane_id}:{field}": folder for lane in lanes for field, folder in lane.folders().items()}
        if not (folder := folders.get(name)):
            return False
        found = self._folder_digests(name.removeprefix("lane:"), folder, self.lane_files[folder], unix_line_ends=True)
        return found[name] == lock.digests.get(name)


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
        case ["private", side, field]:
            return f"a private file in the {field} folder of lane {side}"
        case ["recipe", side]:
            return f"the recipe of lane {side}"
        case ["command", side, _, file]:
            return f"a file in the command of lane {side} ({file})"
    return {"bank": "the item bank", "versions": "the lock"}.get(name, f"the {name}")


def faults_of_logs(campaign: Campaign) -> list[str]:
    """What release 0.2.0 wrongly wrote into a receipt when a file that a command writes to had grown."""
    return [
        f"{_words(f'command:{lane.lane_id}::{path.name}')} {CHANGED}, before this run"
        for lane in campaign.lanes
        for path in written_paths(shlex.join(lane.agent_args) if lane.agent else lane.entrant or "")
    ]


def lock_path(file: Path) -> Path:
    return file.with_suffix(".lock.json")


def _named_digest(path: Path) -> str:
    size = path.stat().st_size
    return file_digest(path) if 0 < size <= MAX_LANE_BYTES else digest(str(size))


def check_lane_folder(folder: Path, entries: Entries, secrets: Sequence[Path]) -> None:
    if any(is_inside(secret, folder) for secret in secrets):
        raise bad_input(folder, "is not a folder of one lane's own files", "Use one without the campaign's files")
    files = [entry.path for entry in entries.values() if entry.is_file]
    for path in filter(Path.is_symlink, files):
        if not is_inside(path, folder):
            raise bad_input(path, "is a link that leaves the folder", "Put a copy in its place")
    if sum(path.stat().st_size for path in files) > MAX_LANE_BYTES:
        raise bad_input(folder, f"holds more than {MAX_LANE_BYTES // 2**20} MiB", "Install large tools on the machine")
