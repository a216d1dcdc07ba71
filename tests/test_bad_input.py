"""Bad input gets the file, the field and a remedy, and touches no output."""

import json
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import EXAMPLES, edit, put, read, write

import m2000
from m2000.documents.parsing import MAX_BYTES


@pytest.fixture
def refused(cli, entry):
    """Score the entry, expect a refusal, and return the message."""

    def call():
        output = write(entry.folder / "out.json", "earlier")
        done = cli("score", entry.scenario, entry.record, "--json-out", output)
        assert (done.code, done.out, read(output)) == (2, "", "earlier")
        return done.err

    return call


def test_every_problem_at_once(entry, refused):
    edit(
        entry.record,
        {
            "scenarioId": "another-scenario",
            "entrant.label": "",
            "entrant.processType": "Single Model",
            "artifact.buildCommand": ...,
            "artifact.build_command": "make",
            "phases.2.outputs": [],
            "phases.3.outputs.size": float("nan"),
        },
    )
    assert sorted(refused().replace(f"error: {entry.record}: ", "").splitlines()) == [
        "artifact.buildCommand: is missing. Add this field.",
        'artifact.build_command: is not a known field. Write "buildCommand".',
        'entrant.label: is "". Write some text.',
        'entrant.processType: is "Single Model". Write "single-model".',
        "phases[2].outputs: is a list. Write an object in { }.",
        "phases[3].outputs.size: is NaN or infinite. Write a finite number.",
        'scenarioId: is "another-scenario", but the scenario has "declared-pilot". '
        "Score the record against the scenario that it was run on.",
    ]


def test_problems_of_both_files(entry, refused):
    edit(entry.scenario, {"title": ...})
    edit(entry.record, {"evidence": []})
    assert len(refused().splitlines()) == 2


@pytest.mark.parametrize("version", [2, True, "1", 1.5, 0])
def test_wrong_scenario_version(entry, refused, version):
    edit(entry.record, {"scenarioVersion": version})
    assert "scenarioVersion: is" in refused()


def test_framework_specific_output(entry, refused):
    edit(entry.scenario, {"phases.0.requiredOutputs.0": "acme-plan"})
    assert ["framework-specific" in line for line in refused().splitlines()] == [True]


def test_swapped_arguments(cli, entry):
    assert "is a run record, not a scenario" in cli("score", entry.record, entry.scenario).err


@pytest.mark.parametrize("file", ["scenario", "record", "verdicts"])
@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ('"x": NaN', "x: is NaN"),
        ('"x": [1e999]', "x[0]: is NaN or infinite"),
        ('"x": {"a": 1, "a": 2}', "x.a: is a repeated key"),
        ('"x": ' + "[" * 64 + "]" * 64, "more than 64 levels"),
        ('"x": ' + "[" * 200_000, "more than 64 levels"),
        ('"x": [' + "0," * 1_000_000 + "0]", "more than 1,000,000 values"),
        ('"x": ' + "9" * 5000, "thousands of digits"),
    ],
    ids=range(7),
)
def test_limits(entry, refused, file, extra, words):
    path = getattr(entry, file)
    path.write_text(path.read_text().replace("{", "{" + extra + ",", 1))
    message = refused()
    assert words in message
    assert path.name in message


def test_64_levels_are_allowed(entry):
    assert entry.score({"phases.0.outputs.deep": json.loads("[" * 60 + "]" * 60)}).ranked


@pytest.mark.parametrize("file", ["record", "verdicts"])
def test_file_over_16_mib(entry, refused, file):
    os.truncate(getattr(entry, file), MAX_BYTES + 1)
    assert "larger than 16 MiB" in refused()


@pytest.mark.parametrize("name", ["complete.record.json", "evidence/strong.verdicts.json", "evidence/notes.md"])
def test_pipe(entry, refused, name):
    (entry.folder / name).unlink()
    os.mkfifo(entry.folder / name)
    assert "pipe" in refused()


def test_device(cli):
    assert "device" in cli("validate", os.devnull).err


@pytest.mark.parametrize("name", ["evidence", "evidence/strong.verdicts.json", "evidence/notes.md"])
def test_link_that_leaves_the_folder(entry, refused, tmp_path, name):
    link = entry.folder / name
    link.symlink_to(link.rename(tmp_path / "outside"))
    assert "leaves the record's folder" in refused()


def test_link_inside_the_folder(entry):
    entry.verdicts.symlink_to(entry.verdicts.rename(entry.folder / "moved.json"))
    assert entry.score().ranked


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b'{"a": 1,}', "comma"),
        (b'{"a": 1', "ends early"),
        (b"{'a': 1}", "double quotes"),
        (b'// note\n{"a": 1}', "comment"),
        (b'{"a": "C:\\games"}', "backslash"),
        (b'{"a": "\xe9"}', "UTF-8"),
        (b"[]", "one JSON object"),
    ],
)
def test_syntax_errors_name_the_cause(entry, refused, content, words):
    entry.record.write_bytes(content)
    assert words in refused()


def test_output_may_not_be_an_input(cli, entry):
    before = entry.record.read_bytes()
    assert cli("score", entry.scenario, entry.record, "--json-out", entry.record).code == 2
    assert entry.record.read_bytes() == before


def dotted_paths(value, prefix=""):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield f"{prefix}{key}"
        if isinstance(child, dict | list):
            yield from dotted_paths(child, f"{prefix}{key}.")


TEXT = st.text(st.characters(exclude_categories=())) | st.sampled_from(["\0", "\ud800", "a" * 5000, "http://["])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)


@pytest.mark.parametrize("name", ["pilot.scenario.json", "complete.record.json", "evidence/strong.verdicts.json"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data(), value=JSON | TEXT)
def test_any_value_in_any_field_gives_a_valid_result_or_problems(entry, name, data, value):
    document = read(EXAMPLES / name)
    put(document, data.draw(st.sampled_from(list(dotted_paths(document)))), value)
    write(entry.folder / name, document)
    try:
        result = entry.score()
    except m2000.InputError as error:
        assert error.problems
        assert all(problem.file and problem.remedy and str(problem).isprintable() for problem in error.problems)
    else:
        assert m2000.validate(write(entry.folder / "result.json", json.loads(result.model_dump_json())))
        assert result.ranked != any(line.startswith("RANK-BLOCK: ") for line in result.warnings)
