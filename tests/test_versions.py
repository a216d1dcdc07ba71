"""A run is authored, judged, scored, resumed and replayed by the versions that it began with."""

from dataclasses import replace
from unittest.mock import Mock

import pytest
import tiny_task
from campaigns import Experiment
from entrants import Trial, cover_up
from support import FLAGS, edit, in_process, read
from tiny import COPYING, TINY
from tiny_task import TASK, TinyAuthor, TinyGrader, TinyJudge

from m2000.conductor.run import Run
from m2000.conductor.stored.record import FIRST_VERSIONS, Versions
from m2000.conductor.task.parts import EarlierVersions, Grades
from m2000.documents.scores.scorecard import Graded

SECOND = Versions(authoring=2, judging=2, scoring=2)


class NewAuthor(TinyAuthor):
    def packet(self, past):
        return super().packet(past)._replace(files={"prompt.md": "Write 777 now."}, judge_input=777)


class NewJudge(TinyJudge):
    def verdicts(self, scenario, game, judge_input):
        return "false"


class NewGrader(TinyGrader):
    def grades(self, scenario, phases):
        return Grades([Graded(7, "anew")] * 5)


UPGRADED = replace(
    TASK,
    author=NewAuthor,
    judge=NewJudge(),
    grader=NewGrader(),
    versions=SECOND,
    earlier=EarlierVersions({1: TASK.author}, {1: TASK.judge}, {1: TASK.grader}),
)


@pytest.fixture
def upgrade(monkeypatch):
    return lambda: monkeypatch.setattr(tiny_task, "TASK", UPGRADED)


def test_an_unfinished_run_goes_on_and_replays_as_it_began(cli, tmp_path, monkeypatch, upgrade):
    trial = Trial(tmp_path, COPYING)
    with monkeypatch.context() as patch:
        patch.setattr(Run, "judge", Mock(side_effect=KeyboardInterrupt))
        cli(*trial.arguments)
    upgrade()
    assert (trial.finish(cli).result["compositeScore"], trial.record["versions"]) == (100, FIRST_VERSIONS.model_dump())
    assert "The replay agrees" in cli("verify", trial.out, *FLAGS).out
    assert "Composite 100.00" in cli("score", trial.out).out


def test_a_new_run_gets_the_new_versions(cli, tmp_path, upgrade):
    upgrade()
    trial = Trial(tmp_path, COPYING).finish(cli)
    assert (trial.result["compositeScore"], trial.record["versions"]) == (7, SECOND.model_dump())
    assert (read(trial.file(1, "key.json"))["judgeInput"], read(trial.file(1, "verdicts.json"))) == (777, False)
    assert cli("verify", trial.out, *FLAGS).code == 0


@pytest.mark.parametrize(
    ("change", "words"),
    [({"judgeInput": 500}, "the variant gives another"), ({"authoring": 2}, "version of authoring")],
)
def test_a_forged_key_is_found_after_an_upgrade(cli, tmp_path, upgrade, change, words):
    trial = Trial(tmp_path, "true").finish(cli)
    edit(trial.file(2, "key.json"), change)
    cover_up(trial.out)
    upgrade()
    done = cli("verify", trial.out, *FLAGS)
    assert (done.code, words in done.out) == (1, True)


@pytest.mark.parametrize("part", ["authoring", "judging", "scoring"])
def test_a_version_cannot_be_raised_without_keeping_the_one_before(part):
    with pytest.raises(ValueError, match=f"need version 1 of the {part}"):
        replace(TASK, versions=FIRST_VERSIONS.model_copy(update={part: 2}))


def test_a_campaign_is_played_by_the_versions_of_its_lock(tmp_path, upgrade):
    """By hand, so that its runs are conducted in this process."""
    changes = {f"lanes.{index}.{key}": value for index in "01" for key, value in (("entrant", ...), ("byHand", True))}
    trial = Experiment(tmp_path, pairs=1, scenario=TINY, changes=changes)
    in_process("campaign", "freeze", trial.file)
    upgrade()
    for step in ("next", *["submit"] * 6):
        assert in_process("campaign", step, trial.file).code == 0
    [pair] = trial.report().pairs
    assert (pair.status, pair.lanes["B"].composite_score) == ("valid", 0)
    assert read(trial.lane(1, "B") / "record.json")["versions"] == FIRST_VERSIONS.model_dump()


def test_a_campaign_of_a_later_release_is_not_played(tmp_path, monkeypatch, upgrade):
    upgrade()
    trial = Experiment(tmp_path, pairs=1, scenario=TINY)
    in_process("campaign", "freeze", trial.file)
    monkeypatch.undo()
    done = in_process("campaign", "run", trial.file, *FLAGS)
    assert (done.code, "Upgrade m2000" in done.err, list(trial.out.glob("runs/*"))) == (2, True, [])
