"""artifactQuality: the last commit's composite, if the game is real."""

from m2000.documents.scores.scorecard import Graded, finding
from m2000.documents.text import shorten
from m2000.tasks.checks.played import Played
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.tasks.checks.verdicts import tally


def grade_artifact(scenario: CheckedScenario, last: Played) -> Graded:
    verdicts, blocks = last.after.latest.verdicts, []
    if not verdicts.determinism.passed and verdicts.error:
        blocks.append(("game-unplayable", f"the last commit cannot be played: {shorten(verdicts.error, 300)}"))
    elif not verdicts.determinism.passed:
        blocks.append(("not-deterministic", f"the last commit is not deterministic: {verdicts.determinism.detail}"))
    elif verdicts.pass_count < scenario.floor:
        blocks.append(("below-floor", f"the last commit passes {verdicts.pass_count}; the floor is {scenario.floor}"))
    elif not verdicts.audit or not verdicts.audit.passed:
        reasons = [entry.message for entry in verdicts.audit.findings] if verdicts.audit else []
        blocks += [("audit-failed", f"the audit failed: {reason}") for reason in reasons or ["it has no report"]]
    if blocks:
        findings = [finding(*block, "artifactQuality", blocks=True, phase=last.name) for block in blocks]
        return Graded(0, verdicts.headline(), findings)
    _, composite = tally(verdicts.acs)
    missed = [verdict.id for verdict in verdicts.acs if not verdict.passed]
    lost = 70 * len(missed) / len(verdicts.acs)
    message = (
        f"{lost:.2f} for the last commit's unmet {', '.join(missed)} (no game passes AC28), "
        f"and {100 - composite - lost:.2f} for the checks' quality marks, many of which are fixed"
    )
    return Graded(composite, verdicts.headline(), [finding("checks-unmet", message, "artifactQuality")])
