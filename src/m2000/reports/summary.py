"""A scorecard as a few lines of terminal text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from m2000.contracts.text import printable, shorten
from m2000.reports.words import COMPONENT_TITLES
from m2000.scoring.scorecard import Scorecard

if TYPE_CHECKING:
    from m2000.contracts.checked.result import CheckedResult

MAX_LISTED = 60


def summary(card: Scorecard, assurance: str = "declared: the entrant's own account", more: Sequence[str] = ()) -> str:
    status = "ranked" if card.ranked else "not ranked"
    lines = [
        f"{shorten(card.entrant, 100)} on {card.scenario_id} v{card.scenario_version}",
        f"Composite {card.composite:.2f} of 100, {status} ({assurance})",
        "",
    ]
    for name, part in card.components.named().items():
        lines.append(f"  {COMPONENT_TITLES[name]:<22}{part.score:6.2f}  {part.detail}")
    lines += more
    sections: dict[str, list[str]] = {"Blocks ranking": [], "Points lost": [], "Warnings": []}
    for entry in card.findings:
        heading = "Blocks ranking" if entry.blocks_rank else "Points lost" if entry.component else "Warnings"
        subject = COMPONENT_TITLES[entry.component] if entry.component else ""
        place = ", ".join(filter(None, (subject, entry.phase if more else None)))
        sections[heading].append(f"  - {place}{': ' if place else ''}{entry.message}")
    for heading, entries in sections.items():
        if entries:
            lines += ["", heading, *entries[:MAX_LISTED]]
        if len(entries) > MAX_LISTED:
            lines.append(f"  - and {len(entries) - MAX_LISTED} more, which the JSON result lists")
    return "\n".join(map(printable, lines))


def run_summary(result: "CheckedResult") -> str:
    more = [f"  {'Workflow score':<22}{result.workflow_score:6.2f}  the weighted mean of feedback, recovery and stop"]
    more += ["", f"  {'Unsound items':<16}  met  routed  named"]
    more += [f"  {kind:<16}{t.met:5}{t.routed:8}{t.named:7}" for kind, t in result.trap_handling.items()]
    return summary(Scorecard.of(result, result.findings), result.assurance, more)
