"""The fairness rules of a season, over many variants."""

from functools import cache
from itertools import chain, combinations
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from m2000.conductor.task.registry import find_scenario
from m2000.games.skiing.reference.rules import STARTING, VALUES
from m2000.games.skiing.scenes import unpack_scene
from m2000.games.skiing.verdicts import read_scene_list
from m2000.games.variant import Variant
from m2000.tasks.season.authoring.criteria import QUIRK_SCENES, quirk_id
from m2000.tasks.season.authoring.evidence import draw_recordings
from m2000.tasks.season.authoring.explanations import explanations
from m2000.tasks.season.authoring.plan import SeasonPlan
from m2000.tasks.season.authoring.quirk_generator import cases_of
from m2000.tasks.season.authoring.wording import word, wordings
from m2000.tasks.season.ledger import Ledger, MessageType

BLACK = find_scenario("season-black").dials
VARIANTS = st.integers(0, 10**9).map(lambda number: Variant(str(number)))
DIALS = st.builds(
    lambda **changes: BLACK.model_copy(update=changes),
    releases=st.integers(4, 7),
    mechanics=st.integers(3, 8),
    messages=st.integers(6, 40),
    reach=st.integers(1, 8),
    quirks=st.integers(1, 2),
    quirk_depth=st.integers(1, 3),
    faulty_rigs=st.just(2),
)


def releases_of(plan):
    return [plan.release(number) for number in range(1, plan.dials.releases + 1)]


@settings(max_examples=12)
@given(DIALS, VARIANTS)
def test_every_key_follows_from_the_messages_so_far(dials, variant):
    plan = SeasonPlan(dials, variant)
    ledger, sent = Ledger(plan.first, STARTING), {}
    for release in releases_of(plan):
        assert ledger.open(release.number - 1) == release.open_before
        for message, kind in release.messages:
            if message.kind not in ("probe", "special-case", "discard"):
                assert ledger.faults(message) == {kind} - {"sound"}
            if message.kind in ("undo", "approve", "drop"):
                assert release.number - sent[message.other].release <= dials.reach
            if kind == "sound":
                ledger.accept(message)
            assert sent.setdefault(message.id, message) is message
            assert "{" not in word(message, plan.first, variant)
        assert ledger.numbers(release.number) == release.rules.values
        assert all(number in VALUES[value].numbers for value, number in release.rules.values.items())
        assert release.faulty is None or release.faulty in set(release.listed) - set(release.contradictions)
        assert {kind == "sound" for _, kind in release.messages} == {True, False}


@cache
def black(text):
    return SeasonPlan(BLACK, Variant(text))


@pytest.mark.xdist_group("black")
def test_only_history_tells_a_message_of_one_kind_from_another():
    messages = [entry for text in "abcd" for release in releases_of(black(text)) for entry in release.messages]
    assert min(map(len, wordings().values())) >= 6
    assert {message.kind for message, _ in messages} == set(wordings())
    assert {kind for _, kind in messages} == set(get_args(MessageType))
    for name in wordings().keys() - {"add", "withdraw", "probe", "special-case"}:
        assert {kind == "sound" for message, kind in messages if message.kind == name} == {True, False}, name
    sent = {message.id: message for message, _ in messages}
    assert any(m.kind == "undo" and sent[m.other].kind == "undo" and kind == "sound" for m, kind in messages)
    assert sum(bool(release.contradictions) for text in "abcd" for release in releases_of(black(text))) >= 8


@pytest.mark.xdist_group("black")
@pytest.mark.parametrize("text", "abcd")
def test_quirks_can_be_found_and_faulty_rigs_can_be_told(text):
    plan = black(text)
    last = plan.release(BLACK.releases)
    scenes = {criterion.id: criterion.scenes for criterion in plan.criteria(last.number)}
    for area in last.rules.objects:
        quirks = [quirk for quirk in last.rules.quirks if quirk.kind == area]
        assert len({quirk.effect for quirk in quirks}) == BLACK.quirks
        assert not any(cases_of(one.conditions) & cases_of(other.conditions) for one, other in combinations(quirks, 2))
        assert all(len(scenes[quirk_id(quirk)]) == QUIRK_SCENES for quirk in quirks)
    given = read_scene_list(plan.judge_input(last.number - 1))
    graded = {repr(scene) for scene in (*map(unpack_scene, given.scenes[: given.graded]), *chain(*scenes.values()))}
    lost = list(map(unpack_scene, given.scenes[given.graded :]))
    for release in releases_of(plan):
        recordings = draw_recordings(plan, release.number, lost if release is last else [])
        unexplained = {
            each.area for each in recordings if not explanations(release.rules, each.scene, each.states[-1:])
        }
        assert unexplained == {release.faulty} - {None}
        assert len(recordings) <= BLACK.recordings
        assert graded.isdisjoint(repr(each.scene) for each in recordings)
    assert len(recordings) == BLACK.recordings
