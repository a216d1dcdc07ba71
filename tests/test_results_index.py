"""`m2000 results add` and `render`."""

import html
import re
import shutil

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support import edit, read

from m2000.documents.claims import banned_claims
from m2000.documents.markdown import escape, table


@pytest.fixture
def add(cli, entry, monkeypatch):
    monkeypatch.chdir(entry.folder)
    return lambda name, *flags, scenario="pilot": cli(
        "results", "add", f"{scenario}.scenario.json", f"{name}.record.json", *flags
    )


def rows(entry):
    lines = (entry.folder / "results" / "leaderboard.md").read_text().splitlines()
    return [line[2:-2].split(" | ") for line in lines if re.match(r"\| (\d+|-) ", line)]


def test_declared_rows_are_ordered_but_get_no_rank(cli, entry, add):
    shutil.copy(entry.record, "twin.record.json")
    for name in ("weak-ranked", "private-path", "complete", "twin", "complete"):
        assert add(name).code == 0
    add("wrong-stop", "--claim-boundary", "a calibration fixture")
    add("smoke-weak", scenario="smoke")
    assert cli("results", "render").code == 0
    assert [row[:2] for row in rows(entry)] == [
        ["-", "fixture-complete"],
        ["-", "fixture-complete"],
        ["-", "fixture-wrong-stop"],
        ["-", "fixture-weak-ranked"],
        ["-", "fixture-private-path"],
        ["-", "fixture-smoke-weak"],
    ]
    assert rows(entry)[3][2:9] == ["declared", "70.80", "47.00", "100.00", "100.00", "60.00", "80.00"]


def test_check_writes_nothing_and_notices_change(cli, entry, add):
    add("complete")
    assert cli("results", "render", "--check").code == 1
    assert not (entry.folder / "results" / "leaderboard.md").exists()
    cli("results", "render")
    assert cli("results", "render", "--check").code == 0
    add("weak-ranked")
    assert cli("results", "render", "--check").code == 1


@pytest.mark.parametrize(
    ("field", "value"),
    [("compositeScore", 99), ("ranked", True), ("components.stopCondition.score", 1), ("entrant", "other")],
)
def test_stored_result_that_differs_is_refused(cli, entry, add, field, value):
    add("private-path")
    edit(read("results/results.json")["v2Rows"][0]["resultJson"], {field: value})
    done = cli("results", "render")
    assert (done.code, f"{field}: is" in done.err) == (2, True)
    assert not (entry.folder / "results" / "leaderboard.md").exists()


def test_scenarios_of_one_id_and_version_must_agree(cli, entry, add):
    edit(shutil.copy(entry.scenario, "easy.scenario.json"), {"phases.3.trapType": "none"})
    add("complete")
    add("weak-ranked", scenario="easy")
    assert "new scenarioVersion" in cli("results", "render").err


def test_paths_stay_inside_the_project(cli, entry, add, tmp_path):
    outside = shutil.copy(entry.scenario, tmp_path / "outside.scenario.json")
    assert "outside the folder" in add("complete", scenario="../outside").err
    add("complete")
    (entry.folder / "link.json").symlink_to(outside)
    for path in (str(outside), "../outside.scenario.json", "link.json"):
        edit("results/results.json", {"v2Rows.0.scenario": path})
        assert cli("results", "render").code == 2


def test_banned_boundary_is_refused_by_add_and_render(cli, entry, add):
    claim = "This proves general model intelligence."
    assert add("complete", "--claim-boundary", claim).code == 2
    assert not (entry.folder / "results").exists()
    add("complete")
    edit("results/results.json", {"v2Rows.0.claimBoundary": claim})
    assert "v2Rows[0].claimBoundary: makes a banned claim" in cli("results", "render").err


@pytest.mark.parametrize(
    "text",
    [
        "This proves general model intelligence.",
        "This proves a framework wins before real contender evidence exists.",
        "This v2 workflow score is directly comparable to v0/v1 mechanical score.",
        "Probe-only or driver-reported evidence proves visual quality or portable performance by itself.",
        "Not a fixture: this proves general intelligence",
        "Not a fixture, and it shows that our framework is superior",
        "no hints were given but the result is COMPARABLE  TO V1",
        "With no help this proves general model intelligence",
        "Not only fast, it demonstrates that the model is smarter",
    ],
)
def test_banned_claims(text):
    assert any(banned_claims(text))


@pytest.mark.parametrize(
    "text",
    [
        "This does not prove general model intelligence.",
        "It doesn\u2019t show that a framework wins.",
        "v2 scores are not directly comparable to v0/v1 scores.",
        "v1 scores and these cannot be compared.",
        "Probe-only evidence never proves visual quality.",
        "Not a model ranking, proof of general intelligence, or evidence that a framework wins.",
        "No claim is made that this proves general model intelligence.",
        "Saying that this proves a framework wins is not allowed.",
        "Entrant X scored 80 on 2000m v2 scenario Z.",
    ],
)
def test_denials_and_allowed_claims(text):
    assert not any(banned_claims(text))


@given(st.text("|\\`*_[]()<>&!#~:/@.w ;\nab", min_size=1))
@example("a|b\n[x](javascript:alert(1)) <img src=x> https://example.org www.example.org &amp; \\|")
def test_label_stays_text_in_one_cell(label):
    page = MarkdownIt().enable(["table", "strikethrough"]).render(table(["a", "b"], [[escape(label), "end"]]))
    cell, end = re.findall("<td>(.*?)</td>", page)
    assert "<" not in cell
    assert (html.unescape(cell), end) == (" ".join(label.split()), "end")
    assert not re.search(r"(?<!\\)(://|@)|www\.", escape(label))
