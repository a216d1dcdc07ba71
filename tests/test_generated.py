import re
from collections import Counter

import jsonschema
import pytest
from entrants import GOLDEN
from generated import generated_files
from support import EXAMPLES, ROOT, read

import m2000
from m2000.catalogue import document_kinds, noun_of


@pytest.mark.parametrize("path", generated_files(), ids=lambda path: path.name)
def test_generated_file_is_current(path):
    assert path.read_text(encoding="utf-8") == generated_files()[path], "run `make generated`"


def test_no_schema_is_left_over():
    assert set((ROOT / "schemas").iterdir()) <= set(generated_files())


@pytest.mark.parametrize(
    "path",
    [
        *sorted([*EXAMPLES.glob("*.json"), *EXAMPLES.glob("evidence/*.json"), *ROOT.glob("results/*/*.json")]),
        *sorted(GOLDEN.glob("oracle/*.json")),
    ],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_shipped_documents_pass_the_published_schemas(path):
    jsonschema.validate(read(path), read(ROOT / "schemas" / f"{m2000.validate(path)}.schema.json"))


def test_schema_command(cli):
    assert cli("schema", "scenario").out == (ROOT / "schemas" / "scenario.schema.json").read_text()
    unknown = cli("schema", "nonsense")
    assert unknown.code == 2
    assert "run-record" in unknown.err


def test_leaderboard_is_current(cli):
    assert cli("results", "render", "--check", "--root", ROOT).code == 0


def test_each_kind_of_document_is_recognised_by_its_version():
    for model in document_kinds().values():
        for version in model.fixed_values("schema_version"):
            assert noun_of({"schemaVersion": version}) == model.noun


def test_no_two_classes_share_a_name():
    sources = (path.read_text() for path in (ROOT / "src").rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"^class (\w+)", source, re.MULTILINE))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
