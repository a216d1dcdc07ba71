"""What a campaign needs and must not publish: secrets, the operator's paths, and a lane's private files.

A marker stands in the campaign for each such value. The values are kept on the machine that wrote the campaign, and on
any other the operator exports them under the markers' names.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from m2000.agents.providers import CLOUDS
from m2000.agents.recipe import NAMES, find_recipe
from m2000.campaigns.formats.campaign import Campaign, Lane
from m2000.conductor.entrant.secrets import typed_secrets
from m2000.documents.problems import InputError
from m2000.system.files import write_atomic
from m2000.system.logins import is_secret_setting
from m2000.system.places import state_folder
from m2000.system.scrub import MIN_SECRET_LENGTH

MAX_PATH = 1000

_MARKER = re.compile(r"\$\{(M2000_PRIVATE_\d+)\}")
_PATH_START = re.compile(r"(?<![\w./}~*-])/(?=[^/\s])")
_SYSTEM = re.compile(r"/(usr(?!/src|/local/src)|s?bin|lib\w*|etc|dev|proc|sys|nix)(/.*)?|/(tmp|var|var/tmp|opt)")


def new_private_id() -> str:
    return os.urandom(16).hex()


def private_folder(private_id: str) -> Path:
    return state_folder() / "private" / private_id


def make_private_folder(private_id: str) -> Path:
    (folder := private_folder(private_id)).mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


class PrivateValues:
    """A campaign's secrets and private paths, by the names of their markers."""

    def __init__(self, values: Mapping[str, str] | None = None, taken: Iterable[str] = ()) -> None:
        self.values, self._taken = dict(values or {}), set(taken)

    @classmethod
    def of(cls, campaign: Campaign) -> "PrivateValues":
        values = {}
        if campaign.private_id and (file := private_folder(campaign.private_id) / "values.json").is_file():
            values = json.loads(file.read_bytes())
        exported = {name: value for name, value in os.environ.items() if _MARKER.fullmatch(f"${{{name}}}")}
        return cls(values | exported if campaign.private_id else {}, markers_in(campaign.to_json()))

    def store(self, private_id: str) -> None:
        write_atomic(make_private_folder(private_id) / "values.json", json.dumps(self.values))

    def reveal(self, text: str) -> str:
        """Put the values for the markers in `text`. A marker without a value stays."""
        return _MARKER.sub(lambda marker: self.values.get(marker[1], marker[0]), text)

    def with_markers(self, text: str) -> str:
        """Undoes `reveal`."""
        for name, value in sorted(self.values.items(), key=lambda entry: -len(entry[1])):
            if text.startswith(f"{value}/") or text == value:
                return f"${{{name}}}{text.removeprefix(value)}"
        return text

    def hide(self, text: str, secrets: Iterable[str]) -> str:
        """Put markers for the private values in `text`. A path keeps its file's name, for the readers."""
        for secret in sorted(set(secrets), key=lambda secret: (-len(secret), secret)):
            if len(secret) >= MIN_SECRET_LENGTH and secret in text:
                text = text.replace(secret, self._marker(secret))
        position = 0
        while start := _PATH_START.search(text, position):
            folder = _folder_at(text[start.start() :][:MAX_PATH])
            marker = self._marker(folder) if folder else ""
            text = text[: start.start()] + marker + text[start.start() + len(folder) :]
            position = start.start() + len(marker) + 1
        return text

    def hide_lane(self, lane: Lane, known_secrets: Iterable[str]) -> Lane:
        typed = typed_secrets(lane.commands, lane.env)
        secrets = [*known_secrets, *(value for value in typed.values() if not markers_in(value))]
        env = {
            name: self._marker(value) if is_secret_setting(name, value) and not markers_in(value) else value
            for name, value in lane.env.items()
        }
        return changed_texts(lane.model_copy(update={"env": env}), lambda text: self.hide(text, secrets))

    def _marker(self, value: str) -> str:
        name = next((name for name, known in self.values.items() if known == value), None)
        if not name:
            numbers = (int(each.rpartition("_")[2]) for each in (*self.values, *self._taken))
            self.values[name := f"M2000_PRIVATE_{max(numbers, default=0) + 1}"] = value
        return f"${{{name}}}"


def markers_in(text: str) -> list[str]:
    return _MARKER.findall(text)


def changed_texts(lane: Lane, change: Callable[[str], str]) -> Lane:
    """The lane, with `change` applied to each text that can hold a private value."""
    changes: dict[str, Any] = {
        "entrant": lane.entrant and change(lane.entrant),
        "set_up_command": lane.set_up_command and change(lane.set_up_command),
        "agent_args": list(map(change, lane.agent_args)),
        "env": {name: change(value) for name, value in lane.env.items()},
    }
    return lane.model_copy(update=changes)


def exported_secrets(campaign: Campaign, beside: Path) -> dict[str, str]:
    """The campaign's secrets that are in this process's environment."""
    names = [*campaign.controls.pass_env, *(name for cloud in CLOUDS.values() for name in cloud.secrets)]
    for agent in dict.fromkeys(filter(None, (lane.agent for lane in campaign.lanes))):
        with suppress(InputError):  # a recipe's file need not exist yet
            names += find_recipe(agent, Path() if agent in NAMES else beside).secrets
    return {name: os.environ[name] for name in names if os.environ.get(name)}


def lane_secrets(campaign: Campaign, values: PrivateValues, beside: Path) -> dict[str, str]:
    """All that is known as a secret of any lane."""
    found = exported_secrets(campaign, beside)
    for lane in (changed_texts(lane, values.reveal) for lane in campaign.lanes):
        typed = typed_secrets(lane.commands, lane.env)
        found |= {f"{name} of lane {lane.lane_id}": value for name, value in typed.items()}
    return found


def withhold(campaign: Campaign, beside: Path) -> Campaign:
    """The campaign with markers for its private values, which are stored."""
    values, secrets = PrivateValues.of(campaign), exported_secrets(campaign, beside).values()
    lanes = [values.hide_lane(lane, secrets) for lane in campaign.lanes]
    if [lane.model_dump() for lane in lanes] == [lane.model_dump() for lane in campaign.lanes]:
        return campaign
    values.store(private_id := campaign.private_id or new_private_id())
    return campaign.model_copy(update={"lanes": lanes, "private_id": private_id})


def _folder_at(text: str) -> str:
    """The longest start of `text` that names a folder of the operator's, or nothing."""
    for start in sorted(_starts(text), key=len, reverse=True):
        if os.path.isdir(start.replace("'\"'\"'", "'").replace("\\ ", " ")):
            return "" if _SYSTEM.fullmatch(start) else start
    return ""


def _starts(text: str) -> Iterator[str]:
    yield from (text[: slash.start()] for slash in re.finditer("/", text) if slash.start())
    if re.match(rf"{re.escape(home := str(Path.home()))}(?![\w.-])", text) and home != "/":
        yield home
