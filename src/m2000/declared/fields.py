"""Sorting a record's strings by what they are: references, or commands and free text."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from m2000.declared.record import RunRecord
from m2000.documents.privacy import is_private, is_url
from m2000.documents.problems import Location

VERDICT_FIELD: Location = ("artifact", "v1ConformanceJson")
PINNED = re.compile(r"[0-9a-fA-F]{6}|sha256:\S")

_EVIDENCE_OUTPUTS = ("evidence-ref", "conformance-json")
_COMMAND_OUTPUTS = ("build-command", "score-command")


class Place(NamedTuple):
    location: Location
    text: str


class Fields(NamedTuple):
    texts: list[tuple[Location, str]]
    """Every string that the entrant wrote. There are many, and plain tuples are cheaper than places."""
    private: list[Place]
    """References that others cannot follow."""
    files: list[Place]
    """Evidence named by a relative path, which must exist."""


def sort_fields(record: RunRecord) -> Fields:
    fields = Fields([], [], [])

    def text(value: str | None, *location: str | int) -> None:
        if value:
            fields.texts.append((location, value))

    def reference(value: str | None, *location: str | int, is_file: bool = True) -> None:
        if not value or value.isspace():
            return
        place = Place(location, value.strip())
        if is_private(value):
            fields.private.append(place)
            return
        fields.texts.append(place)
        if is_file and not is_url(place.text) and not place.text.startswith("sha256:"):
            fields.files.append(place)

    artifact = record.artifact
    text(record.entrant.label, "entrant", "label")
    text(record.entrant.notes, "entrant", "notes")
    reference(artifact.repo_or_path, "artifact", "repoOrPath", is_file=False)
    text(artifact.commit_or_digest, "artifact", "commitOrDigest")
    text(artifact.build_command, "artifact", "buildCommand")
    text(artifact.score_command, "artifact", "scoreCommand")
    reference(artifact.v1_conformance_json, *VERDICT_FIELD)
    for index, phase in enumerate(record.phases):
        for name, output in phase.outputs.items():
            here = ("phases", index, "outputs", name)
            text(name, *here)
            is_evidence = name in _EVIDENCE_OUTPUTS
            for location, value in [(here, output)] if type(output) is str else _strings(output, here):
                if is_evidence or name == "artifact-ref":
                    # An object has labels and notes beside its reference, so it need not name files.
                    reference(value, *location, is_file=is_evidence and _is_listed(location[len(here) :]))
                elif name not in _COMMAND_OUTPUTS and _looks_like_reference(value):
                    reference(value, *location, is_file=False)
                else:
                    text(value, *location)
        for position, response in enumerate(phase.feedback_responses):
            within = ("phases", index, "feedbackResponses", position)
            text(response.feedback_id, *within, "feedbackId")
            text(response.rationale, *within, "rationale")
            reference(response.evidence_ref, *within, "evidenceRef")
    text(record.final_recommendation.rationale, "finalRecommendation", "rationale")
    for index, entry in enumerate(record.evidence):
        text(entry.label, "evidence", index, "label")
        names_artifact = entry.ref == artifact.repo_or_path or (entry.kind == "commit" and PINNED.match(entry.ref))
        reference(entry.ref, "evidence", index, "ref", is_file=not names_artifact)
    return fields


def _is_listed(steps: Location) -> bool:
    return all(isinstance(step, int) for step in steps)


def _looks_like_reference(value: str) -> bool:
    return " " not in value.strip() and ("/" in value or "\\" in value)


def _strings(value: Any, location: Location) -> Iterator[tuple[Location, str]]:
    if isinstance(value, str):
        yield location, value
    elif isinstance(value, list):
        for index, child in enumerate(value):
            yield from _strings(child, (*location, index))
    elif isinstance(value, dict):
        for key, child in value.items():
            yield (*location, key), key
            yield from _strings(child, (*location, key))
