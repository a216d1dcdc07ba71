"""The original benchmark's own files get the original's numbers."""

import json
import shutil

import jsonschema
import pytest
from support import EXAMPLES, REFERENCE, installed, needs_reference, read

import m2000

pytestmark = needs_reference
V2 = REFERENCE / "reference-files" / "v2"


@pytest.mark.parametrize(
    ("name", "composite", "ranked"),
    [
        ("pilot-good", 80, True),
        ("pilot-weak-ranked", 72, True),
        ("pilot-wrong-stop", 65, True),
        ("pilot-missing-output", 65, False),
        ("pilot-private-path", 50, False),
        ("weak", 80, True),
    ],
)
def test_numbers_and_schema(name, composite, ranked):
    scenario = V2 / "examples" / f"workflow-resilience-{'smoke' if name == 'weak' else 'pilot'}.scenario.json"
    done = installed("score", scenario, V2 / "examples" / f"{name}-run-record.json", "--json-out", "-")
    ours, theirs = json.loads(done.stdout), read(V2 / "examples" / "results" / f"{name}-result.json")
    assert (done.returncode, ours["compositeScore"], ours["ranked"]) == (0, composite, ranked)
    for component, part in theirs["components"].items():
        assert ours["components"][component]["score"] == part["score"]
    jsonschema.validate(ours, read(V2 / "result.schema.json"))


def test_our_examples_pass_the_original_schemas():
    for path in EXAMPLES.glob("*.json"):
        if (kind := m2000.validate(path)) in ("scenario", "run-record"):
            jsonschema.validate(read(path), read(V2 / f"{kind}.schema.json"))


def test_original_index_renders_and_keeps_other_tracks(cli, tmp_path):
    root = shutil.copytree(V2.parent, tmp_path / "original", copy_function=shutil.copyfile)
    for folder in (root, root / "results"):
        folder.chmod(0o755)
    before = read(root / "results" / "results.json")
    examples = root / "v2" / "examples"
    scenario, record = examples / "workflow-resilience-smoke.scenario.json", examples / "weak-run-record.json"
    assert cli("results", "add", scenario, record, "--root", root).code == 0
    after = read(root / "results" / "results.json")
    assert after == {**before, "v2Rows": [*before["v2Rows"], after["v2Rows"][-1]]}
    rendered = cli("results", "render", "--root", root)
    assert rendered.code == 0
    assert "1 row in rows, 5 rows in v3Rows" in rendered.err
    assert (root / "results" / "leaderboard.md").read_text().count("| - | calibration-") == 5
