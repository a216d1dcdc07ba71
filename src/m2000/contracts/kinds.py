"""Validating a file of any kind, and the JSON Schema of each kind."""

import json
import os
from pathlib import Path
from typing import Any

from m2000.contracts.base import Document
from m2000.contracts.catalogue import KINDS, VERSIONS, recognise
from m2000.contracts.checked.answer import ANSWER_NAME, read_answer
from m2000.contracts.checked.packet import PhaseFile
from m2000.contracts.loader import load, load_as
from m2000.contracts.parsing import read_bytes
from m2000.contracts.problems import InputError, StrPath, bad_input
from m2000.contracts.text import quoted


def load_any(path: StrPath) -> Document:
    """An answer that lies in its packet is also held to what the phase asks."""
    beside = Path(path).parent / "phase.json"
    if Path(path).name == ANSWER_NAME and beside.is_file():
        answer, problems = read_answer(read_bytes(path), load(beside, PhaseFile), os.fspath(path))
        if problems:
            raise InputError(problems)
        return answer

    def choose(data: dict[str, Any]) -> type[Document]:
        if model := recognise(data):
            return model
        found = f"is {quoted(data['schemaVersion'])}" if "schemaVersion" in data else "is missing"
        raise bad_input(path, found, f"Use one of {', '.join(VERSIONS)}", "schemaVersion")

    return load_as(read_bytes(path), path, choose)


def validate(path: StrPath) -> str:
    """The kind of the document at `path`, as `m2000 schema` names it. Raises `InputError` if invalid."""
    document = load_any(path)
    return next(kind for kind, model in KINDS.items() if type(document) is model)


def schema_text(kind: str) -> str:
    schema = KINDS[kind].model_json_schema()
    schema["properties"]["$schema"] = {"description": "For editors; ignored.", "type": "string"}
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}, indent=2) + "\n"
