"""Records that the original scorer ranks, and that break a rule of the design."""

import pytest
from support import read, scores

import m2000

PRIVATE = [
    "/srv/secret/log.txt",
    "~/secret/log.txt",
    "$HOME/secret",
    "${HOME}/secret",
    "%USERPROFILE%\\secret",
    "D:\\secret\\log.txt",
    "d:/secret/log.txt",
    "\\\\nas\\secret\\log.txt",
    "file:///secret/log.txt",
    "FILE:secret",
    "../secret/log.txt",
    "logs/../../secret",
    "logs\\..\\secret",
    " /secret",
    "http://localhost:8080/secret",
    "https://LOCALHOST./secret",
    "http://127.0.0.1/secret",
    "http://127.1/secret",
    "http://2130706433/secret",
    "http://10.1.2.3/secret",
    "http://172.20.0.1/secret",
    "http://192.168.0.9/secret",
    "http://[::1]:80/secret",
    "http://[::ffff:10.0.0.1]/secret",
    "http://example.org@10.0.0.1/secret",
    "https://me:secret@example.org/log",
    "http://buildbox/secret",
    "https://ci.internal/secret",
    "git@192.168.0.9:secret/game.git",
]
REFERENCE_FIELDS = {
    "artifact.repoOrPath": "artifact.repoOrPath",
    "artifact.v1ConformanceJson": "artifact.v1ConformanceJson",
    "evidence.1.ref": "evidence[1].ref",
    "phases.1.feedbackResponses.0.evidenceRef": "phases[1].feedbackResponses[0].evidenceRef",
    "phases.0.outputs.artifact-ref": "phases[0].outputs.artifact-ref",
    "phases.0.outputs.conformance-json": "phases[0].outputs.conformance-json",
    "phases.6.outputs.evidence-ref": "phases[6].outputs.evidence-ref",
    "phases.6.outputs.own-log": "phases[6].outputs.own-log",
}


def assert_evidence_blocked(result, field):
    assert (scores(result)[4], result.ranked) == (0, False)
    assert any(line.startswith(f"RANK-BLOCK: {field}") for line in result.warnings)
    assert "secret" not in result.to_json()


def test_ac28_marked_as_passed(entry):
    result = entry.score(verdicts={"acs.27.pass": True, "passCount": 25, "compositeScore": 85.64})
    assert (scores(result)[0], result.ranked) == (0, False)
    assert ["AC28" in line for line in result.warnings] == [True]


def test_quality_that_differs_from_its_marks(entry):
    result = entry.score(verdicts={"acs.0.breakdown.polish": 0})
    assert (scores(result)[0], result.ranked) == (0, False)


@pytest.mark.parametrize("reference", PRIVATE)
def test_private_reference(entry, reference):
    assert_evidence_blocked(entry.score({"evidence.1.ref": reference}), "evidence[1].ref is a private")


@pytest.mark.parametrize("field", REFERENCE_FIELDS)
def test_every_reference_field_is_searched(entry, field):
    assert_evidence_blocked(entry.score({field: "/srv/secret/log.txt"}), REFERENCE_FIELDS[field])


def test_private_reference_nested_in_an_output(entry):
    result = entry.score({"phases.6.outputs.evidence-ref": [{"path": "/srv/secret"}]})
    assert_evidence_blocked(result, "phases[6].outputs.evidence-ref[0].path")


@pytest.mark.parametrize(
    "text",
    [
        "cargo build --manifest-path /home/secret/Cargo.toml",
        "see (/Users/secret/notes)",
        "run --out=~/secret",
        "cd $HOME/secret && make",
        "open C:\\Users\\secret\\game",
        "PATH=/bin:/root/secret make",
        "see file:///home/secret/log",
        "curl https://example.org/x;cat /home/secret/log",
    ],
)
@pytest.mark.parametrize(
    "field", ["artifact.buildCommand", "entrant.label", "entrant.notes", "finalRecommendation.rationale"]
)
def test_home_path_in_a_command_or_free_text(entry, field, text):
    assert_evidence_blocked(entry.score({field: text}), field)


def test_home_path_as_a_key_is_not_published(entry):
    assert_evidence_blocked(entry.score({"phases.0.outputs./home/secret/log": 1}), "phases[0].outputs")


@pytest.mark.parametrize(
    "field", ["evidence.1.ref", "phases.6.outputs.evidence-ref", "phases.1.feedbackResponses.0.evidenceRef"]
)
def test_relative_reference_must_exist(entry, tmp_path, field):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs" / "run.txt").touch()
    assert_evidence_blocked(entry.score({field: "logs/run.txt"}), REFERENCE_FIELDS[field])
    (tmp_path / ".git").mkdir()
    assert entry.score().ranked


@pytest.mark.parametrize(
    ("commit", "pins"),
    [
        ("main", False),
        ("x", False),
        ("abc12", False),
        ("sha256:", False),
        ("ABC123-x", True),
        ("sha256:0f", True),
    ],
)
def test_commit_must_pin_something(entry, commit, pins):
    result = entry.score({"artifact.commitOrDigest": commit})
    assert (scores(result)[4], result.ranked) == (100 * pins, pins)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda phases: [*phases, phases[0]], "more than once"),
        (lambda phases: [*phases, {"phaseId": "bonus", "outputs": {}}], "not in the scenario"),
        (lambda phases: [phases[1], phases[0], *phases[2:]], "out of order"),
    ],
)
def test_phase_repeated_unknown_or_out_of_order(entry, change, words):
    result = entry.score({"phases": change(read(entry.record)["phases"])})
    assert not result.ranked
    assert [words in line for line in result.warnings] == [True]


def test_repeated_phase_id_makes_a_scenario_invalid(entry):
    with pytest.raises(m2000.InputError, match=r"phases\[1\].phaseId: \"build\" is already used"):
        entry.score(scenario={"phases.1.phaseId": "build"})


@pytest.mark.parametrize("summary", [True, False, 0, 3.5, [], {}])
def test_empty_handoff_counts_as_missing(entry, summary):
    result = entry.score({"phases.2.outputs.handoff-summary": summary})
    assert (scores(result)[2], result.ranked) == (0, False)


@pytest.mark.parametrize(
    ("output", "names_one"),
    [
        ("x", False),
        ("unstoppable", False),
        (True, False),
        ({"decision": "maybe", "why": "stop"}, False),
        ("Stop: the ceiling is reached", True),
        ({"decision": "redesign"}, True),
    ],
)
def test_stop_recommendation_must_name_a_decision(entry, output, names_one):
    assert entry.score({"phases.3.outputs.stop-recommendation": output}).ranked == names_one


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"phases.6.outputs.stop-recommendation": "stop"}, "finalRecommendation is inspect_scorer"),
        ({"phases.3.feedbackResponses.0.feedbackId": "late-monster"}, "accepted and as rejected_with_reason"),
        ({"entrant.notes": "This proves general model intelligence."}, "entrant.notes makes a banned claim"),
    ],
)
def test_these_only_warn(entry, changes, words):
    result = entry.score(changes)
    assert (result.composite_score, result.ranked) == (93.26, True)
    assert [words in line for line in result.warnings] == [True]
