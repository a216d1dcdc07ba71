"""evidenceReplay: whether somebody else could follow the record's references."""

from collections.abc import Iterator, Sequence

from m2000.declared.fields import PINNED, VERDICT_FIELD, Fields, Place
from m2000.declared.record import RunRecord
from m2000.documents.claims import banned_claims
from m2000.documents.privacy import has_home_path
from m2000.documents.problems import Location, field_path
from m2000.documents.scores.findings import Finding
from m2000.documents.scores.scorecard import Graded, finding

_WITHOUT_KIND = 80


def grade_evidence(record: RunRecord, fields: Fields, missing: Sequence[Place]) -> Graded:
    blocks = [
        finding(code, f"{field_path(location)} {message}", "evidenceReplay", blocks=True)
        for code, location, message in _unreplayable(record, fields, missing)
    ]
    unlabelled = [
        finding("evidence-kind-missing", f"evidence[{index}] has no kind", "evidenceReplay")
        for index, entry in enumerate(record.evidence)
        if entry.kind is None
    ]
    if blocks:
        return Graded(0, "the evidence cannot be replayed", blocks + unlabelled)
    if unlabelled:
        return Graded(_WITHOUT_KIND, "some evidence has no kind", unlabelled)
    return Graded(100, "commit, commands and public references are given")


def _unreplayable(record: RunRecord, fields: Fields, missing: Sequence[Place]) -> Iterator[tuple[str, Location, str]]:
    artifact = record.artifact
    required: list[tuple[Location, str]] = [
        (("artifact", "repoOrPath"), artifact.repo_or_path),
        (("artifact", "buildCommand"), artifact.build_command),
        (("artifact", "scoreCommand"), artifact.score_command),
        (VERDICT_FIELD, artifact.v1_conformance_json or ""),
        *((("evidence", index, "ref"), entry.ref) for index, entry in enumerate(record.evidence)),
    ]
    for location, value in required:
        if not value.strip():
            yield "evidence-blank", location, "is blank or absent"
    if not PINNED.match(artifact.commit_or_digest.strip()):
        message = "pins nothing; give a commit of six or more hex digits, or a sha256: digest"
        yield "commit-unpinned", ("artifact", "commitOrDigest"), message
    for place in fields.private:
        message = "is a private or local-only reference; use a public URL or a path inside the repository"
        yield "reference-private", place.location, message
    if has_home_path("\n".join([text for _, text in fields.texts])):
        for location, text in fields.texts:
            if has_home_path(text):
                yield "home-path", location, "holds a private home-directory path; make it relative"
    for place in missing:
        message = "names a file that exists neither beside the record nor from the root of its git repository"
        yield "reference-missing", place.location, message


def wording_findings(fields: Fields) -> Iterator[Finding]:
    if any(banned_claims("\n".join([text for _, text in fields.texts]))):
        for location, text in fields.texts:
            for claim in banned_claims(text):
                yield finding("banned-claim", f"{field_path(location)} makes a banned claim: {claim}")
