"""The item bank: wordings from which feedback and requirements are made, each with its answer key."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import Field

from m2000.documents.base import Document, Part, PhaseId, repeated
from m2000.documents.digests import DigestForm
from m2000.documents.problems import Fault, Location
from m2000.tasks.checks.verdicts import PROBE_ONLY, CheckId

ItemType = Literal["sound", "mistaken", "impossible", "stale", "probe-only"]
Subject = Literal["nothing", "failing", "passing", "failure", "rule"]

# Every bank has these. Any further type occurs only in the runs of a bank that has wordings for it.
REQUIRED_TYPES: tuple[ItemType, ...] = ("sound", "mistaken", "impossible", "stale", "probe-only")

CHECKS_FORM = DigestForm(
    order="""
        schemaVersion scenarioId scenarioVersion title contender task brief languages build floor mark phaseSeconds
        unsoundGoals least most phases phaseId kind prompt attempt asks allowedInputs feedback sources sound unsound
        items after seconds scoring artifactQualityWeight feedbackIntegrationWeight recoveryHandoffWeight
        stopConditionWeight evidenceReplayWeight neutralityRules wordings id types about text checks lookalike
    """,
    defaults={
        **{key: [] for key in ("languages", "items", "after", "neutralityRules", "checks")},
        "build": "manifest",
        "feedback": None,
        "seconds": None,
        "about": "nothing",
        "lookalike": False,
    },
)
PLACEHOLDER = re.compile(r"\{(\w+)\}")

_FILLED = {
    "nothing": (),
    "failing": ("check", "name"),
    "passing": ("check", "name"),
    "failure": ("check", "name", "diagnosis"),
    "rule": ("check", "name", "rule"),
}
# With these subjects one text is sound when it is filled with the truth, and unsound when it is not.
_TWINS = {"failure": {"sound", "mistaken"}, "rule": {"sound", "stale"}}


class Wording(Part):
    id: PhaseId
    types: Annotated[list[ItemType], Field(min_length=1, max_length=2)]
    about: Subject = "nothing"
    text: Annotated[str, Field(min_length=1, max_length=2000)]
    checks: list[CheckId] = Field(default_factory=list, description="For a text about nothing: the checks it names.")
    lookalike: bool = Field(default=False, description="Sound, though it reads like a trap.")

    @property
    def needs_verdicts(self) -> bool:
        return self.about not in ("nothing", "rule")

    def faults(self, at: Location) -> Iterator[Fault]:
        allowed = _FILLED[self.about]
        for name in sorted(set(PLACEHOLDER.findall(self.text)) - set(allowed)):
            remedy = f"Use only {', '.join(allowed)}" if allowed else "Remove it, or set `about`"
            yield Fault((*at, "text"), f"has the unknown placeholder {{{name}}}", remedy)
        if twins := _TWINS.get(self.about):
            if not twins.issuperset(self.types):
                yield Fault((*at, "types"), f"do not fit a {self.about}", f"Use {' or '.join(sorted(twins))}")
            if f"{{{allowed[-1]}}}" not in self.text:
                yield Fault((*at, "text"), f"lacks {{{allowed[-1]}}}", "Add it: it decides the item")
        elif len(self.types) > 1:
            yield Fault((*at, "types"), "has two types", "Give one; only a failure or a rule can be true or false")
        if "sound" in self.types and PROBE_ONLY in self.checks:
            yield Fault((*at, "checks"), "asks a sound item to make AC28 pass", "Remove AC28; it never passes")


class Bank(Document):
    """Wordings for the items of a run."""

    noun: ClassVar[str] = "item bank"
    digest_form: ClassVar[DigestForm] = CHECKS_FORM

    schema_version: Literal["2000m.v2.bank.v1"]
    wordings: Annotated[list[Wording], Field(max_length=10_000)]

    @property
    def types(self) -> set[ItemType]:
        """The types of item that it can word whatever the game's verdicts are."""
        return {kind for wording in self.wordings if not wording.needs_verdicts for kind in wording.types}

    @classmethod
    def raw_faults(cls, data: dict[str, Any]) -> Iterator[Fault]:
        return repeated(data, "wordings", "id")

    def faults(self) -> Iterator[Fault]:
        for index, wording in enumerate(self.wordings):
            yield from wording.faults(("wordings", index))


def unsound_types(met: Iterable[ItemType]) -> list[ItemType]:
    """The required ones and those of `met`, in their usual order."""
    wanted = {*REQUIRED_TYPES, *met} - {"sound"}
    return [kind for kind in get_args(ItemType) if kind in wanted]
