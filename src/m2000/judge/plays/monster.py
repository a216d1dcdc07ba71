"""The monster: spawning, chasing, eating and fleeing."""

from collections.abc import Iterator

from m2000.driver.player import Player
from m2000.driver.steering import distance, flee
from m2000.judge.bench import Bench
from m2000.protocol.messages import State


def _coasting(player: Player, steps: int) -> Iterator[State]:
    return (player.step() for _ in range(steps))


def _past_the_line(bench: Bench) -> float | None:
    """How far past the line the skier is when the monster appears."""
    player = bench.start()
    if not bench.expect("appeared", any(state.monster for state in _coasting(player, bench["steps"])), player):
        return None
    for measure in ("overshoot", "error"):
        bench.blame(measure, player.state, f"the monster appeared at distanceM {player.state.distance_m:.10g}")
    return player.state.distance_m - float(bench["line"])


def ac12(bench: Bench) -> None:
    bench.record(overshoot=_past_the_line(bench))


def ac22(bench: Bench) -> None:
    if (overshoot := _past_the_line(bench)) is not None:
        bench.record(error=abs(overshoot))


def _hunt_begins(bench: Bench, player: Player, states: Iterator[State]) -> bool:
    line = bench["line"]
    return bench.expect("appeared", any(state.monster and state.distance_m >= line for state in states), player)


def ac13(bench: Bench) -> None:
    player = bench.start()
    if not _hunt_begins(bench, player, _coasting(player, bench["steps"])):
        return
    first = player.state
    seen = [(first.monster, first.skier), *((s.monster, s.skier) for s in _coasting(player, bench["further"]))]
    gaps = [distance(monster, skier) for monster, skier in seen if monster]
    closed = gaps[0] - min(gaps)
    bench.expect("chased", any(monster and monster.mode == "chasing" for monster, _ in seen), player)
    bench.record(closed=closed, closedShare=closed / gaps[0] if gaps[0] else None)
    bench.blame("closed", first, f"the monster appeared {gaps[0]:g} away and never came nearer than {min(gaps):g}")


def _is_eaten(state: State) -> bool:
    return state.skier.mode == "eaten" and state.game_over


def ac14(bench: Bench) -> None:
    player = bench.start()
    states = _coasting(player, bench["steps"])
    if _hunt_begins(bench, player, states):
        bench.expect("eaten", _is_eaten(player.state) or any(map(_is_eaten, states)), player)
        bench.record(announced=any("eat" in event or "monster" in event for event in player.state.events))


def ac15(bench: Bench) -> None:
    player = bench.start()
    ended, first_gap, gain = False, None, 0.0
    for state in _coasting(player, bench["steps"]):
        ended = ended or state.skier.mode == "eaten" or state.game_over
        if ended and state.monster and state.monster.mode == "fleeing":
            gap = distance(state.monster, state.skier)
            first_gap = gap if first_gap is None else first_gap
            if (gain := gap - first_gap) > bench["gain"]:
                break
    bench.expect("ended", ended, player)
    bench.expect("fled", gain > bench["gain"], player)
    bench.record(gain=gain)


def ac19(bench: Bench) -> None:
    player = bench.start_challenge()
    appeared = bench.expect("appeared", any(state.monster for state in _coasting(player, bench["steps"])), player)
    if not appeared and bench.measured["refused"]:
        return
    counts, previous = {"stuck": 0, "teleports": 0, "far": 0}, None
    for _ in range(bench["rounds"]):
        state = player.step(flee(player.look()), boost=True)
        if state.monster is None:
            continue
        if previous:
            move = distance(previous, state.monster)
            if fault := "teleports" if move > bench["teleport"] else "stuck" if move < bench["stuck"] else None:
                counts[fault] += 1
                bench.blame(fault, state, f"the monster moved {move:g}, to ({state.monster.x:g}, {state.monster.y:g})")
        previous = state.monster
        if distance(previous, state.skier) > bench["far"]:
            counts["far"] += 1
        else:
            bench.blame("far", state, f"the monster is within {distance(previous, state.skier):.3g} of the skier")
        if state.skier.mode == "eaten":
            break
    bench.record(**counts)
