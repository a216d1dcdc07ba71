"""The site: the leaderboard, and a page for each row and each campaign."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from m2000.campaigns.formats.report import CampaignReport
from m2000.campaigns.store import Store
from m2000.conductor.folder import RunFolder
from m2000.documents.problems import bad_input
from m2000.reports.pages.campaign import campaign_page
from m2000.reports.pages.render import render
from m2000.reports.pages.run import run_page
from m2000.results.board import Board
from m2000.results.folder import file_name
from m2000.results.standings import Standing
from m2000.system.files import write_atomic
from m2000.system.trees import remove

MARK = ".m2000-site"
_HOME = "../../index.html"


class Listed(NamedTuple):
    """A campaign of the index. `path` is that of its store, from the folder above results/."""

    path: str
    store: Store
    report: CampaignReport


def write_site(board: Board, campaigns: Sequence[Listed], site: Path) -> Path:
    """It replaces an earlier site's pages, and leaves other files, such as CNAME, alone."""
    ours = [site / name for name in ("index.html", "runs", "campaigns")]
    if not (site / MARK).exists() and any(path.exists() for path in ours):
        raise bad_input(site, "holds index.html, runs or campaigns that m2000 did not write", "Choose another folder")
    for name in (MARK, ".nojekyll"):
        write_atomic(site / name, "")
    written = set()
    for name, content in _files(board, campaigns):
        write_atomic(site / name, content)
        written.add((site / name).parent)
    for stale in {
        page.parent for kind in ("runs", "campaigns") for page in site.glob(f"{kind}/*/index.html")
    } - written:
        remove(stale)
    return site / "index.html"


def _place(standing: Standing) -> str:
    return f"runs/{file_name(standing.row.run or standing.row.run_record)}"


def _files(board: Board, campaigns: Sequence[Listed]) -> Iterator[tuple[str, str | bytes]]:
    for standing in board.standings:
        if standing.run:
            yield from _run(_place(standing), standing.run, standing.group.assurance, standing.row.run or "")
        else:
            page = render(
                "declared", home=_HOME, card=standing.card, row=standing.row, assurance="declared", weights=None
            )
            yield f"{_place(standing)}/index.html", page
    places = [(f"campaigns/{file_name(listed.path)}", listed) for listed in campaigns]
    for place, (path, store, report) in places:
        homes = {
            (p.pair_id, side): f"runs/{file_name(f'{path}/{p.pair_id}-{side}')}"
            for p in report.pairs
            for side in p.lanes
        }
        for (pair, side), home in homes.items():
            yield from _run(home, store.run(pair, side), "checked", f"{path}/runs/{pair}/{side}")
        links = {(pair, str(side)): f"../../{home}/index.html" for (pair, side), home in homes.items()}
        yield f"{place}/index.html", campaign_page(report, lambda *lane: links[lane], _HOME)  # noqa: B023
    yield "index.html", render("leaderboard", "sort.js", home=None, board=board, place=_place, campaigns=places)


def _run(place: str, folder: RunFolder, assurance: str, path: str) -> Iterator[tuple[str, str | bytes]]:
    page, pictures = run_page(folder, assurance, path, _HOME)
    yield from ((f"{place}/{name}", folder.read(name)) for name in pictures)
    yield f"{place}/index.html", page
