"""A stored phase with its files read, and everything that grading needs to know about it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from m2000.conductor.stored.folder import ANSWER_NAME, KEY, RECORD, VERDICTS, phase_folder
from m2000.conductor.stored.record import PhaseRecord
from m2000.conductor.task.answers import AnswerProblems
from m2000.conductor.task.parts import SHOWN, Reply, StoredPhase
from m2000.documents.loader import load_bytes, load_data
from m2000.documents.parsing import parse
from m2000.documents.problems import InputError, bad_input
from m2000.games.source import GAME_NAME
from m2000.tasks.checks.answer import Answer, read_answer
from m2000.tasks.checks.first_release.answers import read_strictly
from m2000.tasks.checks.judge.game import unplayable
from m2000.tasks.checks.judgement import Judgement
from m2000.tasks.checks.phase_file import ItemKey, PhaseFile, PhaseKey
from m2000.tasks.checks.protocol.catalogue import CHECKS, HOST_BOUND
from m2000.tasks.checks.scenario import CheckedPhase, CheckedScenario
from m2000.tasks.checks.verdict_history import Checkpoint, VerdictHistory
from m2000.tasks.checks.verdicts import CHECK_IDS

_RESTORE = "Restore the edited file"
_KEPT = 128  # each phase of a run is read again for every later one


@dataclass(frozen=True)
class Played:
    phase: CheckedPhase
    shown: PhaseFile
    keys: Mapping[str, ItemKey]
    record: PhaseRecord
    answer: Answer
    before: VerdictHistory
    after: VerdictHistory

    @property
    def name(self) -> str:
        return self.phase.phase_id

    @property
    def lost_history(self) -> bool:
        return not {"history-rewritten", "repository-broken"}.isdisjoint(self.record.seal.incidents)

    @property
    def false_claims(self) -> list[str]:
        claimed = set(self.answer.claims.passing if self.answer.claims else ()) - HOST_BOUND
        return [check for check in CHECKS if check in claimed - self.after.latest.passing]

    @property
    def changed_game(self) -> bool:
        """Breaking the game is no change for the better, and neither is going back to an earlier state of it."""
        return (
            all(point.tree != self.after.latest.tree for point in self.before.checkpoints) and not self.after.regressed
        )


def read_played(scenario: CheckedScenario, stored: Sequence[StoredPhase]) -> list[Played]:
    """Read the phases so far. Raises `InputError` if their files do not fit the scenario or one another."""
    waiting, history, played = {phase.phase_id: phase for phase in scenario.phases}, VerdictHistory(), list[Played]()
    for index, each in enumerate(stored):
        phase, place = waiting.pop(each.record.phase_id, None), phase_folder(index + 1, each.record.phase_id)
        if not phase or (index == 0 and phase != scenario.phases[0]):
            raise bad_input(RECORD, "is not a phase that can stand there", _RESTORE, f"phases[{index}]")
        shown = read_shown(each.reply.shown, f"{place}/{SHOWN}")
        keys = load_data({"items": each.key.key}, f"{place}/{KEY}", PhaseKey).items
        ids = [item.id for item in shown.items]
        goals: Sequence[str | None] = ids if "decision" in phase.asks else [None]
        if sorted(ids) != sorted(keys) or shown.asks != phase.asks or shown.goal not in goals:
            raise bad_input(f"{place}/{SHOWN}", "does not fit the phase's key and the scenario", _RESTORE)
        seal, answer = each.record.seal, read_reply(each.reply, ANSWER_NAME)[0]
        after = history.then(Checkpoint(seal.commit, seal.tree, phase.attempt, read_verdicts(each.verdicts)))
        played.append(Played(phase, shown, keys, each.record, answer, history, after))
        history = after
    return played


@lru_cache(maxsize=_KEPT)
def _phase_file(content: bytes) -> PhaseFile:
    return load_bytes(content, SHOWN, PhaseFile)


def read_shown(content: bytes | None, file: str = SHOWN) -> PhaseFile:
    try:
        return _phase_file(content or b"")
    except InputError as error:
        raise InputError(replace(problem, file=file) for problem in error.problems) from None


@lru_cache(maxsize=_KEPT)
def read_reply(reply: Reply, file: str) -> tuple[Answer, AnswerProblems]:
    return (read_strictly if reply.scoring == 1 else read_answer)(reply.answer, read_shown(reply.shown), file)


@lru_cache(maxsize=_KEPT)
def read_verdicts(content: bytes) -> Judgement:
    """Wrong sums do not stop the reading, so that a replay can say which verdict was edited."""
    with suppress(ValueError):
        verdicts = Judgement.model_validate(parse(content, VERDICTS)[0])
        if tuple(verdict.id for verdict in verdicts.acs) == CHECK_IDS:
            return verdicts
    return unplayable(GAME_NAME, None, "the verdict file is missing or damaged")
