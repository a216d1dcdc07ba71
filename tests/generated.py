"""The files that are generated from the source. Run this script to rewrite them."""

from pathlib import Path

from study import study_chart

from m2000.catalogue import document_kinds
from m2000.documents.schema import schema_text
from m2000.tasks.checks.protocol.reference import checks_page, protocol_page

ROOT = Path(__file__).parent.parent


def generated_files():
    own = {kind: model for kind, model in document_kinds().items() if kind != "tiny"}
    return {
        **{ROOT / "schemas" / f"{kind}.schema.json": schema_text(model) for kind, model in own.items()},
        ROOT / "docs" / "protocol.md": protocol_page(),
        ROOT / "docs" / "checks.md": checks_page(),
        ROOT / "docs" / "memory-sprint.svg": study_chart(),
    }


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
