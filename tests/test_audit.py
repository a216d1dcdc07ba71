"""The audit fails imitations, each for its own reason, and clears honest games however weak."""

import pytest
from games import audit_in_memory

from m2000.tasks.checks.calibration import practice_game
from m2000.tasks.checks.calibration.practice_game import FAULTS, PracticeGame, PracticeObstacle


class NothingSolid(PracticeGame):
    def meet(self, obstacle):
        if obstacle.kind == "ramp":
            super().meet(obstacle)

    def fall(self):
        self.mode, self.timer, self.speed = "crashed", 6, 0.0


class TimerCrashes(NothingSolid):
    def step(self, *keys):
        super().step(*keys)
        if self.tick % 40 == 0 and self.mode == "skiing":
            self.fall()


class ObstacleAppearsAtCrash(TimerCrashes):
    def fall(self):
        super().fall()
        self.slope.obstacles.append(PracticeObstacle("rock", self.x, self.y))
        self.slope.text = ",".join(obstacle.text for obstacle in self.slope.obstacles)


class PublicSeedsOnly(PracticeGame):
    def meet(self, obstacle):
        if self.seed < 10_000:
            super().meet(obstacle)


class TimerFlights(PracticeGame):
    def meet(self, obstacle):
        if obstacle.kind != "ramp":
            super().meet(obstacle)

    def step(self, *keys):
        super().step(*keys)
        if self.tick % 23 == 0 and self.mode == "skiing":
            self.mode, self.timer = "airborne", 3


class EatenFromAfar(PracticeGame):
    def hunt(self, may_eat):
        if self.monster_mode != "chasing":
            super().hunt(may_eat)
        elif may_eat and self.y > 2020:
            self.monster_mode, self.mode, self.timer = "eating", "eaten", 6


@pytest.mark.long
@pytest.mark.parametrize(
    ("fake", "code", "mechanic"),
    [
        (TimerCrashes, "crash-without-obstacle", "collisions"),
        (ObstacleAppearsAtCrash, "crash-without-obstacle", "collisions"),
        (PublicSeedsOnly, "no-crash-head-on", "collisions"),
        (PublicSeedsOnly, "mechanic-unseen", "ramps"),
        (TimerFlights, "flight-without-ramp", "ramps"),
        (EatenFromAfar, "eaten-from-afar", "monster"),
    ],
)
def test_fake_is_caught(monkeypatch, fake, code, mechanic):
    monkeypatch.setattr(practice_game, "PracticeGame", fake)
    report = audit_in_memory()
    assert not report.passed
    assert (code, mechanic) in [(finding.code, finding.mechanic) for finding in report.findings]
    assert mechanic not in report.sound


def test_whole_game_is_found_real():
    report = audit_in_memory()
    assert (report.passed, report.sound) == (True, ["collisions", "monster", "ramps"])


@pytest.mark.parametrize("fault", FAULTS)
def test_weak_game_is_cleared(fault):
    assert audit_in_memory(fault).findings == []


def test_missing_mechanic_is_neither_accused_nor_vouched_for():
    report = audit_in_memory("flat-ramps", "toothless")
    assert (report.passed, report.sound) == (True, ["collisions"])
