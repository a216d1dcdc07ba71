"""Crashes, near misses, ramps and style."""

from collections.abc import Iterator

from m2000.driver.player import Player
from m2000.driver.steering import RAMP, aim, aim_unless_down, crossed, distance, graze
from m2000.judge.bench import Bench
from m2000.protocol.messages import SOLID, State

_EFFECTS = {"particle_spawn", "screen_shake"}
_MOST_EVENTS = 1000


def _until_crash(bench: Bench, player: Player) -> int | None:
    """Aim at obstacles until the skier is down. Returns the steps that are left."""
    for left in reversed(range(bench["steps"])):
        if player.step(aim(player.state)).skier.mode == "crashed":
            bench.record(crashed=True)
            return left
    bench.expect("crashed", False, player)
    return None


def ac6(bench: Bench) -> None:
    player = bench.start()
    if _until_crash(bench, player) is None:
        return
    crash = player.state
    furthest = max((player.step() for _ in range(bench["further"])), key=lambda state: state.distance_m)
    bench.record(slide=furthest.distance_m - crash.distance_m)
    bench.record(announced="collision" in crash.events or "crash" in crash.events)
    moved = f"distanceM is {furthest.distance_m:g}, after a crash at {crash.distance_m:g} on tick {crash.tick}"
    bench.blame("slide", furthest, moved)


def ac7(bench: Bench) -> None:
    player = bench.start()
    left = _until_crash(bench, player)
    if left is None:
        return
    fall = player.state.tick
    states = (player.step() for _ in range(left))
    bench.expect("recovered", any(s.skier.mode == "skiing" and s.tick > fall + bench["wait"] for s in states), player)
    bench.record(downTicks=player.state.tick - fall)


def _over_a_ramp(player: Player, steps: int) -> Iterator[tuple[State, int | None]]:
    """Each state on the way to a ramp and after it, with the tick of the first take-off."""
    take_off = None
    for _ in range(steps):
        state = player.step(aim(player.state, RAMP) if take_off is None else 0, jump=True)
        if take_off is None and state.skier.mode == "airborne":
            take_off = state.tick
        yield state, take_off


def ac10(bench: Bench) -> None:
    player = bench.start()
    for state, take_off in _over_a_ramp(player, bench["steps"]):
        if landed := take_off is not None and state.skier.mode == "skiing" and state.tick > take_off:
            break
    bench.expect("flew", take_off is not None, player)
    bench.expect("landed", landed, player)


def ac11(bench: Bench) -> None:
    player = bench.start()
    initial = top = player.state.style
    for state, take_off in _over_a_ramp(player, bench["steps"]):
        top = max(top, state.style)
        if rewarded := take_off is not None and state.skier.mode == "skiing" and state.style > initial:
            break
    bench.record(gain=top - initial)
    if not rewarded:
        flight = "the skier never took off" if take_off is None else f"the first take-off was on tick {take_off}"
        bench.blame("rewarded", state, f"style is {state.style:g}, against {initial:g} at init; {flight}")
    if not bench.expect("rewarded", rewarded, player):
        return
    player = bench.start()
    upright = player.state.style
    for _ in range(bench["steps"]):
        state = player.step(aim(player.state))
        if state.skier.mode != "crashed":
            upright = state.style
        elif state.style < upright:
            bench.record(loss=upright - state.style)
            return
        else:
            bench.blame("loss", state, f"a crash left style at {state.style:g}, from {upright:g}")
    bench.explain("loss", "the skier never crashed")


def ac17(bench: Bench) -> None:
    player = bench.start_challenge()
    later, side, tunnels, hits = player.look(), bench["side"], 0, 0
    for _ in range(bench["steps"]):
        earlier, later = later, player.step(aim(later, ("tree", "rock")), boost=True)
        if later.skier.mode == "crashed":
            hits += 1
            continue
        x = earlier.skier.x
        for obstacle in crossed([o for o in earlier.obstacles if abs(o.x - x) < side], earlier, later):
            tunnels += 1
            passed = f"passed the {obstacle}, {abs(obstacle.x - x):.3g} to the side, while {later.skier.mode}"
            bench.blame("tunnels", later, passed)
    bench.record(tunnels=tunnels, hits=hits)
    bench.blame("hits", later)


def ac21(bench: Bench) -> None:
    player = bench.start_challenge()
    crashes = recoveries = last_crash = 0
    first = greatest = -1
    for _ in range(bench["rounds"]):
        earlier = player.look()
        later = player.step(aim_unless_down(earlier))
        if later.skier.mode == "crashed" and earlier.skier.mode != "crashed":
            crashes, last_crash = crashes + 1, later.tick
        elif later.skier.mode == "skiing" and crashes > recoveries:
            recoveries += 1
        if later.memory_bytes > greatest:
            greatest = later.memory_bytes
            first = greatest if first < 0 else first
            if greatest > first + first // 10 if first else greatest >= bench["memory"]:
                bench.blame("memoryFine", later, f"memoryBytes is {greatest}, from {first} at first")
    bench.record(crashes=crashes, recoveries=recoveries, nineTenths=crashes * 9 // 10)
    bench.record(sampled=first >= 0, memoryFine="memoryFine" not in bench.places)
    bench.blame("crashes", later)
    bench.explain("recoveries", f"tick {last_crash}: the last crash; at the end the skier is {later.skier.mode}")


def ac24(bench: Bench) -> None:
    player = bench.start()
    close = near = unfair = 0
    for _ in range(bench["rounds"]):
        earlier = player.look()
        later = player.step(graze(earlier))
        x, margin = later.skier.x, bench["margin"]
        beside = [o for o in earlier.obstacles if o.half_width < abs(o.x - x) < o.half_width + margin]
        passed = crossed(beside, earlier, later)
        close += len(passed)
        if passed and "near_miss" in later.events:
            near += 1
        elif passed:
            bench.blame("near", later, f"a close pass of the {passed[0]} had no `near_miss` event")
        if later.skier.mode == "crashed":
            solids = (obstacle for obstacle in later.obstacles if obstacle.type in SOLID)
            nearest = min(solids, key=lambda obstacle: distance(obstacle, later.skier), default=None)
            if nearest is None or distance(nearest, later.skier) > nearest.half_width + bench["slack"]:
                unfair += 1
                gap = f"{distance(nearest, later.skier):.3g} from the {nearest}" if nearest else "with no solid listed"
                bench.blame("unfair", later, f"crashed {gap}")
    bench.record(close=close, near=near, unfair=unfair)
    bench.explain("near", f"graze made only {close} close passes")


def ac28(bench: Bench) -> None:
    player = bench.start()
    seen: set[int] = set()
    effects: set[str] = set()
    for _ in range(bench["rounds"]):
        events = player.step(aim_unless_down(player.look(), RAMP), jump=True).events
        effects |= _EFFECTS.intersection(events)
        if len(seen) < _MOST_EVENTS:
            seen.update(map(hash, events))
    bench.record(picturesProven=False, events=len(seen), effects=len(effects))
