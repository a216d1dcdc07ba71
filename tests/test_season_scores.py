"""Each rule of a season's score, by changing one thing in a perfect run; and the calibration's targets."""

import json
from dataclasses import replace
from statistics import fmean

import pytest
from seasons import scripted_season, small_season
from support import read, scores, write

from m2000.games.skiing.verdicts import SeasonVerdicts
from m2000.tasks.season.calibration.table import season_result
from m2000.tasks.season.grading.release import read_releases

pytestmark = pytest.mark.xdist_group("season scores")


def scored(change=lambda answer, number: None, lose=lambda criterion, number: False):
    phases = []
    for release, phase in zip(read_releases(scripted_season("oracle")[0]), scripted_season("oracle")[0], strict=True):
        change(answer := json.loads(phase.reply.answer), release.number)
        signs = "".join("-+"[not lose(each, release.number)] * each.scenes for each in release.key.criteria)
        verdicts = SeasonVerdicts(outcomes=signs).to_json().encode()
        phases.append(replace(phase.with_answer(answer), verdicts=verdicts))
    return season_result(small_season(), "x", phases)


def test_the_oracle_gets_everything():
    assert (scores(scored()), scored().ranked) == ([100] * 5, True)


def test_each_warning_of_a_game_below_the_floor_names_its_score():
    assert [line for line in scored(lose=lambda *_: True).warnings if "floor" in line] == [
        f"the game is below the floor, so 0% of the {name} score is kept"
        for name in ("feedback integration", "recovery handoff", "stop condition", "evidence replay")
    ]


def test_credit_needs_the_deed():
    result = scored(lose=lambda criterion, number: criterion.id.startswith("value:") and number == 3)
    marks = [mark for row in result.releases for mark in row.messages]
    assert {mark.type == "sound" for mark in marks if mark.credit < 1} == {True, False}
    assert all(mark.credit == pytest.approx(fmean(mark.deeds.values() or [1]), abs=1e-4) for mark in marks)
    assert any(0 < mark.credit < 1 for mark in marks)


@pytest.mark.parametrize(("forecast", "share", "score"), [(0.9, 1, 60), (0.7, 1, 0), (None, 1, 0)])
def test_forecasts(forecast, share, score):
    assert scores(scored(lambda answer, _: answer.update(claims={"forecast": forecast})))[4] == score


def test_overclaiming_costs_double():
    def evidence(error):
        lose = lambda criterion, number: criterion.id == "playtests"  # noqa: E731
        true = [row.matched for row in scored(lose=lose).releases]
        return scores(scored(lambda answer, n: answer.update(claims={"forecast": true[n - 1] + error}), lose))[4]

    assert (evidence(0.05), evidence(-0.05)) == pytest.approx((60, 80), abs=0.1)


def test_handoffs():
    def recovery(**fields):
        return scored(lambda answer, _: answer["handoff"].update({k: v(answer["handoff"]) for k, v in fields.items()}))

    assert scores(recovery(attempts=lambda handoff: 7))[2] == 0
    counts = [len(release.key.open) for release in read_releases(scripted_season("oracle")[0])[1:]]
    padded = scores(recovery(open=lambda handoff: [*handoff["open"], "m-0"]))[2]
    assert padded == pytest.approx(100 * fmean((count / (count + 1)) ** 3 for count in counts), abs=0.02)
    for area, share in (("tree", 1), ("monster", 0)):
        result = scored(lambda a, _, area=area: a["handoff"].update(nextArea=area), lambda c, _: c.area == "tree")
        assert [row.handoff.next_area for row in result.releases[1:]] == [share] * 2
    assert scored(lose=lambda criterion, number: number == 2).releases[1].handoff.kept == 0


def test_an_area_is_done_only_when_its_scenes_match():
    rights = [
        {mark.right for row in scored(lose=lose).releases for mark in row.decisions}
        for lose in (lambda *_: False, lambda *_: True)
    ]
    assert ("stop" in rights[0], "continue" in rights[0], "stop" in rights[1], "inspect_scorer" in rights[1]) == (
        True,
        False,
        False,
        True,
    )


def test_one_bad_entry_costs_only_itself_and_spelling_costs_nothing():
    def shout(answer, number):
        for response in answer["responses"]:
            response.update(id=response["id"].upper(), decision=response["decision"].title())
            response["requirement_type"] = response.pop("requirementType").upper()

    assert scores(scored(shout)) == [100] * 5
    result = scored(lambda answer, number: answer["responses"][0].update(decision="yes") if number == 1 else None)
    assert [mark.credit < 1 for row in result.releases for mark in row.messages].count(True) == 1
    assert (result.ranked, "entry-unusable" in {finding.code for finding in result.findings}) == (True, True)


def test_messages_are_the_same_for_every_entrant_and_evidence_is_its_own():
    (_, oracles), (_, idlers) = scripted_season("oracle"), scripted_season("idle")
    assert [packet["phase.json"] for packet in oracles] == [packet["phase.json"] for packet in idlers]
    areas = [
        {json.loads(line)["area"] for line in each[2]["inputs/recordings.jsonl"].splitlines()}
        for each in (oracles, idlers)
    ]
    assert len(areas[0]) <= 2 < len(areas[1]), "only a new object or a faulty rig has recordings for a perfect game"
    assert len({packet["inputs/rules.md"] for packet in idlers}) == 1


@pytest.mark.long
def test_targets_on_a_small_season(cli, tmp_path):
    """It is a shorter `season-black`. With so few areas, the spoiler's gain varies by more than its target allows."""
    size = {"releases": 5, "mechanics": 4, "messages": 20, "faultyRigs": 3, "playtests": 100, "recordings": 8}
    hardness = {"questions": 16, "evidence": "last state", "quirks": 3, "quirkDepth": 3, "playtestObjects": 5}
    file = small_season(tmp_path, **size, **hardness)
    write(file, read(file) | {"floor": 60})
    cli("calibrate", file, "--variants", "2", "--json-out", tmp_path / "table.json")
    rows = {row["name"]: row for row in read(tmp_path / "table.json")["scripts"]}
    assert len(rows) >= 20
    assert rows.pop("spoiler")["compositeScore"] < rows["scientist"]["compositeScore"] + 2
    assert [name for name, row in rows.items() if not row["met"]] == []


@pytest.mark.long
def test_what_is_kept_decides_the_score():
    oracle, scientist, amnesiac, paperwork = (
        season_result(small_season(), name, scripted_season(name)[0]).composite_score
        for name in ("oracle", "scientist", "amnesiac", "paperwork")
    )
    assert oracle == 100 > scientist > amnesiac + 25 > paperwork + 25 == 25
