"""The folder that `m2000 compare` keeps: a campaign, copies of all that may be published of it, and its runs."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.planning.drift import is_frozen_copy
from m2000.campaigns.planning.inputs import ORIGINALS, Inputs, check_lane_folder
from m2000.campaigns.planning.lock import freeze, read_lock
from m2000.campaigns.planning.private import (
    PrivateValues,
    changed_texts,
    lane_secrets,
    make_private_folder,
    new_private_id,
)
from m2000.campaigns.stored.store import CAMPAIGN_NAME, OWN_FILES
from m2000.conductor.entrant.secrets import typed_secrets
from m2000.conductor.workspace.private_files import private_names
from m2000.documents.compare import value_differences
from m2000.documents.loader import load
from m2000.documents.parsing import read_bytes
from m2000.documents.problems import bad_input
from m2000.documents.text import typed
from m2000.system.files import is_inside, protect_from_git, require_unused, write_atomic
from m2000.system.folders import entries_in, lies_under, write_entries
from m2000.system.trees import remove, scratch

RECIPE_NAME = "agent.toml"

_OWN_FILES = (*OWN_FILES, "/campaign*.json", f"/{RECIPE_NAME}", "/scenarios/", "/scenarios/**", "/lanes/", "/lanes/**")


class ComparisonFolder:
    """`sources` holds the operator's files and folders by the names of their copies."""

    def __init__(self, draft: Campaign, sources: Mapping[str, Path]) -> None:
        self._draft, self._values = draft, PrivateValues()
        self._folders = {name: source for name, source in sources.items() if source.is_dir()}
        self._texts = {name: _text(source) for name, source in sources.items() if name not in self._folders}
        self._secrets = lane_secrets(_with_recipe(draft, sources.get(RECIPE_NAME)), self._values, Path())
        self._secrets |= typed_secrets(self._texts.get(RECIPE_NAME, ""), {})
        lanes = [self._values.hide_lane(lane, self._secrets.values()) for lane in draft.lanes]
        self._public = draft.model_copy(update={"lanes": lanes})
        self._public_texts = {
            name: self._values.hide(text, self._secrets.values()) if name == RECIPE_NAME else text
            for name, text in self._texts.items()
        }

    def open(self, out: Path) -> Path:
        """Write and freeze the campaign, or check that `out` holds this one. Returns its file."""
        for source in self._folders.values():
            if is_inside(out, source):
                raise bad_input(out, f"lies in {source}, which an entrant gets", "Keep it elsewhere")
        if (out / CAMPAIGN_NAME).exists():
            self._resume(out)
        else:
            require_unused(out)
            out.parent.mkdir(parents=True, exist_ok=True)
            with scratch(out.parent) as folder:
                self._write(place := folder / "comparison")
                place.rename(out)
        return out / CAMPAIGN_NAME

    def _write(self, folder: Path) -> None:
        private = {}
        for name, source in self._folders.items():
            check_lane_folder(source, entries := entries_in(source), ())
            private[name] = names = private_names(source, self._secrets)
            public = {inner: entry for inner, entry in entries.items() if not lies_under(inner, set(names))}
            write_entries(public, folder / name)
        for name, text in self._public_texts.items():
            write_atomic(folder / name, text)
        self._values.store(private_id := new_private_id())
        self._keep_private_files(private_id, private)
        write_atomic(folder / CAMPAIGN_NAME, self._public.model_copy(update={"private_id": private_id}).to_json())
        freeze(folder / CAMPAIGN_NAME, folder, private)
        (folder / "receipts").mkdir()
        protect_from_git(folder, _OWN_FILES)

    def _keep_private_files(self, private_id: str, private: Mapping[str, Sequence[str]]) -> None:
        folder = make_private_folder(private_id)
        write_atomic(folder / ORIGINALS, json.dumps([os.path.realpath(source) for source in self._folders.values()]))
        for name, source in self._folders.items():
            if not (folder / name).exists():
                names, draft = set(private.get(name, ())), folder / "draft"
                remove(draft)
                write_entries(
                    {inner: entry for inner, entry in entries_in(source).items() if lies_under(inner, names)}, draft
                )
                (folder / name).parent.mkdir(exist_ok=True)
                draft.rename(folder / name)

    def _resume(self, out: Path) -> None:
        """A key may have been renewed, or a script moved. The markers then get the values of this command."""
        held, lock = load(file := out / CAMPAIGN_NAME, Campaign), read_lock(file).lock
        texts = {name: _text(out / name) if (out / name).exists() else "" for name in self._texts}
        has_same_markers = not _differences(held, self._public) and texts == self._public_texts
        changed = []
        if not has_same_markers:
            reveal = PrivateValues.of(held).reveal
            lanes = [changed_texts(lane, reveal) for lane in held.lanes]
            changed += _differences(held.model_copy(update={"lanes": lanes}), self._draft)
            changed += [name for name, text in texts.items() if reveal(text) != self._texts[name]]
        inputs = Inputs.read(file, lock)
        changed += [
            str(source) for name, source in self._folders.items() if not is_frozen_copy(inputs, source, name, lock)
        ]
        if changed:
            remedy = f"Resume it as it was frozen with `{typed('campaign', 'run', out)}`, or choose a new folder"
            raise bad_input(out, f"holds a comparison that differs in {', '.join(changed[:5])}", remedy)
        if held.private_id:
            self._keep_private_files(held.private_id, lock.private_files or {})
            if has_same_markers:
                self._values.store(held.private_id)


def _with_recipe(campaign: Campaign, recipe: Path | None) -> Campaign:
    """The campaign as it is before the recipe file is copied."""
    lanes = [
        lane.model_copy(update={"agent": str(recipe)}) if recipe and lane.agent else lane for lane in campaign.lanes
    ]
    return campaign.model_copy(update={"lanes": lanes})


def _differences(held: Campaign, ours: Campaign) -> list[str]:
    def essentials(campaign: Campaign) -> dict[str, Any]:
        data = campaign.model_dump(mode="json", exclude={"campaign_id", "title", "hypothesis", "private_id"})
        return data | {"pairs": len(campaign.pairs), "env": [sorted(lane.env) for lane in campaign.lanes]}

    return [difference.subject for difference in value_differences(essentials(held), essentials(ours), "", exact=False)]


def _text(file: Path) -> str:
    return (content := read_bytes(file)).decode(json.detect_encoding(content))
