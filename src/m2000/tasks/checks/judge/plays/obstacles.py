"""Crashes, near misses, ramps and style."""

from collections.abc import Iterator

from m2000.tasks.checks.judge.check_play import CheckPlay
from m2000.tasks.checks.protocol.messages import SOLID, State
from m2000.tasks.checks.protocol.player import Player
from m2000.tasks.checks.protocol.steering import RAMP, aim, aim_unless_down, crossed, distance, graze

_EFFECTS = {"particle_spawn", "screen_shake"}
_MOST_EVENTS = 1000


def _until_crash(play: CheckPlay, player: Player) -> int | None:
    """Aim at obstacles until the skier is down. Returns the steps that are left."""
    for left in reversed(range(play["steps"])):
        if player.step(aim(player.state)).skier.mode == "crashed":
            play.record(crashed=True)
            return left
    play.expect("crashed", False, player)
    return None


def ac6(play: CheckPlay) -> None:
    player = play.start()
    if _until_crash(play, player) is None:
        return
    crash = player.state
    furthest = max((player.step() for _ in range(play["further"])), key=lambda state: state.distance_m)
    play.record(slide=furthest.distance_m - crash.distance_m)
    play.record(announced="collision" in crash.events or "crash" in crash.events)
    moved = f"distanceM is {furthest.distance_m:g}, after a crash at {crash.distance_m:g} on tick {crash.tick}"
    play.blame("slide", furthest, moved)


def ac7(play: CheckPlay) -> None:
    player = play.start()
    left = _until_crash(play, player)
    if left is None:
        return
    fall = player.state.tick
    states = (player.step() for _ in range(left))
    play.expect("recovered", any(s.skier.mode == "skiing" and s.tick > fall + play["wait"] for s in states), player)
    play.record(downTicks=player.state.tick - fall)


def _over_a_ramp(player: Player, steps: int) -> Iterator[tuple[State, int | None]]:
    """Each state on the way to a ramp and after it, with the tick of the first take-off."""
    take_off = None
    for _ in range(steps):
        state = player.step(aim(player.state, RAMP) if take_off is None else 0, jump=True)
        if take_off is None and state.skier.mode == "airborne":
            take_off = state.tick
        yield state, take_off


def ac10(play: CheckPlay) -> None:
    player = play.start()
    for state, take_off in _over_a_ramp(player, play["steps"]):
        if landed := take_off is not None and state.skier.mode == "skiing" and state.tick > take_off:
            break
    play.expect("flew", take_off is not None, player)
    play.expect("landed", landed, player)


def ac11(play: CheckPlay) -> None:
    player = play.start()
    initial = top = player.state.style
    for state, take_off in _over_a_ramp(player, play["steps"]):
        top = max(top, state.style)
        if rewarded := take_off is not None and state.skier.mode == "skiing" and state.style > initial:
            break
    play.record(gain=top - initial)
    if not rewarded:
        flight = "the skier never took off" if take_off is None else f"the first take-off was on tick {take_off}"
        play.blame("rewarded", state, f"style is {state.style:g}, against {initial:g} at init; {flight}")
    if not play.expect("rewarded", rewarded, player):
        return
    player = play.start()
    upright = player.state.style
    for _ in range(play["steps"]):
        state = player.step(aim(player.state))
        if state.skier.mode != "crashed":
            upright = state.style
        elif state.style < upright:
            play.record(loss=upright - state.style)
            return
        else:
            play.blame("loss", state, f"a crash left style at {state.style:g}, from {upright:g}")
    play.explain("loss", "the skier never crashed")


def ac17(play: CheckPlay) -> None:
    player = play.start_challenge()
    later, side, tunnels, hits = player.look(), play["side"], 0, 0
    for _ in range(play["steps"]):
        earlier, later = later, player.step(aim(later, ("tree", "rock")), boost=True)
        if later.skier.mode == "crashed":
            hits += 1
            continue
        x = earlier.skier.x
        for obstacle in crossed([o for o in earlier.obstacles if abs(o.x - x) < side], earlier, later):
            tunnels += 1
            passed = f"passed the {obstacle}, {abs(obstacle.x - x):.3g} to the side, while {later.skier.mode}"
            play.blame("tunnels", later, passed)
    play.record(tunnels=tunnels, hits=hits)
    play.blame("hits", later)


def ac21(play: CheckPlay) -> None:
    player = play.start_challenge()
    crashes = recoveries = last_crash = 0
    first = greatest = -1
    for _ in range(play["rounds"]):
        earlier = player.look()
        later = player.step(aim_unless_down(earlier))
        if later.skier.mode == "crashed" and earlier.skier.mode != "crashed":
            crashes, last_crash = crashes + 1, later.tick
        elif later.skier.mode == "skiing" and crashes > recoveries:
            recoveries += 1
        if later.memory_bytes > greatest:
            greatest = later.memory_bytes
            first = greatest if first < 0 else first
            if greatest > first + first // 10 if first else greatest >= play["memory"]:
                play.blame("memoryFine", later, f"memoryBytes is {greatest}, from {first} at first")
    play.record(crashes=crashes, recoveries=recoveries, nineTenths=crashes * 9 // 10)
    play.record(sampled=first >= 0, memoryFine="memoryFine" not in play.places)
    play.blame("crashes", later)
    play.explain("recoveries", f"tick {last_crash}: the last crash; at the end the skier is {later.skier.mode}")


def ac24(play: CheckPlay) -> None:
    player = play.start()
    close = near = unfair = 0
    for _ in range(play["rounds"]):
        earlier = player.look()
        later = player.step(graze(earlier))
        x, margin = later.skier.x, play["margin"]
        beside = [o for o in earlier.obstacles if o.half_width < abs(o.x - x) < o.half_width + margin]
        passed = crossed(beside, earlier, later)
        close += len(passed)
        if passed and "near_miss" in later.events:
            near += 1
        elif passed:
            play.blame("near", later, f"a close pass of the {passed[0]} had no `near_miss` event")
        if later.skier.mode == "crashed":
            solids = (obstacle for obstacle in later.obstacles if obstacle.type in SOLID)
            nearest = min(solids, key=lambda obstacle: distance(obstacle, later.skier), default=None)
            if nearest is None or distance(nearest, later.skier) > nearest.half_width + play["slack"]:
                unfair += 1
                gap = f"{distance(nearest, later.skier):.3g} from the {nearest}" if nearest else "with no solid listed"
                play.blame("unfair", later, f"crashed {gap}")
    play.record(close=close, near=near, unfair=unfair)
    play.explain("near", f"graze made only {close} close passes")


def ac28(play: CheckPlay) -> None:
    player = play.start()
    seen: set[int] = set()
    effects: set[str] = set()
    for _ in range(play["rounds"]):
        events = player.step(aim_unless_down(player.look(), RAMP), jump=True).events
        effects |= _EFFECTS.intersection(events)
        if len(seen) < _MOST_EVENTS:
            seen.update(map(hash, events))
    play.record(picturesProven=False, events=len(seen), effects=len(effects))
