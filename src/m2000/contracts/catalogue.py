"""Every kind of document, by the name that `m2000 schema` takes."""

from typing import Any, get_args

from m2000.contracts.base import Document
from m2000.contracts.campaigns.campaign import Campaign
from m2000.contracts.campaigns.described import DescribedCampaign
from m2000.contracts.campaigns.ledger import Lock, Receipt
from m2000.contracts.campaigns.report import CampaignReport
from m2000.contracts.campaigns.review import LabelMap, Review
from m2000.contracts.capture import Capture
from m2000.contracts.checked.answer import Answer
from m2000.contracts.checked.bank import Bank
from m2000.contracts.checked.packet import PhaseFile
from m2000.contracts.checked.record import CheckedRecord, Views
from m2000.contracts.checked.replay import Verification
from m2000.contracts.checked.result import CheckedResult
from m2000.contracts.checked.scenario import CheckedScenario
from m2000.contracts.manifest import Manifest
from m2000.contracts.record import RunRecord
from m2000.contracts.result import Result
from m2000.contracts.scenario import Scenario
from m2000.contracts.spine import Spine
from m2000.contracts.verdicts import VerdictFile

KINDS: dict[str, type[Document]] = {
    "scenario": Scenario,
    "run-record": RunRecord,
    "manifest": Manifest,
    "verdicts": VerdictFile,
    "result": Result,
    "results": Spine,
    "checked-scenario": CheckedScenario,
    "bank": Bank,
    "phase": PhaseFile,
    "answer": Answer,
    "checked-record": CheckedRecord,
    "checked-result": CheckedResult,
    "verification": Verification,
    "described-campaign": DescribedCampaign,
    "campaign": Campaign,
    "campaign-lock": Lock,
    "receipt": Receipt,
    "campaign-report": CampaignReport,
    "capture": Capture,
    "review": Review,
    "label-map": LabelMap,
    "views": Views,
}

VERSIONS: dict[str, type[Document]] = {
    get_args(field.annotation)[0]: model
    for model in KINDS.values()
    if (field := model.model_fields.get("schema_version"))
}

# Documents without a schemaVersion are known by a key that only they have.
_TELLTALES: dict[str, type[Document]] = {
    "acs": VerdictFile,
    "driver": Manifest,
    "asks": PhaseFile,
    "views": Views,
    **dict.fromkeys(Answer.model_fields, Answer),
}


def recognise(data: dict[str, Any]) -> type[Document] | None:
    if "schemaVersion" in data:
        return VERSIONS.get(str(data["schemaVersion"]))
    return next((model for key, model in _TELLTALES.items() if key in data), None)
