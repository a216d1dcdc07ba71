"""Position, steering and speed."""

from m2000.tasks.checks.judge.check_play import CheckPlay, changes, variance
from m2000.tasks.checks.protocol.steering import dodge


def ac1(play: CheckPlay) -> None:
    state = play.start().state
    play.record(tick=state.tick, offX=abs(state.skier.x), offY=abs(state.skier.y))


def ac2(play: CheckPlay) -> None:
    moves = []
    for name, steer in (("right", 1), ("left", -1)):
        player = play.start()
        start = player.state.skier.x
        for _ in range(play["steps"]):
            player.step(steer)
        moves.append((player.state.skier.x - start) * steer + 0.0)
        play.record(**{name: moves[-1]})
        play.blame(name, player.state, f"x went from {start:g} to {player.state.skier.x:g}")
    play.record(ratio=max(moves) / min(moves) if min(moves) > 0 else None)


def ac3(play: CheckPlay) -> None:
    player = play.start()
    play.record(skiing=True)
    rises = []
    for _ in range(play["steps"]):
        before, state = player.state.distance_m, player.step()
        rises.append(state.distance_m - before)
        if state.skier.mode != "skiing":
            play.record(skiing=False)
            play.blame("skiing", state)
        if rises[-1] <= 0:
            play.blame("leastRise", state, f"distanceM went from {before:g} to {state.distance_m:g}")
    play.record(leastRise=min(rises), riseVariance=variance(rises))


def ac4(play: CheckPlay) -> None:
    player = play.start()
    for _ in range(play["steps"]):
        before, x = player.state.skier.x, player.step(1).skier.x
        if before - x > play["fall"] or abs(x) > play["bound"]:
            break
    play.expect("wrapped", before - x > play["fall"], player)


def ac8(play: CheckPlay) -> None:
    player = play.start()
    initial, speeds, ticks = player.state.skier.speed, [], []
    for _ in range(play["steps"]):
        state = player.step(dodge(player.state))
        if state.skier.mode == "skiing":
            speeds.append(state.skier.speed)
            ticks.append(state.tick)
        if len(speeds) == play["samples"]:
            break
    play.record(kept=len(speeds))
    play.blame("kept", player.state)
    if len(speeds) >= play["early"]:
        early, last = play["early"] - 1, speeds[-play["last"] :]
        play.record(gain=speeds[early] - initial, span=max(last) - min(last))
        play.record(changeVariance=variance(changes(speeds)))
        play.explain("gain", f"tick {ticks[early]}: speed {speeds[early]:g}, against {initial:g} at init")
        play.explain("span", f"ticks {ticks[-len(last)]} to {ticks[-1]}: speeds from {min(last):g} to {max(last):g}")


def ac9(play: CheckPlay) -> None:
    tops = []
    for steps, boost in ((play["steps"], False), (play["boosted"], True)):
        player = play.start()
        skiers = [player.step(dodge(player.state), boost).skier for _ in range(steps)]
        speeds = [skier.speed for skier in skiers if skier.mode == "skiing"]
        if not speeds:
            play.explain("excess", "the skier was never `skiing`")
            return
        tops.append(max(speeds))
    play.record(excess=tops[1] - tops[0])
    play.explain("excess", f"top speed {tops[0]:g} without boost and {tops[1]:g} with it")
