import jsonschema
import pytest
from generated import generated_files
from support import EXAMPLES, ROOT, read

import m2000


@pytest.mark.parametrize("path", generated_files(), ids=lambda path: path.name)
def test_generated_file_is_current(path):
    assert path.read_text(encoding="utf-8") == generated_files()[path], "run `make generated`"


def test_no_schema_is_left_over():
    assert set((ROOT / "schemas").iterdir()) <= set(generated_files())


@pytest.mark.parametrize(
    "path",
    sorted(
        [
            *EXAMPLES.glob("*.json"),
            *EXAMPLES.glob("evidence/*.json"),
            *ROOT.glob("results/*/*.json"),
            *ROOT.glob("results/runs/oracle/*.json"),
        ]
    ),
    ids=lambda path: str(path.relative_to(ROOT)),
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
