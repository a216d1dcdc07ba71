"""m2000 knows no game: it serves a task of another package, which it finds by an entry point."""

from importlib.metadata import EntryPoint
from unittest.mock import Mock

import pytest
from campaigns import Experiment
from entrants import Trial
from support import FLAGS, read
from tiny import COPYING, TINY
from tiny_task import TinyJudge

import m2000
from m2000.conductor.task import registry


def test_it_is_conducted_resumed_and_verified(cli, tmp_path, monkeypatch):
    trial = Trial(tmp_path, f"[ $phase = 3 ] || {COPYING}")
    with monkeypatch.context() as patch:
        patch.setattr(TinyJudge, "verdicts", Mock(side_effect=["true", KeyboardInterrupt]))
        assert cli(*trial.arguments).code == 130
    assert not list(trial.out.glob("phases/*/key.json"))
    assert (trial.finish(cli).result["compositeScore"], trial.result["ranked"]) == (66.67, True)
    assert "phase 1" not in trial.done.err
    assert "66.67" in (trial.out / "report.html").read_text()
    files = [TINY, trial.out / "result.json", trial.out / "record.json", trial.file(1, "key.json")]
    assert list(map(m2000.validate, files)) == ["tiny", "task-result", "checked-record", "key"]
    assert "3 commits judged again" in cli("verify", trial.out, *FLAGS).out
    trial.file(3, "verdicts.json").write_text("true")
    assert "phase recovery, verdicts: recorded true, found false" in cli("verify", trial.out, *FLAGS).out


def test_a_verdict_is_reused_only_for_the_same_files_under_the_same_rules(cli, tmp_path):
    trial = Trial(tmp_path, f"[ $phase != 1 ] || {COPYING}").finish(cli)
    assert len({phase["seal"]["tree"] for phase in trial.record["phases"]}) == 1
    assert [read(trial.file(phase, "verdicts.json")) for phase in (1, 2, 3)] == [True, False, False]


def test_it_runs_as_a_campaign(tmp_path):
    report = Experiment(tmp_path, b=COPYING, scenario=TINY).run().report()
    assert [pair.status for pair in report.pairs] == ["valid", "valid"]
    assert report.tracks[0].differences == {"pair-1": 100, "pair-2": 100}


@pytest.mark.parametrize(
    ("value", "code", "words"),
    [(None, 2, "or install that task"), ("absent:TASK", 3, "cannot be loaded"), ("json:loads", 3, "is no Task")],
)
def test_a_task_that_is_absent_or_broken_is_named(cli, tmp_path, monkeypatch, value, code, words):
    entries = {name: entry for name, entry in registry._entry_points().items() if name != "tiny"}
    if value:
        entries["tiny"] = EntryPoint("tiny", value, registry.GROUP)
    monkeypatch.setattr(registry, "_entry_points", lambda: entries)
    done = cli(*Trial(tmp_path, "true").arguments)
    assert (done.code, words in done.err) == (code, True)
    assert registry.find_scenario("season-green").scenario_id == "season-green"
