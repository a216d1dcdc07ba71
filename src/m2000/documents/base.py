"""What all documents share: camelCase keys, strict types and a few common fields."""

import json
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from m2000.documents.digests import DigestForm
from m2000.documents.problems import Fault
from m2000.documents.text import quoted, squashed

PATTERN_REMEDIES: dict[str, str] = {}


def pattern(expression: str, remedy: str) -> Any:
    """A field's pattern, and what to tell somebody whose text does not match it."""
    PATTERN_REMEDIES[expression] = remedy
    return Field(pattern=expression)


Text = Annotated[str, Field(min_length=1)]
Words = Annotated[str, pattern(r"\S", "Write some text")]
Token = Annotated[str, Field(pattern=r"^[0-9a-f]{16,64}$")]
ObjectId = Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
EvidencePath = Annotated[
    str, Field(pattern=r"^([A-Za-z0-9_][A-Za-z0-9_.-]{0,99}/){0,11}[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}$")
]
Seconds = Annotated[float, Field(gt=0, le=604_800)]
ScenarioId = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{2,80}$")]
PhaseId = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{1,80}$")]
Digest = Annotated[str, Field(pattern=r"^sha256:[0-9a-f]{64}$")]
Version = Annotated[int, Field(ge=1)]
Score = Annotated[float, Field(ge=0, le=100)]

Decision = Literal["continue", "stop", "redesign", "inspect_scorer"]
Routing = Literal["accepted", "rejected_with_reason", "needs_scorer_inspection", "deferred"]
ProcessType = Literal["single-model", "model-plus-operator", "scripted-agent-loop", "workflow-system", "other"]


class Part(BaseModel):
    """An object inside a document."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        strict=True,
        extra="forbid",
        frozen=True,
        defer_build=True,
    )


class OpenPart(Part):
    """An object in which other programs may put fields of their own."""

    model_config = ConfigDict(extra="ignore")


class Document(Part):
    """A whole file."""

    noun: ClassVar[str]
    digest_form: ClassVar[DigestForm] = DigestForm()
    own_keys: ClassVar[tuple[str, ...]] = ()
    """A document without a `schemaVersion` is known by any of these."""

    @classmethod
    def fixed_values(cls, field: str) -> tuple[object, ...]:
        annotation = cls.model_fields[field].annotation if field in cls.model_fields else None
        return get_args(annotation) if get_origin(annotation) is Literal else ()

    @classmethod
    def may_be(cls, data: dict[str, Any]) -> bool:
        """Whether the untyped data says that it is of this kind. It need not be valid."""
        if "schemaVersion" in data:
            return cls.migrated(data)["schemaVersion"] in cls.fixed_values("schema_version")
        return not set(map(squashed, cls.own_keys)).isdisjoint(map(squashed, data))

    @classmethod
    def misfit(cls, data: dict[str, Any]) -> tuple[int, int]:
        """How badly the data fits: the fixed values that it contradicts, and the keys that it lacks or adds."""
        given = {squashed(key): value for key, value in data.items()}
        fields = {squashed(name): field for name, field in cls.model_fields.items()}
        fixed = {squashed(name): cls.fixed_values(name) for name in cls.model_fields}
        contradicted = [key for key, value in given.items() if fixed.get(key) and value not in fixed[key]]
        lacking = [key for key, field in fields.items() if field.is_required() and key not in given]
        return len(contradicted), len(lacking) + len(given.keys() - fields.keys())

    @classmethod
    def migrated(cls, data: dict[str, Any]) -> dict[str, Any]:
        """The untyped data in today's form, if its `schemaVersion` is an earlier one."""
        return data

    @classmethod
    def raw_faults(cls, data: dict[str, Any]) -> Iterator[Fault]:
        """Rules that read the untyped data, so that they are reported beside the type errors."""
        return iter(())

    def faults(self) -> Iterator[Fault]:
        """Rules across fields, checked once the types hold."""
        return iter(())

    def given(self) -> dict[str, Any]:
        """The JSON that it was read from. Fields that a later release adds to the model are not in it."""
        return self.model_dump(mode="json", exclude_unset=True)

    def content_digest(self) -> str:
        return self.digest_form.digest(self.given())

    def to_json(self) -> str:
        """The text of the file."""
        return json.dumps(self.model_dump(mode="json"), indent=2) + "\n"


def objects_in(data: dict[str, Any], key: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of the list `data[key]` with their positions, whatever else untyped data holds."""
    entries = data.get(key)
    if isinstance(entries, list):
        yield from ((index, entry) for index, entry in enumerate(entries) if isinstance(entry, dict))


def repeated(data: dict[str, Any], key: str, field: str) -> Iterator[Fault]:
    """A fault for each object of the list `data[key]` that repeats an earlier one's `field`."""
    first: dict[str | int, int] = {}
    for index, entry in objects_in(data, key):
        value = entry.get(field)
        if isinstance(value, str | int) and first.setdefault(value, index) != index:
            message = f"{quoted(value)} is already used by {key}[{first[value]}]"
            yield Fault((key, index, field), message, f"Give each entry its own {field}")
