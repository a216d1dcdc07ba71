"""What each document is called, so that a file of the wrong kind can be named without loading its model."""

from collections.abc import Mapping

from m2000.documents.text import squashed

BY_VERSION = {
    "2000m.v2.scenario.v1": "scenario",
    "2000m.v2.run-record.v1": "run record",
    "2000m.v2.result.v1": "result",
    "2000m.results.v1": "results index",
    "2000m.v2.scenario.v2": "checked scenario",
    "2000m.v2.season.v1": "season",
    "2000m.v2.season-verdicts.v1": "season's verdict file",
    "2000m.v2.season-result.v1": "season result",
    "2000m.v2.bank.v1": "item bank",
    "2000m.v2.run-record.v2": "checked run record",
    "2000m.v2.key.v1": "phase key",
    "2000m.v2.result.v2": "checked result",
    "2000m.v2.verification.v1": "verification report",
    "2000m.v2.campaign.v1": "described campaign",
    "2000m.v2.campaign.v2": "campaign",
    "2000m.v2.campaign-lock.v1": "campaign lock",
    "2000m.v2.campaign-lock.v2": "campaign lock",
    "2000m.v2.receipt.v1": "pair receipt",
    "2000m.v2.campaign-report.v1": "campaign report",
    "2000m.v2.capture.v1": "capture",
    "2000m.v2.review.v1": "blind review",
    "2000m.v2.label-map.v1": "label map",
}

# Documents without a schemaVersion are known by a key that only they have.
_BY_KEY = {
    "acs": "verdict file",
    "driver": "game manifest",
    "areas": "release file",
    "asks": "phase file",
    "views": "list of views",
    **dict.fromkeys(("inputTokens", "outputTokens", "costUsd"), "usage report"),
    **dict.fromkeys(("decisions", "questions"), "season answer"),
    **dict.fromkeys(("responses", "handoff", "claims", "decision"), "answer"),
}


def noun_of(data: Mapping[str, object]) -> str | None:
    if "schemaVersion" in data:
        return BY_VERSION.get(str(data["schemaVersion"]))
    if data.get("protocolVersion") == "2000m.scenes.v1":
        return "season's game manifest"
    keys = set(map(squashed, data))
    return next((noun for key, noun in _BY_KEY.items() if squashed(key) in keys), None)
