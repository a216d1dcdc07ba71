"""What no task allows in the sentences of an answer."""

from collections.abc import Iterator, Sequence

from m2000.documents.claims import banned_claims
from m2000.documents.privacy import PRIVATE_PATH, redact
from m2000.documents.scores.findings import Finding
from m2000.documents.scores.scorecard import finding


def prose_findings(texts: Sequence[str], phase: str) -> Iterator[Finding]:
    if any(PRIVATE_PATH in redact(text) for text in texts):
        message = "the answer names a path in somebody's home directory"
        yield finding("private-reference", message, "evidenceReplay", blocks=True, phase=phase)
    for claim in banned_claims("\n".join(texts)):
        yield finding("banned-claim", f"the answer claims {claim}", phase=phase)
