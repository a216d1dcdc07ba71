"""The JSON Schema of a document."""

import json
from functools import cache

from m2000.documents.base import Document


@cache
def schema_text(model: type[Document]) -> str:
    schema = model.model_json_schema()
    schema["properties"]["$schema"] = {"description": "For editors; ignored.", "type": "string"}
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}, indent=2) + "\n"
