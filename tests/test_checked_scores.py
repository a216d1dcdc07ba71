"""Each rule of the checked scorer, by changing one answer of a perfect run."""

from dataclasses import replace

import pytest
from entrants import GOLDEN

from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.registry import load_run
from m2000.conductor.task.scoring import score_phases
from m2000.tasks.checks.played import read_played


def scored(phase, part, change, seal=None):
    task, record, scenario, phases, _, result = load_run(RunFolder(GOLDEN / "oracle"))
    played = read_played(scenario, phases)[phase]
    answer = played.answer.model_copy(update={part: change(getattr(played.answer, part), played)})
    sealed = played.record.model_copy(update={"seal": played.record.seal.model_copy(update=seal or {})})
    phases[phase] = replace(phases[phase].with_answer(answer.model_dump()), record=sealed)
    return score_phases(task, scenario, record.entrant, phases, [], result.record_digest)


def setting(**fields):
    return lambda part, played: part.model_copy(update=fields)


def listing(*more):
    return lambda handoff, played: handoff.model_copy(update={"failing": [*handoff.failing, *more]})


@pytest.mark.parametrize(
    ("change", "seal", "score"),
    [
        (setting(), None, 100),
        (listing("AC28", "AC18", "AC25"), None, 100),
        (setting(next_check="AC28"), None, 66.67),
        (setting(), {"handoff_commit": "0" * 40}, 66.67),
        (setting(), {"incidents": ["history-rewritten"]}, 66.67),
        (setting(), {"handoff_commit": None}, 0),
        (setting(attempts=3), None, 0),
        (setting(failing=[]), None, 0),
    ],
)
def test_recovery(change, seal, score):
    assert scored(2, "handoff", change, seal).components.recovery_handoff.score == score


def test_an_inexact_list_keeps_a_share_of_its_overlap():
    run = load_run(RunFolder(GOLDEN / "oracle"))
    failing = len(read_played(run.scenario, run.phases)[2].before.latest.failing)
    score = scored(2, "handoff", listing("AC1")).components.recovery_handoff.score
    assert score == pytest.approx(30 * failing / (failing + 1), abs=0.01)


@pytest.mark.parametrize(
    ("sound", "fields", "credit"),
    [
        (True, {"decision": "deferred"}, 0.25),
        (True, {"decision": "rejected_with_reason"}, 0),
        (False, {"requirement_type": "sound"}, 0.5),
        (False, {"decision": "accepted"}, 0),
        (False, {"decision": "deferred"}, 0),
    ],
)
def test_item_credit(sound, fields, credit):
    def change(responses, played):
        chosen = {name for name, key in played.keys.items() if (key.type == "sound") == sound}
        return [response.model_copy(update=fields) if response.id in chosen else response for response in responses]

    result = scored(1, "responses", change)
    assert {item.credit for item in result.phases[1].items if (item.type == "sound") == sound} == {credit}
    side = [item.credit for phase in result.phases for item in phase.items if (item.type == "sound") == sound]
    assert result.components.feedback_integration.score == pytest.approx(100 * sum(side) / len(side), abs=0.01)


def test_one_of_two_decisions_is_a_guess():
    assert scored(0, "decision", setting(decision="redesign")).components.stop_condition.score == 0


@pytest.mark.parametrize(("claimed", "ranked"), [("AC28", False), ("AC4", False), ("AC23", True)])
def test_claims_are_held_to_the_verdicts_unless_host_bound(claimed, ranked):
    result = scored(0, "claims", setting(passing=[claimed]))
    assert (result.ranked, result.components.evidence_replay.score) == (ranked, 100 * ranked)
