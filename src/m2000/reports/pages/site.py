"""The site: the leaderboard, and a page for each row and each campaign, with the evidence beside it."""

import json
import os
import re
import shlex
import shutil
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, cast

from m2000.campaigns.analysis.report import campaign_report
from m2000.campaigns.formats.report import CampaignReport
from m2000.campaigns.stored.store import Store, holds_a_live_key
from m2000.conductor.stored.folder import RunFolder
from m2000.declared.record import RunRecord
from m2000.documents.digests import name_for
from m2000.documents.loader import load
from m2000.documents.parsing import read_bytes
from m2000.documents.privacy import is_private, is_url
from m2000.documents.problems import InputError, bad_input
from m2000.documents.text import typed
from m2000.reports.campaign import ANSWERS_OFF_THE_LADDER
from m2000.reports.pages.campaign import campaign_page
from m2000.reports.pages.charts import Scatter, score_against_cost
from m2000.reports.pages.render import render
from m2000.reports.pages.run import Setting, run_files
from m2000.results.board import Board, BoardEntry
from m2000.results.folder import ResultsFolder, file_name
from m2000.results.standings import Standing, within
from m2000.system.archives import archive_of, pack_files
from m2000.system.digests import code_digest, file_states, files_in
from m2000.system.files import protect_from_git, write_atomic, write_texts
from m2000.system.places import cache_folder
from m2000.system.pool import ordered_map
from m2000.system.trees import remove

MARK = ".m2000-site"
DOWNLOAD = "run.tar.gz"

_HOME = "../../index.html"
_KINDS = ("runs", "campaigns", "entrants")
# An entrant's artifacts could be pages with scripts, so they are only in the download.
_LINKED = re.compile(
    r"[\w.]+\.(json|bundle)|phases/[\w-]+/(tries/\d+/)?(\w+\.(json|log)|packet/prompt.md)|capture/.*\.(gif|png)"
)


class SiteRun(NamedTuple):
    source: Path
    setting: Setting
    target: Path


class Site:
    """A site that is being written. A run's pages are made again only if the run, its setting or m2000 has changed."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._runs, self._pages = folder, dict[str, SiteRun](), set[str]()
        self._memo = cache_folder() / "sites" / name_for(os.path.abspath(folder))

    def add_run(self, place: str, source: Path, setting: Setting) -> None:
        self._runs[place] = SiteRun(source, setting._replace(site=True), self.folder / place)

    def add_page(self, place: str, page: str) -> None:
        write_atomic(self.folder / place / "index.html", page)
        self.keep(place)

    def keep(self, place: str) -> None:
        """A page that is not a run's own, and that `write` must leave alone."""
        self._pages.add(place)

    def add_campaign(self, place: str, path: str, store: Store, report: CampaignReport, setting: Setting) -> None:
        """`path` is that of the store, from the folder above results/."""
        up = "../" * len(Path(place).parts)
        runs = {(each.pair_id, str(lane)) for each in report.pairs for lane in each.lanes}
        shown = {run for run in runs if not holds_a_live_key(store.place(*run))}
        for pair, lane_id in sorted(shown):
            own, back = f"{path}/runs/{pair}/{lane_id}", f"../../{place}/index.html".replace("//", "/")
            others = (other for other in report.labels if other != lane_id and (pair, other) in shown)
            twins = [(other, f"../../{run_place(f'{path}/runs/{pair}/{other}')}/index.html") for other in others]
            listed = self._runs.get(run_place(own))
            told = (listed.setting if listed else setting)._replace(
                campaign=(f"{pair}, lane {lane_id}", f"{back}#{pair}"), path=own, twins=twins
            )
            self.add_run(run_place(own), store.place(pair, lane_id), told)

        def link(pair: str, lane_id: str) -> str | None:
            return f"{up}{run_place(f'{path}/runs/{pair}/{lane_id}')}/index.html" if (pair, lane_id) in shown else None

        self.add_page(place, campaign_page(report, link, setting.home))

    def write(self) -> None:
        before = json.loads(self._memo.read_bytes()) if self._memo.is_file() else {}
        now = {
            place: name_for(code_digest(""), run.setting, file_states(archive_of(run.source) or run.source))
            for place, run in self._runs.items()
        }
        stale = [
            run
            for place, run in self._runs.items()
            if before.get(place) != [now[place], file_states(run.target / "index.html")]
        ]
        deque(ordered_map(write_run, stale) if len(stale) > 8 else map(write_run, stale), 0)
        present = {f"{kind}/{page.parent.name}" for kind in _KINDS for page in self.folder.glob(f"{kind}/*/index.html")}
        for place in present - now.keys() - self._pages:
            remove(self.folder / place)
        memo = {place: [key, file_states(self.folder / place / "index.html")] for place, key in now.items()}
        with suppress(InputError):  # a cache that cannot be written only costs time
            write_atomic(self._memo, json.dumps(memo))


