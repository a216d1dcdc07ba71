"""What a path that the user names holds: a run, a campaign or a results folder."""

from pathlib import Path
from typing import NamedTuple

from m2000.campaigns.planning.lock import read_lock
from m2000.campaigns.running.agenda import lane_runs
from m2000.campaigns.stored.store import Store, campaign_file, default_out, holds_a_live_key
from m2000.conductor.stored.folder import RECORD, RunFolder
from m2000.documents.problems import bad_input
from m2000.results.folder import ResultsFolder
from m2000.results.standings import within


class CampaignPlace(NamedTuple):
    file: Path
    store: Store


class PlacedRun(NamedTuple):
    """`name` is its path from the subject. While it `holds_a_live_key`, nothing may give its variant away."""

    name: str
    folder: RunFolder
    holds_a_live_key: bool
    campaign: str = ""
    pair: str = ""
    lane: str = ""

    @classmethod
    def at(cls, name: str, place: Path, *within_campaign: str) -> "PlacedRun":
        return cls(name, RunFolder.at(place), holds_a_live_key(place), *within_campaign)


Subject = PlacedRun | CampaignPlace | ResultsFolder


def subject_at(path: Path) -> Subject:
    path = path.parent if path.name == RECORD else path
    if ((run := RunFolder.at(path)).path / RECORD).exists():
        return PlacedRun.at(run.path.resolve().name, path)
    for root in (path, *path.resolve().parents[:2]):
        index = root.resolve() / "results/results.json"
        if index.is_file() and path.resolve() in (root.resolve(), index.parent, index):
            return ResultsFolder(root)
    if (file := campaign_file(path)).is_file():
        read_lock(file)
        return CampaignPlace(file, Store(path if path.is_dir() else default_out(file)))
    raise bad_input(path, "is no run, campaign or results folder", "Name the folder that was given as --out")


def finished_runs(subject: Subject) -> list[PlacedRun]:
    if isinstance(subject, PlacedRun):
        subject.folder.finished_record()
        return [subject]
    if isinstance(subject, CampaignPlace):
        campaign = (frozen := read_lock(subject.file)).campaign
        lanes = sorted(
            (run.pair.pair_id, run.lane_id) for run in lane_runs(frozen, subject.store) if run.entry.evidence
        )
        runs = (
            PlacedRun.at(f"{p}/{lane_id}", subject.store.place(p, lane_id), campaign.campaign_id, p, lane_id)
            for p, lane_id in lanes
        )
        return [run for run in runs if run.folder.path.exists()]
    index, root = subject.read(), subject.root
    listed = [PlacedRun.at(row.run, within(root, row.run)) for row in index.v2_rows if row.run]
    for row in index.campaigns:
        place = CampaignPlace(within(root, row.campaign), Store(within(root, row.out)))
        listed += (run._replace(name=f"{row.out}/runs/{run.name}") for run in finished_runs(place))
    return list({run.folder.path.resolve(): run for run in listed}.values())
