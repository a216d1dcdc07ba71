"""Checks that time the game's steps. They run while no other check does."""

from time import perf_counter

from m2000.tasks.checks.judge.check_play import CheckPlay, changes, mean, percentile, variance
from m2000.tasks.checks.protocol.messages import Metrics, State
from m2000.tasks.checks.protocol.player import Player


class _Stopwatch:
    def __init__(self, player: Player) -> None:
        self._player = player
        self.times: list[float] = []

    def step(self, steer: int = 0) -> State:
        start = perf_counter()
        state = self._player.step(steer)
        self.times.append((perf_counter() - start) * 1000)
        return state

    def report(self, play: CheckPlay) -> None:
        """Record those statistics of the step times that the check declares."""
        times, slowest = self.times, max(self.times)
        statistics = {
            "mean": mean(times),
            "max": slowest,
            "p95": percentile(times, 0.95),
            "p99": percentile(times, 0.99),
            "variance": variance(times),
            "drops": sum(time > play.check.given.get("drop", slowest) for time in times),
        }
        for name in statistics.keys() & play.check.measures.keys():
            play.record(**{name: statistics[name]})
            play.explain(name, f"step {times.index(slowest) + 1} was the slowest, at {slowest:.1f} ms")


def ac18(play: CheckPlay) -> None:
    watch = _Stopwatch(play.start_challenge())
    play.record(most=max(len(watch.step().obstacles) for _ in range(play["steps"])))
    watch.report(play)
    play.record(telemetry=play.start().state.quality is not None)


def ac23(play: CheckPlay) -> None:
    player = play.start()
    watch, moved = _Stopwatch(player), 0
    for _ in range(play["rounds"]):
        if player.look().skier.x != watch.step(1).skier.x:
            moved += 1
        else:
            play.blame("moved", player.state)
    play.record(moved=moved)
    watch.report(play)


def ac25(play: CheckPlay) -> None:
    player = play.start()
    watch = _Stopwatch(player)
    speeds = [player.state.skier.speed, *(watch.step(1).skier.speed for _ in range(play["steps"]))]
    play.record(changeVariance=variance(changes(speeds)))
    watch.report(play)


def ac27(play: CheckPlay) -> None:
    player = play.start_challenge()
    watch, profiling = _Stopwatch(player), True
    profiles: list[Metrics] = []
    most, peak, telemetry = 0, -1, False
    for _ in range(play["steps"]):
        state = watch.step()
        most, peak = max(most, len(state.obstacles)), max(peak, state.memory_bytes)
        telemetry = telemetry or state.quality is not None
        if profiling and (metrics := player.profile(1)):
            profiles.append(metrics)
            if metrics.total_allocations > 0:
                play.blame("allocations", state, f"`profile` reports {metrics.total_allocations} allocations")
        else:
            profiling = False
    per_step = [nanos for p in profiles if (nanos := max(p.avg_tick_nanos, p.p99_tick_nanos)) >= 0]
    if profiling and (metrics := player.profile(play["steps"])):
        profiles.append(metrics)
    else:
        play.explain("window", "`profile` was refused, or its reply lacks one of the nine integers")
    allocations = [p.total_allocations for p in profiles if p.total_allocations >= 0]
    peak = max([peak, *(p.peak_memory_bytes for p in profiles)])
    play.record(most=most, telemetry=telemetry, profiled=bool(profiles))
    play.record(allocations=sum(allocations) if allocations else None)
    play.record(peakReported=peak >= 0, peak=peak if peak >= 0 else None)
    watch.report(play)
    if profiles:
        last = profiles[-1]
        play.record(
            window=last.window_ticks,
            avgNanos=last.avg_tick_nanos if last.avg_tick_nanos >= 0 else mean(per_step),
            p99Nanos=last.p99_tick_nanos if last.p99_tick_nanos >= 0 else percentile(per_step, 0.99),
        )
