"""`results/leaderboard.md`."""

from m2000.contracts.text import counted
from m2000.reports.markdown import escape, link, table
from m2000.reports.summary import COMPONENT_TITLES
from m2000.results.standings import Board, Standing

_INTRODUCTION = """\
# 2000m v2 leaderboard

Written by `m2000 results render`, which scores every row again. Do not edit it by hand.

Rows are ranked only within one table. Calibration fixtures test the scorer: they are not contender results,
model rankings or evidence for any framework. v2 scores do not compare with v0 or v1 scores."""

_ASSURANCE = {"declared": "`declared`: each record is the entrant's own account. Its shape was checked, not its truth."}
_HEADINGS = (
    "Rank:",
    "Entrant",
    "Assurance",
    "Composite:",
    *(f"{title}:" for title in COMPONENT_TITLES.values()),
    "Status",
    "Claim boundary",
    "Files",
)


def leaderboard(board: Board) -> str:
    blocks = [_INTRODUCTION]
    for key, standings in board.groups.items():
        blocks.append(f"## {key.scenario_id}, version {key.scenario_version} ({key.assurance})")
        blocks.append(_ASSURANCE[key.assurance])
        blocks.append(table(_HEADINGS, map(_cells, standings)))
    if not board.groups:
        blocks.append("No v2 rows yet.")
    if board.not_shown:
        blocks += ["## Other tracks", escape(not_shown(board))]
    return "\n\n".join(blocks) + "\n"


def not_shown(board: Board) -> str:
    lists = ", ".join(f"{counted(count, 'row')} in {key}" for key, count in board.not_shown.items())
    return f"Kept in results.json but not shown, because they belong to other tracks: {lists}."


def _cells(standing: Standing) -> list[str]:
    card, row = standing.card, standing.row
    status = ["calibration"] * row.is_calibration
    if codes := dict.fromkeys(entry.code for entry in card.findings if entry.blocks_rank):
        status.append(f"blocked: {', '.join(codes)}")
    return [
        str(standing.rank or "-"),
        escape(card.entrant),
        standing.group.assurance,
        f"{card.composite:.2f}",
        *(f"{part.score:.2f}" for part in card.components.named().values()),
        "; ".join(status) or "ranked",
        escape(row.claim_boundary),
        f"{link('record', '../' + row.run_record)}, {link('result', '../' + row.result_json)}",
    ]
