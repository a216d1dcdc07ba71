"""The pages of a run, a campaign or a results folder as they are now, also while it is still going."""

from pathlib import Path

from m2000.campaigns.analysis.report import campaign_report
from m2000.campaigns.planning.lock import read_lock
from m2000.campaigns.running.progress import read_progress
from m2000.documents.text import typed
from m2000.reports.pages.going import is_being_captured, standing_of_run
from m2000.reports.pages.render import render
from m2000.reports.pages.run import Setting, phase_values, transcript_pages
from m2000.reports.pages.site import Site, run_place, write_site
from m2000.reports.phases import phase_files
from m2000.reports.subjects import CampaignPlace, PlacedRun, Subject, finished_runs
from m2000.results.folder import ResultsFolder
from m2000.system.files import write_texts


def write_pages(subject: Subject, folder: Path) -> None:
    """Calling it again brings `folder` up to date."""
    if isinstance(subject, ResultsFolder):
        write_site(subject, subject.board(), folder)
    elif isinstance(subject, CampaignPlace):
        _write_campaign(subject, folder)
    elif subject.folder.record().finished and not subject.holds_a_live_key and not is_being_captured(subject.folder):
        (site := Site(folder)).add_run(".", subject.folder.path, Setting())
        site.write()
    else:
        _write_without_key(subject, folder)


def _write_without_key(run: PlacedRun, folder: Path) -> None:
    """Write a page without the key or the verdicts, since somebody who is still playing could read it."""
    phases = phase_files(run.folder, record := run.folder.record())
    values = phase_values(run.folder, record, phases, Setting(site=True))
    page = render("unfinished", "refresh.js", standing=standing_of_run(run.folder, run.holds_a_live_key), **values)
    write_texts(folder, {"index.html": page, **dict(transcript_pages(record, phases))})


def _write_campaign(place: CampaignPlace, folder: Path) -> None:
    site, frozen = Site(folder), read_lock(place.file)
    progress, at_work = read_progress(frozen, place.store)
    if progress.finished < progress.runs:
        runs = {f"{run.pair}, lane {run.lane}": run for run in finished_runs(place)}
        for name, run in runs.items():
            if run.holds_a_live_key:
                _write_without_key(run, folder / run_place(run.name))
                site.keep(run_place(run.name))
            else:
                site.add_run(run_place(run.name), run.folder.path, Setting(campaign=(name, "../../index.html")))
        links = {name: f"{run_place(run.name)}/index.html" for name, run in runs.items()}
        values = {"campaign": frozen.campaign, "progress": progress, "at_work": at_work, "links": links}
        by_hand = all(frozen.campaign.lane(lane_id).by_hand for lane_id in frozen.campaign.lane_ids)
        resume = typed("campaign", "next" if by_hand else "run", place.file)
        site.add_page("", render("going", "refresh.js", resume=resume, by_hand=by_hand, **values))
    else:
        site.add_campaign(
            "", place.store.path.resolve().name, place.store, campaign_report(place.file, place.store), Setting()
        )
    site.write()
