"""The digests that a lock holds of a campaign's files, and how the files have drifted from them."""

import os
import shlex
from pathlib import Path

from m2000.agents.recipe import NAMES, find_recipe
from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.formats.lock import Lock, versions_digest
from m2000.campaigns.formats.shared import LaneId
from m2000.campaigns.planning.inputs import MAX_LANE_BYTES, Inputs
from m2000.conductor.entrant.command import paths_in, written_paths
from m2000.documents.digests import digest
from m2000.system.digests import file_digest
from m2000.system.folders import Entries, entries_digest, lies_under

CHANGED = "changed after the freeze"


def input_digests(inputs: Inputs) -> dict[str, str]:
    found = {
        "scenario": inputs.scenario.content_digest(),
        **({"bank": inputs.bank.content_digest()} if inputs.bank else {}),
    }
    for lane_id in inputs.campaign.lane_ids:
        lane, command = inputs.campaign.lane(lane_id), inputs.commands(lane_id)
        for field, name in lane.folders().items():
            found |= _folder_digests(inputs, f"{lane_id}:{field}", name, inputs.lane_files[name])
        if lane.agent and lane.agent not in NAMES:
            found[f"recipe:{lane_id}"] = find_recipe(lane.agent, inputs.file.parent).content_digest()
        for path in set(paths_in(command)) - set(written_paths(command)):
            if path.is_file() and os.access(path, os.R_OK):
                found[_command_id(inputs, lane_id, path)] = _named_digest(path)
    return dict(sorted(found.items()))


def _folder_digests(
    inputs: Inputs, place: str, name: str, entries: Entries, unix_line_ends: bool = False
) -> dict[str, str]:
    names = set((inputs.private_files or {}).get(name, ()))
    private = {inner: entry for inner, entry in entries.items() if lies_under(inner, names)}
    public = {inner: entry for inner, entry in entries.items() if inner not in private}
    found = {f"lane:{place}": entries_digest(public, unix_line_ends)}
    return found | {f"private:{place}": entries_digest(private)} if names else found


def _command_id(inputs: Inputs, lane_id: LaneId, path: Path) -> str:
    return f"command:{lane_id}:{digest(os.fsencode(inputs.values.with_markers(str(path))))[7:11]}:{path.name}"


def is_frozen_copy(inputs: Inputs, source: Path, name: str, lock: Lock) -> bool:
    """Whether `source` holds what was frozen as the lane's folder `name`."""
    folders = ((lane.lane_id, *each) for lane in inputs.campaign.lanes for each in lane.folders().items())
    place = next((f"{lane_id}:{field}" for lane_id, field, folder in folders if folder == name), "")
    found = _folder_digests(inputs, place, name, inputs.entries(source))
    return found.items() <= lock.digests.items()


def drift_from(lock: Lock, inputs: Inputs, elsewhere: bool = False) -> list[str]:
    """How the operator's files differ from the lock. No upgrade of m2000 changes the answer.

    A report may be made `elsewhere`, on a machine without the private files and those that a command names.
    """
    now, frozen = _parts(inputs.campaign), _parts(lock.campaign)
    changed = [part for part in frozen | now if now.get(part) != frozen.get(part)]
    found = {**input_digests(inputs), "versions": versions_digest(lock.versions)}
    # Earlier locks froze a command's log too, and found fewer of its files.
    excused = {
        _command_id(inputs, lane_id, path)
        for lane_id in inputs.campaign.lane_ids
        for path in written_paths(inputs.command(lane_id))
    }
    if lock.private_files is None:
        excused |= {name for name in found.keys() - lock.digests.keys() if name.startswith("command:")}
    if elsewhere:
        excused |= {name for name in lock.digests.keys() - found.keys() if name.startswith("command:")}
        excused |= {name for name in found if name.startswith("private:")}
    for name in lock.digests | found:
        if found.get(name) == lock.digests.get(name) or name in excused:
            continue
        if not (elsewhere and _only_line_ends_differ(inputs, name, lock)):
            changed.append(_words(name))
    return [f"{subject} {CHANGED}" for subject in changed]


def _only_line_ends_differ(inputs: Inputs, name: str, lock: Lock) -> bool:
    """Whether a lane's folder differs only in its line ends, as it does in a clone that converts them."""
    lanes = map(inputs.campaign.lane, inputs.campaign.lane_ids)
    folders = {f"lane:{lane.lane_id}:{field}": folder for lane in lanes for field, folder in lane.folders().items()}
    if not (folder := folders.get(name)):
        return False
    found = _folder_digests(inputs, name.removeprefix("lane:"), folder, inputs.lane_files[folder], unix_line_ends=True)
    return found[name] == lock.digests.get(name)


def _parts(campaign: Campaign) -> dict[str, object]:
    return {
        "the campaign": {name: value for name, value in campaign if name not in ("lanes", "decision_rules")},
        "the decision rules": campaign.decision_rules,
        **{f"the definition of lane {lane.lane_id}": lane for lane in campaign.lanes},
    }


def _words(name: str) -> str:
    match name.split(":", 3):
        case ["lane", lane_id, field]:
            return f"the {field} folder of lane {lane_id}"
        case ["private", lane_id, field]:
            return f"a private file in the {field} folder of lane {lane_id}"
        case ["recipe", lane_id]:
            return f"the recipe of lane {lane_id}"
        case ["command", lane_id, _, file]:
            return f"a file in the command of lane {lane_id} ({file})"
    return {"bank": "the item bank", "versions": "the lock"}.get(name, f"the {name}")


def faults_of_logs(campaign: Campaign) -> list[str]:
    """What release 0.2.0 wrongly wrote into a receipt when a file that a command writes to had grown."""
    return [
        f"{_words(f'command:{lane.lane_id}::{path.name}')} {CHANGED}, before this run"
        for lane in campaign.lanes
        for path in written_paths(shlex.join(lane.agent_args) if lane.agent else lane.entrant or "")
    ]


def _named_digest(path: Path) -> str:
    size = path.stat().st_size
    return file_digest(path) if 0 < size <= MAX_LANE_BYTES else digest(str(size))
