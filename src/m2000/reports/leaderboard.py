"""`results/leaderboard.md`."""

from m2000.documents.markdown import escape, link, table
from m2000.documents.scores.result import COMPONENT_TITLES
from m2000.documents.text import counted
from m2000.reports.words import ASSURANCES, LEADERBOARD_NOTE, group_title, interval_words, spent_words
from m2000.results.board import Board, BoardEntry
from m2000.results.standings import Standing
from m2000.system.archives import archive_of

_INTRODUCTION = f"""\
# 2000m v2 leaderboard

Written by `m2000 results render` from the rows' files. Do not edit it by hand.

{LEADERBOARD_NOTE}"""

_HEADINGS = (
    "Rank:",
    "Entrant",
    "Assurance",
    "Composite:",
    *(f"{title}:" for title in COMPONENT_TITLES.values()),
    "Status",
    "Cost:",
    "n:",
    "95% interval",
    "Claim boundary",
    "Files",
)


def leaderboard(board: Board) -> str:
    blocks = [_INTRODUCTION]
    for key, entries in board.groups.items():
        blocks.append(f"## {group_title(key)}")
        blocks.append(f"`{key.assurance}`: {ASSURANCES[key.assurance]}")
        blocks.append(table(_HEADINGS, map(_cells, entries)))
    if not board.groups:
        blocks.append("No v2 rows yet.")
    if board.not_shown:
        blocks += ["## Other tracks", escape(not_shown(board))]
    return "\n\n".join(blocks) + "\n"


def not_shown(board: Board) -> str:
    lists = ", ".join(f"{counted(count, 'row')} in {key}" for key, count in board.not_shown.items())
    return f"Kept in results.json but not shown, because they belong to other tracks: {lists}."


def _cells(entry: BoardEntry) -> list[str]:
    rows = [standing.row for standing in entry.standings]
    return [
        str(entry.rank or "-"),
        escape(entry.first.card.entrant),
        entry.first.group.assurance,
        f"{entry.composite.mean:.2f}",
        *(f"{entry.component(name):.2f}" for name in COMPONENT_TITLES),
        entry.status,
        spent_words(entry.spent),
        str(entry.composite.n),
        interval_words(entry.composite.interval),
        escape(" ".join(dict.fromkeys(row.claim_boundary for row in rows))),
        "; ".join(map(_files, entry.standings)),
    ]


def _files(standing: Standing) -> str:
    row = standing.row
    if standing.run and (archive := archive_of(standing.run)):
        return link("run", f"../{row.run}{archive.name[-7:]}")
    return f"{link('record', '../' + row.run_record)}, {link('result', '../' + row.result_json)}"
