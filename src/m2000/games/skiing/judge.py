"""The judge of scenes. It plays each scene, and compares the states with the reference game's."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from time import monotonic
from typing import Any

from m2000.documents.compare import Comparison, Difference
from m2000.documents.text import counted
from m2000.games.build import scrubber_for
from m2000.games.errors import BuildError, DriverError, TooSlowError
from m2000.games.skiing.driver import START_SECONDS, SceneDriver, build_scene_game
from m2000.games.skiing.reference.scene import Fields, Scene
from m2000.games.skiing.scenes import states_digest, unpack_scene
from m2000.games.skiing.verdicts import (
    FAILED,
    LATE,
    MATCHED,
    WRONG,
    SceneFailure,
    SceneList,
    SeasonVerdicts,
    read_scene_list,
    read_season_verdicts,
)
from m2000.games.source import GameSource
from m2000.system.processes import Launch, job_scope

JUDGE_SECONDS = 120.0
HOPELESS_AFTER = 25
HOPELESS_TIMEOUTS = 3
REPEATED_SCENES = 60
KEPT_FAILURES = 5
KEPT_LOST = 3


@dataclass(frozen=True)
class SceneJudge:
    driver: type[SceneDriver] = SceneDriver

    def verdicts(self, scenario: object, game: GameSource, judge_input: Any) -> str:
        scenes = read_scene_list(judge_input)
        try:
            with game.checkout() as checkout, job_scope() as job:
                try:
                    verdicts = _play_all(self.driver, build_scene_game(checkout).in_job(job), scenes)
                except BuildError as error:
                    verdicts = _unplayable(scenes, error)
                return scrubber_for(checkout).document(verdicts.to_json().encode()) + "\n"
        except BuildError as error:
            return _unplayable(scenes, error).to_json()

    def compare(self, recorded: bytes, replayed: bytes) -> Comparison:
        """A scene that was lost on time may be won by a faster machine. It is scored as it was recorded."""
        old, new, found = read_season_verdicts(recorded), read_season_verdicts(replayed), Comparison()
        if new.error and not old.error:
            return Comparison([Difference(subject="the game", recorded="that it plays", replayed=new.error)])
        changes = Counter(pair for pair in zip_longest(old.outcomes, new.outcomes) if pair.count(MATCHED) == 1)
        for (before, after), count in changes.items():
            words = {"recorded": _OUTCOMES.get(before, "nothing"), "replayed": _OUTCOMES.get(after, "nothing")}
            difference = Difference(subject=counted(count, "scene"), **words)
            (found.host_bound if before == LATE else found.differences).append(difference)
        if old.deterministic != new.deterministic and not new.error:
            words = {"recorded": _REPEATS[old.deterministic], "replayed": _REPEATS[new.deterministic]}
            found.differences.append(Difference(subject="the game", **words))
        return found


_REPEATS = {True: "that it is deterministic", False: "that it gives other states a second time"}
_OUTCOMES = {MATCHED: "a match", WRONG: "wrong states", FAILED: "a failure", LATE: "no reply in time"}


def _unplayable(scenes: SceneList, error: BuildError) -> SeasonVerdicts:
    return SeasonVerdicts(outcomes=FAILED * len(scenes.scenes), error=str(error))


def _play_all(new_driver: type[SceneDriver], launch: Launch, given: SceneList) -> SeasonVerdicts:
    """The order is that of the digests, so that a game which runs out of time loses scenes of every criterion alike."""
    deadline, scenes = monotonic() + JUDGE_SECONDS, list(map(unpack_scene, given.scenes))
    outcomes, replies, failures = [LATE] * len(scenes), dict[int, list[Fields]](), dict[str, list[int]]()
    order = sorted(range(len(scenes)), key=lambda index: (index >= given.graded, given.digests[index]))
    with closing(new_driver(launch, deadline)) as driver:
        for done, index in enumerate(order):
            silent = not replies and (done >= HOPELESS_AFTER or (done >= HOPELESS_TIMEOUTS and FAILED not in outcomes))
            if silent or monotonic() > deadline:
                why = f"its first {done} scenes all failed" if silent else _why_time_ran_out(driver, done)
                failures[f"not played, because {why}"] = order[done:]
                break
            try:
                replies[index] = driver.states(scenes[index])
                outcomes[index] = MATCHED if states_digest(replies[index]) == given.digests[index] else WRONG
            except DriverError as error:
                outcomes[index] = LATE if isinstance(error, TooSlowError) else FAILED
                known = len(failures) < KEPT_FAILURES or str(error) in failures
                failures.setdefault(str(error) if known else "it failed in other ways", []).append(index)
    lost = [index for index in reversed(range(given.graded)) if outcomes[index] == WRONG][:KEPT_LOST]
    repeated = [(scenes[index], replies[index]) for index in islice(replies, REPEATED_SCENES)]
    return SeasonVerdicts(
        outcomes="".join(outcomes),
        deterministic=_repeats(new_driver(launch, monotonic() + START_SECONDS), repeated),
        failures=[SceneFailure(message=words, scenes=len(at), first=at[0]) for words, at in failures.items()],
        lost={str(index): [_shortened(state) for state in replies[index]] for index in lost},
    )


def _why_time_ran_out(driver: SceneDriver, played: int) -> str:
    why = f"the {JUDGE_SECONDS:g} s for all scenes ran out"
    if 2 * driver.restarts.total() < played:
        return why
    [(cause, _)] = driver.restarts.most_common(1)
    return f"{why}: the driver had to be started again after {counted(driver.restarts.total(), 'scene')}, since {cause}"


def _shortened(state: Fields) -> Fields:
    return {name[:40]: number for name, number in state.items()}


def _repeats(driver: SceneDriver, played: Sequence[tuple[Scene, list[Fields]]]) -> bool:
    """Whether a new process, given the scenes in another order, gives the same states."""
    with closing(driver), suppress(DriverError):
        return all(driver.states(scene) == states for scene, states in reversed(played))
    return True