def copy_evidence(folder: RunFolder, target: Path) -> None:
    for name in filter(_LINKED.fullmatch, files_in(folder.path)):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder.file(name), target / name)


def write_run(run: SiteRun) -> None:
    pages = dict(run_files(folder := RunFolder.at(run.source), run.setting))
    copy_evidence(folder, run.target)
    evidence = {name: path for name in folder.record().evidence if (path := folder.file(name)).is_file()}
    pack_files(files_in(folder.path) | evidence, run.target / DOWNLOAD)
    write_texts(run.target, dict(reversed(pages.items())))


def run_place(path: str) -> str:
    return f"runs/{file_name(path)}"


def write_site(results: ResultsFolder, board: Board, folder: Path, repo: str | None = None) -> Path:
    """Write the site. It replaces an earlier site's pages, and leaves other files, such as CNAME, alone."""
    if not (folder / MARK).exists() and any((folder / name).exists() for name in ("index.html", *_KINDS)):
        raise bad_input(folder, "holds index.html, runs or campaigns that m2000 did not write", "Choose another folder")
    if repo and (is_private(repo) or not is_url(repo)):
        raise bad_input("", "is no public address", "Give the URL that visitors can clone", "--repo")
    for name in (MARK, ".nojekyll"):
        write_atomic(folder / name, "")
    protect_from_git(folder, ["/index.html", *(f"/{kind}/{inside}" for kind in _KINDS for inside in ("", "**"))])
    site, usual = Site(folder), Setting(home=_HOME, repo=repo)
    for standing in board.standings:
        row = standing.row
        if standing.run:
            own = {"assurance": standing.group.assurance, "boundary": row.claim_boundary, "path": row.run}
            site.add_run(
                _place(standing), standing.run, usual._replace(calibration=standing.calibration, **cast(Any, own))
            )
        else:
            _add_declared(site, results.root, standing, repo)
    campaigns = {}
    for entry in results.read().campaigns:
        store = Store(within(results.root, entry.out))
        report = campaign_report(within(results.root, entry.campaign), store)
        campaigns[place := f"campaigns/{file_name(entry.out)}"] = report
        site.add_campaign(place, entry.out, store, report, usual)
    for pooled in (each for entries in board.groups.values() for each in entries if len(each.standings) > 1):
        site.add_page(_entry_place(pooled), render("entrant", "sort.js", home=_HOME, entry=pooled, place=_place))
    site.write()
    values = {"board": board, "place": _entry_place, "campaigns": campaigns, "scatter": _scatter}
    values["off_the_ladder"] = ANSWERS_OFF_THE_LADDER
    write_atomic(folder / "index.html", render("leaderboard", "sort.js", home=None, **values))
    return folder / "index.html"


def _place(standing: Standing) -> str:
    return run_place(standing.row.run or standing.row.run_record)


def _entry_place(entry: BoardEntry) -> str:
    return _place(entry.first) if len(entry.standings) == 1 else f"entrants/{os.path.basename(_place(entry.first))}"


def _scatter(entries: Sequence[BoardEntry]) -> Scatter | None:
    return score_against_cost(
        {each.label: [(run.spent, run.card.composite) for run in each.standings[:50]] for each in entries[:8]}
    )


def _add_declared(site: Site, root: Path, standing: Standing, repo: str | None) -> None:
    row, place = standing.row, _place(standing)
    names = {"scenario.json": row.scenario, "record.json": row.run_record, "result.json": row.result_json}
    for name, path in names.items():
        write_atomic(site.folder / place / name, read_bytes(within(root, path)))
    given, game = (Path(row.scenario), Path(row.run_record)), load(within(root, row.run_record), RunRecord).artifact
    source = "GAME-REPOSITORY" if is_private(game.repo_or_path) else game.repo_or_path
    commands = [typed("score", *given), typed("verify", *given, f"--repo={source}")]
    clone = [shlex.join(["git", "clone", "--", repo, "results-repo"]), "cd results-repo"] if repo else []
    site.add_page(
        place, render("declared", home=_HOME, card=standing.card, row=row, names=names, commands=[*clone, *commands])
    )
