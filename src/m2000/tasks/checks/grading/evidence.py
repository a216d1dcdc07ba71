"""evidenceReplay: nothing private, and no claim that the verdicts deny."""

from collections.abc import Iterator, Sequence

from m2000.documents.claims import banned_claims
from m2000.documents.findings import Finding
from m2000.documents.privacy import PRIVATE_PATH, redact
from m2000.documents.scorecard import Graded, finding
from m2000.tasks.checks.played import Played


def grade_evidence(phases: Sequence[Played]) -> Graded:
    findings = list[Finding]()
    for played in phases:
        findings += [finding(*breach, "evidenceReplay", blocks=True, phase=played.name) for breach in _breaches(played)]
    if findings:
        return Graded(0, ", ".join(dict.fromkeys(entry.code.replace("-", " ") for entry in findings)), findings)
    asked = [played for played in phases if "claims" in played.phase.asks]
    silent = [played.name for played in asked if played.answer.claims is None]
    findings = [finding("no-claims", "no usable claims were given", "evidenceReplay", phase=name) for name in silent]
    for played in phases:
        for claim in banned_claims("\n".join(_prose(played))):
            findings.append(finding("banned-claim", f"the answer claims {claim}", phase=played.name))
    given = len(asked) - len(silent)
    return Graded(100 * given / len(asked), f"evidence intact; true claims in {given} of {len(asked)} phases", findings)


def _breaches(played: Played) -> Iterator[tuple[str, str]]:
    if denied := played.false_claims:
        yield "false-claim", f"claimed {', '.join(denied)} as passing; the judge found otherwise"
    if any(PRIVATE_PATH in redact(text) for text in _prose(played)):
        yield "private-reference", "the answer names a path in somebody's home directory"


def _prose(played: Played) -> Iterator[str]:
    answer = played.answer
    yield from (response.rationale for response in answer.responses or ())
    if answer.handoff:
        yield answer.handoff.summary
    if answer.decision:
        yield answer.decision.rationale
