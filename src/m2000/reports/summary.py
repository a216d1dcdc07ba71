"""A scorecard as a few lines of terminal text."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from m2000.documents.scores.result import COMPONENT_TITLES
from m2000.documents.scores.scorecard import Scorecard
from m2000.documents.text import printable, shorten
from m2000.reports.words import finding_place, finding_sections, why_no_rank

if TYPE_CHECKING:
    from m2000.conductor.task.reading import StoredRun

MAX_LISTED = 60
MAX_LISTED_OF_A_RUN = 3
"""These are for each heading and component. A run has a page for the rest."""

_MEANINGS = {"declared": "the entrant's own account", "checked": "against the key; `m2000 verify` replays it"}


def summary(
    card: Scorecard,
    assurance: str = "declared",
    more: Sequence[str] = (),
    most: int = MAX_LISTED,
    no_rank: str | None = None,
) -> str:
    status = "not ranked" if not card.ranked else f"no rank, since {no_rank}" if no_rank else "ranked"
    lines = [
        f"{shorten(card.entrant, 100)} on {card.scenario_id} v{card.scenario_version}",
        f"Composite {card.composite:.2f} of 100, {status} ({assurance}: {_MEANINGS[assurance]})",
        "",
    ]
    for name, part in card.components.named().items():
        lines.append(f"  {COMPONENT_TITLES[name]:<22}{part.score:6.2f}  {part.detail}")
    lines += more
    for heading, entries in finding_sections(card.findings).items():
        lines += ["", heading]
        seen = Counter[str | None]()
        for entry in entries:
            seen[entry.component] += 1
            if seen[entry.component] > most:
                continue
            place = finding_place(entry, with_phase=bool(more))
            lines.append(f"  - {place}{': ' if place else ''}{entry.message}")
        if rest := sum(max(count - most, 0) for count in seen.values()):
            lines.append(f"  - and {rest} more, which the JSON result lists")
    return "\n".join(map(printable, lines))


def run_summary(run: "StoredRun", most: int = MAX_LISTED_OF_A_RUN) -> str:
    result = run.result
    more = [f"  {'Workflow score':<22}{result.workflow_score:6.2f}  the weighted mean of feedback, recovery and stop"]
    if usage := result.usage:
        more.append(f"  {'Usage':<22}{usage.words(run.record.entrant.by_hand)}")
        if usage.restarts:
            more.append(f"  {'':<22}{usage.restart_words()}")
    for index, line in enumerate(result.loading.lines() if result.loading else ()):
        more.append(f"  {'' if index else 'Set-up':<22}{line}")
    more += run.task.presenter.summary(result)
    return summary(Scorecard.of(result, result.findings), result.assurance, more, most, why_no_rank(run))
