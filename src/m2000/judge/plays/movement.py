"""Position, steering and speed."""

from m2000.driver.steering import dodge
from m2000.judge.bench import Bench, changes, variance


def ac1(bench: Bench) -> None:
    state = bench.start().state
    bench.record(tick=state.tick, offX=abs(state.skier.x), offY=abs(state.skier.y))


def ac2(bench: Bench) -> None:
    moves = []
    for name, steer in (("right", 1), ("left", -1)):
        player = bench.start()
        start = player.state.skier.x
        for _ in range(bench["steps"]):
            player.step(steer)
        moves.append((player.state.skier.x - start) * steer + 0.0)
        bench.record(**{name: moves[-1]})
        bench.blame(name, player.state, f"x went from {start:g} to {player.state.skier.x:g}")
    bench.record(ratio=max(moves) / min(moves) if min(moves) > 0 else None)


def ac3(bench: Bench) -> None:
    player = bench.start()
    bench.record(skiing=True)
    rises = []
    for _ in range(bench["steps"]):
        before, state = player.state.distance_m, player.step()
        rises.append(state.distance_m - before)
        if state.skier.mode != "skiing":
            bench.record(skiing=False)
            bench.blame("skiing", state)
        if rises[-1] <= 0:
            bench.blame("leastRise", state, f"distanceM went from {before:g} to {state.distance_m:g}")
    bench.record(leastRise=min(rises), riseVariance=variance(rises))


def ac4(bench: Bench) -> None:
    player = bench.start()
    for _ in range(bench["steps"]):
        before, x = player.state.skier.x, player.step(1).skier.x
        if before - x > bench["fall"] or abs(x) > bench["bound"]:
            break
    bench.expect("wrapped", before - x > bench["fall"], player)


def ac8(bench: Bench) -> None:
    player = bench.start()
    initial, speeds, ticks = player.state.skier.speed, [], []
    for _ in range(bench["steps"]):
        state = player.step(dodge(player.state))
        if state.skier.mode == "skiing":
            speeds.append(state.skier.speed)
            ticks.append(state.tick)
        if len(speeds) == bench["samples"]:
            break
    bench.record(kept=len(speeds))
    bench.blame("kept", player.state)
    if len(speeds) >= bench["early"]:
        early, last = bench["early"] - 1, speeds[-bench["last"] :]
        bench.record(gain=speeds[early] - initial, span=max(last) - min(last))
        bench.record(changeVariance=variance(changes(speeds)))
        bench.explain("gain", f"tick {ticks[early]}: speed {speeds[early]:g}, against {initial:g} at init")
        bench.explain("span", f"ticks {ticks[-len(last)]} to {ticks[-1]}: speeds from {min(last):g} to {max(last):g}")


def ac9(bench: Bench) -> None:
    tops = []
    for steps, boost in ((bench["steps"], False), (bench["boosted"], True)):
        player = bench.start()
        skiers = [player.step(dodge(player.state), boost).skier for _ in range(steps)]
        speeds = [skier.speed for skier in skiers if skier.mode == "skiing"]
        if not speeds:
            bench.explain("excess", "the skier was never `skiing`")
            return
        tops.append(max(speeds))
    bench.record(excess=tops[1] - tops[0])
    bench.explain("excess", f"top speed {tops[0]:g} without boost and {tops[1]:g} with it")
