"""Checks that play the same game twice. The processes run in step, so no history is kept."""

from collections.abc import Iterable

from m2000.documents.text import quoted
from m2000.tasks.checks.judge.check_play import CheckPlay
from m2000.tasks.checks.protocol.canonical import Checksum, canonical, decode_inputs, first_difference
from m2000.tasks.checks.protocol.messages import Keys, Replay
from m2000.tasks.checks.protocol.player import Player
from m2000.tasks.checks.protocol.steering import patterned


def _agree(play: CheckPlay, one: Player, other: Player, measure: str = "equal") -> bool:
    if one.reply == other.reply:
        return True
    if difference := first_difference(one.fields(), other.fields()):
        play.record(**{measure: False})
        play.blame(measure, one.state, difference)
    return difference is None


def _step_both(play: CheckPlay, one: Player, other: Player, keys: Keys) -> bool:
    one.step(*keys)
    other.step(*keys)
    return _agree(play, one, other)


def determinism(play: CheckPlay) -> None:
    one, other = play.start(), play.start()
    play.record(equal=True)
    _agree(play, one, other)
    for t, keys in enumerate(patterned(play["pattern"], play["steps"])):
        _step_both(play, one, other, keys)
        if t % play["state_period"] == 0:
            one.look()
            other.look()
            _agree(play, one, other)
    one.reset(play.seed)
    other.reset(play.seed)
    _agree(play, one, other)
    for keys in patterned(play["further_pattern"], play["further"]):
        _step_both(play, one, other, keys)


def ac5(play: CheckPlay) -> None:
    players = [play.start(), play.start(), play.start(play.seed + 1)]
    play.record(listed=True, repeats=True, varies=False)
    play.explain("varies", f"seeds {play.seed} and {play.seed + 1} lay out the same obstacles")
    most = 0
    for _ in range(play["steps"]):
        states = [player.step() for player in players]
        sent = [player.fields() for player in players]
        if not all("obstacles" in fields for fields in sent):
            play.record(listed=False)
            play.blame("listed", states[0], "the state has no `obstacles`")
            return
        first, second, third = ({"obstacles": fields["obstacles"]} for fields in sent)
        most = max(most, len(states[0].obstacles))
        if difference := first_difference(first, second):
            play.record(repeats=False)
            play.blame("repeats", states[0], difference)
        if canonical(first) != canonical(third):
            play.record(varies=True)
    play.record(most=most)


def ac16(play: CheckPlay) -> None:
    used = play.start()
    for keys in patterned(play["pattern"], play["steps"]):
        used.step(*keys)
    state = used.reset(play.seed)
    play.record(tick=state.tick, distance=abs(state.distance_m), style=abs(state.style), equal=True)
    play.expect("fresh", state.monster is None and not state.game_over, used)
    new = play.start()
    for keys in patterned(play["further_pattern"], play["further"]):
        _step_both(play, used, new, keys)
        if used.state.obstacles:
            play.record(furnished=True)


def ac20(play: CheckPlay) -> None:
    one, other = play.start(), play.start()
    play.record(equal=all(_step_both(play, one, other, keys) for keys in patterned(play["pattern"], play["steps"])))


def ac26(play: CheckPlay) -> None:
    one, other = play.start(), play.start()
    first, second, opening = Checksum(), Checksum(), b""
    play.record(same=True, matches=False, reproduces=False)
    for keys in patterned(play["pattern"], play["steps"]):
        one.step(*keys)
        other.step(*keys)
        text = canonical(one.fields())
        first.add(text)
        second.add(text if _agree(play, one, other, "same") else canonical(other.fields()))
        opening = opening or text
    replay = one.replay(play["steps"])
    play.record(answered=replay is not None)
    if replay is None:
        for measure in ("matches", "reproduces"):
            play.explain(measure, "`replay` was refused, or its reply lacks one of the five fields")
        return
    play.record(matches=replay.state_checksum in (str(first), str(second)))
    play.explain(
        "matches",
        f"the driver sent {quoted(replay.state_checksum, 80)}, the judge computed {first}, "
        f"and the first canonical text starts {opening[:160].decode(errors='ignore')}",
    )
    _reproduce(play, replay)


def _reproduce(play: CheckPlay, replay: Replay) -> None:
    try:
        inputs = decode_inputs(replay.input_sequence)
    except ValueError as error:
        play.record(malformed=True)
        play.explain("malformed", str(error))
        return
    if not inputs or len(inputs) != replay.end_tick - replay.start_tick:
        play.explain("reproduces", f"{len(inputs)} inputs for ticks {replay.start_tick} to {replay.end_tick}")
        return
    checksum = _checksum_of(play.start(replay.seed), inputs)
    play.record(reproduces=checksum == replay.state_checksum)
    play.explain(
        "reproduces", f"the inputs from seed {replay.seed} give {checksum}, which is not the driver's checksum"
    )


def _checksum_of(player: Player, inputs: Iterable[Keys]) -> str:
    checksum = Checksum()
    for keys in inputs:
        player.step(*keys)
        checksum.add(canonical(player.fields()))
    return str(checksum)
