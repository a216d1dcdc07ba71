"""The conductor and campaigns know no game: they serve a task that exists only in these tests."""

from unittest.mock import Mock

from campaigns import Experiment
from entrants import Trial
from support import FLAGS, read
from tiny import COPYING, TINY, Tiny


def test_it_is_conducted_resumed_and_verified(cli, tmp_path, monkeypatch):
    trial = Trial(tmp_path, f"[ $phase = 3 ] || {COPYING}")
    with monkeypatch.context() as patch:
        patch.setattr(Tiny, "verdicts", Mock(side_effect=["true", KeyboardInterrupt]))
        assert cli(*trial.arguments).code == 130
    assert not list(trial.out.glob("phases/*/key.json"))
    assert (trial.finish(cli).result["compositeScore"], trial.result["ranked"]) == (66.67, True)
    assert "phase 1" not in trial.done.err
    assert "66.67" in (trial.out / "report.html").read_text()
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
