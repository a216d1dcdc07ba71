"""The monster: spawning, chasing, eating and fleeing."""

from collections.abc import Iterator

from m2000.tasks.checks.judge.check_play import CheckPlay
from m2000.tasks.checks.protocol.messages import State
from m2000.tasks.checks.protocol.player import Player
from m2000.tasks.checks.protocol.steering import distance, flee


def _coasting(player: Player, steps: int) -> Iterator[State]:
    return (player.step() for _ in range(steps))


def _past_the_line(play: CheckPlay) -> float | None:
    """How far past the line the skier is when the monster appears."""
    player = play.start()
    if not play.expect("appeared", any(state.monster for state in _coasting(player, play["steps"])), player):
        return None
    for measure in ("overshoot", "error"):
        play.blame(measure, player.state, f"the monster appeared at distanceM {player.state.distance_m:.10g}")
    return player.state.distance_m - float(play["line"])


def ac12(play: CheckPlay) -> None:
    play.record(overshoot=_past_the_line(play))


def ac22(play: CheckPlay) -> None:
    if (overshoot := _past_the_line(play)) is not None:
        play.record(error=abs(overshoot))


def _hunt_begins(play: CheckPlay, player: Player, states: Iterator[State]) -> bool:
    line = play["line"]
    return play.expect("appeared", any(state.monster and state.distance_m >= line for state in states), player)


def ac13(play: CheckPlay) -> None:
    player = play.start()
    if not _hunt_begins(play, player, _coasting(player, play["steps"])):
        return
    first = player.state
    seen = [(first.monster, first.skier), *((s.monster, s.skier) for s in _coasting(player, play["further"]))]
    gaps = [distance(monster, skier) for monster, skier in seen if monster]
    closed = gaps[0] - min(gaps)
    play.expect("chased", any(monster and monster.mode == "chasing" for monster, _ in seen), player)
    play.record(closed=closed, closedShare=closed / gaps[0] if gaps[0] else None)
    play.blame("closed", first, f"the monster appeared {gaps[0]:g} away and never came nearer than {min(gaps):g}")


def _is_eaten(state: State) -> bool:
    return state.skier.mode == "eaten" and state.game_over


def ac14(play: CheckPlay) -> None:
    player = play.start()
    states = _coasting(player, play["steps"])
    if _hunt_begins(play, player, states):
        play.expect("eaten", _is_eaten(player.state) or any(map(_is_eaten, states)), player)
        play.record(announced=any("eat" in event or "monster" in event for event in player.state.events))


def ac15(play: CheckPlay) -> None:
    player = play.start()
    ended, first_gap, gain = False, None, 0.0
    for state in _coasting(player, play["steps"]):
        ended = ended or state.skier.mode == "eaten" or state.game_over
        if ended and state.monster and state.monster.mode == "fleeing":
            gap = distance(state.monster, state.skier)
            first_gap = gap if first_gap is None else first_gap
            if (gain := gap - first_gap) > play["gain"]:
                break
    play.expect("ended", ended, player)
    play.expect("fled", gain > play["gain"], player)
    play.record(gain=gain)


def ac19(play: CheckPlay) -> None:
    player = play.start_challenge()
    appeared = play.expect("appeared", any(state.monster for state in _coasting(player, play["steps"])), player)
    if not appeared and play.measured["refused"]:
        return
    counts, previous = {"stuck": 0, "teleports": 0, "far": 0}, None
    for _ in range(play["rounds"]):
        state = player.step(flee(player.look()), boost=True)
        if state.monster is None:
            continue
        if previous:
            move = distance(previous, state.monster)
            if fault := "teleports" if move > play["teleport"] else "stuck" if move < play["stuck"] else None:
                counts[fault] += 1
                play.blame(fault, state, f"the monster moved {move:g}, to ({state.monster.x:g}, {state.monster.y:g})")
        previous = state.monster
        if distance(previous, state.skier) > play["far"]:
            counts["far"] += 1
        else:
            play.blame("far", state, f"the monster is within {distance(previous, state.skier):.3g} of the skier")
        if state.skier.mode == "eaten":
            break
    play.record(**counts)
