"""A scorecard as a few lines of terminal text."""

from m2000.contracts.text import printable, shorten
from m2000.scoring.scorecard import Scorecard

COMPONENT_TITLES = {
    "artifactQuality": "Artifact quality",
    "feedbackIntegration": "Feedback integration",
    "recoveryHandoff": "Recovery handoff",
    "stopCondition": "Stop condition",
    "evidenceReplay": "Evidence replay",
}
MAX_LISTED = 40


def summary(card: Scorecard) -> str:
    status = "ranked" if card.ranked else "not ranked"
    lines = [
        f"{shorten(card.entrant, 100)} on {card.scenario_id} v{card.scenario_version}",
        f"Composite {card.composite:.2f} of 100, {status} (declared: the entrant's own account)",
        "",
    ]
    for name, part in card.components.named().items():
        lines.append(f"  {COMPONENT_TITLES[name]:<22}{part.score:6.2f}  {part.detail}")
    sections: dict[str, list[str]] = {"Blocks ranking": [], "Points lost": [], "Warnings": []}
    for entry in card.findings:
        heading = "Blocks ranking" if entry.blocks_rank else "Points lost" if entry.component else "Warnings"
        subject = f"{COMPONENT_TITLES[entry.component]}: " if entry.component else ""
        sections[heading].append(f"  - {subject}{entry.message}")
    for heading, entries in sections.items():
        if entries:
            lines += ["", heading, *entries[:MAX_LISTED]]
        if len(entries) > MAX_LISTED:
            lines.append(f"  - and {len(entries) - MAX_LISTED} more, which the JSON result lists")
    return "\n".join(map(printable, lines))
