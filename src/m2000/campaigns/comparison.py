"""The folder that `m2000 compare` keeps: a campaign, copies of all that it names, and its runs."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.inputs import check_lane_folder
from m2000.campaigns.lock import freeze
from m2000.campaigns.store import CAMPAIGN_NAME
from m2000.documents.compare import value_differences
from m2000.documents.loader import load
from m2000.documents.problems import bad_input
from m2000.documents.text import typed
from m2000.system.digests import file_digest, files_in, folder_digest
from m2000.system.files import is_inside, protect_from_git, require_unused, write_atomic
from m2000.system.trees import scratch


def open_comparison(out: Path, draft: Campaign, copies: Mapping[str, Path]) -> Path:
    """Write and freeze the campaign, or check that `out` holds this one. `copies` are by their names in `out`."""
    file = out / CAMPAIGN_NAME
    for source in copies.values():
        if is_inside(out, source):
            raise bad_input(out, f"lies in {source}, which an entrant gets", "Keep it elsewhere")
    if not file.exists():
        require_unused(out)
        out.parent.mkdir(parents=True, exist_ok=True)
        with scratch(out.parent) as folder:
            _write(place := folder / "comparison", draft, copies)
            place.rename(out)
        return file
    held, ours = load(file, Campaign).model_dump(mode="json"), draft.model_dump(mode="json")
    for campaign in (held, ours):
        campaign["pairs"] = len(campaign["pairs"])
        del campaign["campaignId"], campaign["title"], campaign["hypothesis"]
    changed = [difference.subject for difference in value_differences(held, ours, "", exact=False)]
    changed += [str(source) for name, source in copies.items() if _digest(source) != _digest(out / name)]
    if changed:
        remedy = f"Resume it as it was frozen with `{typed('campaign', 'run', out)}`, or choose a new folder"
        raise bad_input(out, f"holds a comparison that differs in {', '.join(changed[:5])}", remedy)
    return file


def _write(folder: Path, campaign: Campaign, copies: Mapping[str, Path]) -> None:
    for name, source in copies.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if not source.is_dir():
            shutil.copyfile(source, folder / name)
            continue
        check_lane_folder(source, ())
        (folder / name).mkdir()
        for inner, path in files_in(source).items():
            (folder / name / inner).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / name / inner)
    write_atomic(folder / CAMPAIGN_NAME, campaign.to_json())
    freeze(folder / CAMPAIGN_NAME, folder)
    (folder / "receipts").mkdir()
    protect_from_git(folder)


def _digest(path: Path) -> str | None:
    return folder_digest(path) if path.is_dir() else file_digest(path) if path.exists() else None
