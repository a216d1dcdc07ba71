"""Ordinary files that the original scorer refuses or blocks. Each scores as the clean file does."""

import pytest


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_encodings(entry, encoding):
    clean = entry.score()
    for file in (entry.scenario, entry.record, entry.verdicts):
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode(encoding))
    assert entry.score() == clean


def test_schema_key(entry):
    key = {"$schema": "schema.json"}
    assert entry.score() == entry.score(key, key, key)


def test_integer_written_with_a_fraction(entry):
    version = {"scenarioVersion": 1.0}
    assert entry.score() == entry.score(version, {"passCount": 24.0, "totalAcs": 28.0}, version)


@pytest.mark.parametrize(
    "reference",
    [
        "https://example.org/users/me/log.txt",
        "https://example.org/Users/me/home/log.txt",
        "https://example.org/~me/log.txt",
        "https://example.org/game/compare/abc123...def456",
        "https://8.8.8.8/log",
        "git@example.org:me/game.git",
        "users/log.txt",
        "evidence/notes.md#top",
        "evidence\\notes.md",
        "./evidence",
    ],
)
def test_public_references(entry, reference):
    (entry.folder / "users").mkdir()
    (entry.folder / "users" / "log.txt").touch()
    assert entry.score() == entry.score({"evidence.1.ref": reference})


@pytest.mark.parametrize(
    "text",
    ["/usr/bin/cargo build", "took ~5/10 ticks", "see https://example.org/?p=/home/x", "cd src/home/ui"],
)
def test_free_text_without_a_home_path(entry, text):
    assert entry.score() == entry.score({"artifact.buildCommand": text})


def test_commit_as_evidence_needs_no_file(entry):
    assert entry.score() == entry.score({"evidence.1": {"label": "head", "ref": "5c1e0a7", "kind": "commit"}})


@pytest.mark.parametrize("ending", [".git", "/", ".git/"])
def test_repository_url_endings(entry, ending):
    url = "https://example.org/example-game"
    assert entry.score() == entry.score({"artifact.repoOrPath": url + ending}, {"gameDir": url})


def test_composite_rounded_to_two_decimals(entry):
    assert entry.score() == entry.score(verdicts={"compositeScore": 83.14})


@pytest.mark.parametrize(
    "rule",
    [
        "No phase requires framework Acme.",
        "A scenario must not require framework X.",
        "The benchmark never requires framework-specific files.",
        "A rule such as framework:acme is forbidden.",
        "Any scenario that requires framework support is invalid.",
    ],
)
def test_rule_that_forbids_requiring_a_framework(entry, rule):
    assert entry.score() == entry.score(scenario={"neutralityRules": [rule]})
