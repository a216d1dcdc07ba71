"""Titles and sentences that several reports share."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from m2000.documents.scores.findings import Finding
from m2000.documents.scores.result import COMPONENT_TITLES
from m2000.documents.scores.usage import dollars

if TYPE_CHECKING:
    from m2000.conductor.task.reading import StoredRun
    from m2000.results.standings import GroupKey

_CAUSES = ("entrant-failed", "entrant-timed-out", "workspace-unusable")
CLAIM_BOUNDARY = "A score on this scenario only; not a model ranking."

METHOD_NOTES = {
    "permutation": (
        "Each difference is the candidate's figure minus the baseline's, on the same variant. p comes from the paired "
        "permutation test: it is the chance of so large a mean difference if the two set-ups were alike. The interval "
        "holds the differences that this test would not reject; fewer than six pairs give none. Only the primary "
        "track, declared beforehand, can be significant, with Holm's correction for several candidates. The secondary "
        "tracks describe, and their p is not corrected."
    ),
    "sign": (
        "Each difference is the candidate's score minus the baseline's, out of 100. p comes from the sign test: it is "
        "the chance of so uneven a count of wins and losses if the two set-ups were alike. It is multiplied by the "
        "number of tracks (Bonferroni's rule). The interval is Student's, and means little with few pairs."
    ),
}
ASSURANCES = {
    "declared": "the entrant's own account; its shape was checked, not its truth.",
    "checked": "the answers were compared with the key and the recorded verdicts.",
    "replayed": "also, every judged commit was rebuilt and judged again, with the same verdicts.",
}
LEADERBOARD_NOTE = (
    "Only replayed runs of a contender scenario get a rank, and only within one table. An entrant's scores are means "
    "over n variants. Calibration fixtures test the scorer: they are not contender results, model rankings or evidence "
    "for any framework. v2 scores do not compare with v0 or v1 scores."
)


def group_title(key: "GroupKey") -> str:
    bank = f", item bank {key.bank}" if key.bank else ""
    return f"{key.scenario_id}, version {key.scenario_version}{bank} ({key.assurance})"


def interval_words(interval: Sequence[float] | None) -> str:
    return f"{interval[0]:.2f} to {interval[1]:.2f}" if interval else "-"


def finding_sections(findings: Sequence[Finding]) -> dict[str, list[Finding]]:
    """An entrant's failure comes first, since most other findings of its phase follow from it."""
    sections: dict[str, list[Finding]] = {"Failures": [], "Blocks ranking": [], "Points lost": [], "Warnings": []}
    for entry in findings:
        heading = "Blocks ranking" if entry.blocks_rank else "Points lost" if entry.component else "Warnings"
        sections["Failures" if entry.code in _CAUSES else heading].append(entry)
    return {heading: entries for heading, entries in sections.items() if entries}


def why_no_rank(run: "StoredRun", calibration: bool = False) -> str | None:
    """What keeps a run from a rank even after a replay."""
    reasons = {
        "its findings block it": not run.result.ranked,
        "it is calibration": calibration or run.record.entrant.scripted,
        f"{run.scenario.scenario_id} is not a contender scenario": not run.scenario.contender,
    }
    return " and ".join(reason for reason, holds in reasons.items() if holds) or None


def spent_words(amount_in: Callable[[str], float | None]) -> str:
    """What was spent, in dollars or else in tokens."""
    cost, tokens = amount_in("dollars"), amount_in("tokens")
    return f"{tokens:,.0f} tokens" if cost is None and tokens is not None else dollars(cost)


def finding_place(entry: Finding, with_phase: bool = True) -> str:
    subject = COMPONENT_TITLES[entry.component] if entry.component else None
    return ", ".join(filter(None, (subject, entry.phase if with_phase else None)))
