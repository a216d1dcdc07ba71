"""Conducted runs in the results index."""

import shutil
from dataclasses import replace

from entrants import GOLDEN, SmokeTrial, Trial
from support import FLAGS, ROOT, edit, read

from m2000.results.board import build_board
from m2000.results.folder import ResultsFolder


def test_only_a_replay_gives_the_label(cli, tmp_path):
    run, page = SmokeTrial(tmp_path, "true").finish(cli).out, tmp_path / "results" / "leaderboard.md"
    for flags, label in ((["--no-verify"], "checked"), (FLAGS, "replayed")):
        assert cli("results", "add", run, "--root", tmp_path, *flags).code == 0
        assert cli("results", "render", "--root", tmp_path).code == 0
        assert f"| - | trial | {label} |" in page.read_text()
    [row] = read(tmp_path / "results" / "results.json")["v2Rows"]
    edit(tmp_path / row["verification"], {"recordDigest": "sha256:" + "0" * 64})
    assert "another record" in cli("results", "render", "--root", tmp_path).err


def test_a_head_start_is_shown(cli, tmp_path):
    (tmp_path / "start").mkdir()
    run = Trial(tmp_path, "true", "--start-from", tmp_path / "start", "--no-sandbox").finish(cli).out
    cli("results", "add", run, "--root", tmp_path, "--no-verify")
    cli("results", "render", "--root", tmp_path)
    assert "own starting files; entrant not confined" in (tmp_path / "results" / "leaderboard.md").read_text()


def test_a_run_that_disagrees_is_not_listed(cli, tmp_path):
    run = Trial(tmp_path, "true").finish(cli).out
    edit(run / "result.json", {"compositeScore": 90})
    assert cli("results", "add", run, "--root", tmp_path, *FLAGS).code == 1
    assert cli("results", "add", run, "--root", tmp_path, "--no-verify").code == 2
    assert not (tmp_path / "results").exists()


def test_an_edit_after_listing_is_refused(cli, tmp_path):
    run = shutil.copytree(GOLDEN / "liar", tmp_path / "run")
    cli("results", "add", run, "--root", tmp_path, "--no-verify", "--contender")
    assert read(tmp_path / "results" / "results.json")["v2Rows"][0]["calibration"]
    edit(run / "phases/01-first-build/answer.json", {"claims.passing": []})
    assert "was changed" in cli("results", "render", "--root", tmp_path).err


def standing(name, composite, variant="v", assurance="replayed", **changes):
    [oracle] = [s for s in ResultsFolder(ROOT).board().standings if s.card.entrant == "oracle"]
    card, group = replace(oracle.card, entrant=name, composite=composite), oracle.group._replace(assurance=assurance)
    changes = {"calibration": False, "contender_scenario": True, **changes}
    return replace(oracle, card=card, group=group, variant=variant, **changes)


def test_ranks_means_and_intervals():
    standings = [
        *(standing("steady", score, variant) for score, variant in ((70, "a"), (80, "b"), (88, "c"), (92, "c"))),
        standing("once", 85),
        standing("twin", 85),
        standing("script", 99, calibration=True),
        standing("practised", 98, contender_scenario=False),
        standing("unreplayed", 97, assurance="checked"),
    ]
    replayed, checked = build_board(standings, {}).groups.values()
    ranks = {entry.first.card.entrant: entry.rank for entry in (*replayed, *checked)}
    assert ranks == {"once": 1, "twin": 1, "steady": 3, "script": None, "practised": None, "unreplayed": None}
    assert replayed[2].composite == (3, 80, None)
