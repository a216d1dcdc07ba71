"""Checks that play the same game twice. The processes run in step, so no history is kept."""

from collections.abc import Iterable

from m2000.contracts.text import quoted
from m2000.driver.player import Player
from m2000.driver.steering import patterned
from m2000.judge.bench import Bench
from m2000.protocol.canonical import Checksum, canonical, decode_inputs, first_difference
from m2000.protocol.messages import Keys, Replay


def _agree(bench: Bench, one: Player, other: Player, measure: str = "equal") -> bool:
    if one.reply == other.reply:
        return True
    if difference := first_difference(one.fields(), other.fields()):
        bench.record(**{measure: False})
        bench.blame(measure, one.state, difference)
    return difference is None


def _step_both(bench: Bench, one: Player, other: Player, keys: Keys) -> bool:
    one.step(*keys)
    other.step(*keys)
    return _agree(bench, one, other)


def determinism(bench: Bench) -> None:
    one, other = bench.start(), bench.start()
    bench.record(equal=True)
    _agree(bench, one, other)
    for t, keys in enumerate(patterned(bench["pattern"], bench["steps"])):
        _step_both(bench, one, other, keys)
        if t % bench["state_period"] == 0:
            one.look()
            other.look()
            _agree(bench, one, other)
    one.reset(bench.seed)
    other.reset(bench.seed)
    _agree(bench, one, other)
    for keys in patterned(bench["further_pattern"], bench["further"]):
        _step_both(bench, one, other, keys)


def ac5(bench: Bench) -> None:
    players = [bench.start(), bench.start(), bench.start(bench.seed + 1)]
    bench.record(listed=True, repeats=True, varies=False)
    bench.explain("varies", f"seeds {bench.seed} and {bench.seed + 1} lay out the same obstacles")
    most = 0
    for _ in range(bench["steps"]):
        states = [player.step() for player in players]
        sent = [player.fields() for player in players]
        if not all("obstacles" in fields for fields in sent):
            bench.record(listed=False)
            bench.blame("listed", states[0], "the state has no `obstacles`")
            return
        first, second, third = ({"obstacles": fields["obstacles"]} for fields in sent)
        most = max(most, len(states[0].obstacles))
        if difference := first_difference(first, second):
            bench.record(repeats=False)
            bench.blame("repeats", states[0], difference)
        if canonical(first) != canonical(third):
            bench.record(varies=True)
    bench.record(most=most)


def ac16(bench: Bench) -> None:
    used = bench.start()
    for keys in patterned(bench["pattern"], bench["steps"]):
        used.step(*keys)
    state = used.reset(bench.seed)
    bench.record(tick=state.tick, distance=abs(state.distance_m), style=abs(state.style), equal=True)
    bench.expect("fresh", state.monster is None and not state.game_over, used)
    new = bench.start()
    for keys in patterned(bench["further_pattern"], bench["further"]):
        _step_both(bench, used, new, keys)
        if used.state.obstacles:
            bench.record(furnished=True)


def ac20(bench: Bench) -> None:
    one, other = bench.start(), bench.start()
    bench.record(equal=all(_step_both(bench, one, other, keys) for keys in patterned(bench["pattern"], bench["steps"])))


def ac26(bench: Bench) -> None:
    one, other = bench.start(), bench.start()
    first, second, opening = Checksum(), Checksum(), b""
    bench.record(same=True, matches=False, reproduces=False)
    for keys in patterned(bench["pattern"], bench["steps"]):
        one.step(*keys)
        other.step(*keys)
        text = canonical(one.fields())
        first.add(text)
        second.add(text if _agree(bench, one, other, "same") else canonical(other.fields()))
        opening = opening or text
    replay = one.replay(bench["steps"])
    bench.record(answered=replay is not None)
    if replay is None:
        for measure in ("matches", "reproduces"):
            bench.explain(measure, "`replay` was refused, or its reply lacks one of the five fields")
        return
    bench.record(matches=replay.state_checksum in (str(first), str(second)))
    bench.explain(
        "matches",
        f"the driver sent {quoted(replay.state_checksum, 80)}, the judge computed {first}, "
        f"and the first canonical text starts {opening[:160].decode(errors='ignore')}",
    )
    _reproduce(bench, replay)


def _reproduce(bench: Bench, replay: Replay) -> None:
    try:
        inputs = decode_inputs(replay.input_sequence)
    except ValueError as error:
        bench.record(malformed=True)
        bench.explain("malformed", str(error))
        return
    if not inputs or len(inputs) != replay.end_tick - replay.start_tick:
        bench.explain("reproduces", f"{len(inputs)} inputs for ticks {replay.start_tick} to {replay.end_tick}")
        return
    checksum = _checksum_of(bench.start(replay.seed), inputs)
    bench.record(reproduces=checksum == replay.state_checksum)
    bench.explain(
        "reproduces", f"the inputs from seed {replay.seed} give {checksum}, which is not the driver's checksum"
    )


def _checksum_of(player: Player, inputs: Iterable[Keys]) -> str:
    checksum = Checksum()
    for keys in inputs:
        player.step(*keys)
        checksum.add(canonical(player.fields()))
    return str(checksum)
