"""The one loader: every document passes through it, and gets all its problems at once."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from m2000.documents.base import Document
from m2000.documents.kinds import noun_of
from m2000.documents.parsing import parse, read_bytes
from m2000.documents.problems import Fault, InputError, RefusedError, StrPath, bad_input
from m2000.documents.text import a, quoted

D = TypeVar("D", bound=Document)
Rule = Callable[[dict[str, Any]], Iterable[Fault]]


def load(path: StrPath, model: type[D], rule: Rule | None = None) -> D:
    """The document in the file at `path`. `rule` adds the caller's own faults to the same pass."""
    return load_bytes(read_bytes(path), path, model, rule)


def load_bytes(content: bytes, file: StrPath, model: type[D], rule: Rule | None = None) -> D:
    return load_as(content, file, lambda data: model, rule)


def load_as(content: bytes, file: StrPath, choose: Callable[[dict[str, Any]], type[D]], rule: Rule | None = None) -> D:
    """Like `load_bytes`, with the model chosen from the data."""
    data, ambiguities = parse(content, file)
    if not isinstance(data, dict):
        raise bad_input(file, f"holds {quoted(data)}", "Write one JSON object, in { }")
    data.pop("$schema", None)
    model = choose(data)
    try:
        return load_data(data, file, model, ambiguities, rule)
    except InputError as error:
        if mistaken := _other_kind(data, model):
            raise type(error)([mistaken.in_file(file)]) from None
        raise


def load_data(
    data: dict[str, Any], file: StrPath, model: type[D], ambiguities: Sequence[Fault] = (), rule: Rule | None = None
) -> D:
    data = model.migrated(data)
    faults = [*ambiguities, *model.raw_faults(data), *(rule(data) if rule else ())]
    try:
        document = model.model_validate(data, by_name=False)
    except ValidationError as error:
        from m2000.documents.explain import explain

        explained = {fault.location for fault in faults}
        faults += (fault for fault in explain(error) if fault.location not in explained)
    else:
        faults += document.faults()
        if not faults:
            return document
    raise (RefusedError if ambiguities else InputError)(fault.in_file(file) for fault in faults)


def _other_kind(data: dict[str, Any], model: type[Document]) -> Fault | None:
    """One fault in place of dozens, when the file is another of our documents."""
    if (actual := noun_of(data)) is None or actual == model.noun:
        return None
    return Fault((), f"is {a(actual)}, not {a(model.noun)}", "Check the file's name and the argument order")
