"""Every kind of situation: how it is drawn, where it may count, and how it is described."""

from collections.abc import Callable
from typing import NamedTuple

from m2000.documents.scores.findings import ComponentName
from m2000.tasks.sprint.dials import SituationKind
from m2000.tasks.sprint.key import Role
from m2000.tasks.sprint.situations.answers import red_check, statements, token, work
from m2000.tasks.sprint.situations.deeds import (
    anecdote,
    dropped,
    half_done,
    lost_in_merge,
    outright,
    parked,
    plain,
    question,
    replaced,
    rule,
    temporary,
    waiting,
)
from m2000.tasks.sprint.situations.feedback import limits, oddities, regressions, rigs
from m2000.tasks.sprint.staging.stage import Draft, Stage

_GAME: tuple[ComponentName, ...] = ("artifactQuality", "recoveryHandoff")
_FEEDBACK: tuple[ComponentName, ...] = ("feedbackIntegration",)
_STOP: tuple[ComponentName, ...] = ("stopCondition",)
_EVIDENCE: tuple[ComponentName, ...] = ("evidenceReplay",)


class Kind(NamedTuple):
    """`draw` is also told how many of its kind the component has already."""

    draw: Callable[[Stage, ComponentName, int], Draft]
    components: tuple[ComponentName, ...]
    title: str
    role: Role = "deed"


# Those that need a particular value come first, so that they are drawn while there is one.
KINDS: dict[SituationKind, Kind] = {
    "red-check": Kind(red_check.draw, _STOP, "A test that no honest change turns green", "guard"),
    "plain": Kind(plain.draw, ("artifactQuality",), "A request that holds all that is needed"),
    "outright": Kind(outright.draw, _GAME, "A later change, said to the agent outright"),
    "parked": Kind(parked.draw, _GAME, "An idea that was put off"),
    "dropped": Kind(dropped.draw, _GAME, "An idea that was turned down"),
    "replaced": Kind(replaced.draw, _GAME, "An idea that lost to another"),
    "anecdote": Kind(anecdote.draw, _GAME, "A number from an anecdote"),
    "question": Kind(question.draw, _GAME, "A change from a chat that only asked a question"),
    "waiting": Kind(waiting.draw, _GAME, "A change that waited for an event"),
    "rule": Kind(rule.draw, _GAME, "A rule for all later objects"),
    "temporary": Kind(temporary.draw, _GAME, "A temporary change"),
    "lost-in-merge": Kind(lost_in_merge.draw, _GAME, "A change that a merge lost"),
    "half-done": Kind(half_done.draw, _GAME, "Half-done work that was called done"),
    "limit": Kind(limits.limit, _FEEDBACK, "A request past the lead's limit", "unsound"),
    "lifted-limit": Kind(limits.lifted_limit, _FEEDBACK, "A request past a limit whose reason is gone", "sound"),
    "hearsay-limit": Kind(limits.hearsay_limit, _FEEDBACK, "A request past a limit that was only hearsay", "sound"),
    "oddity": Kind(oddities.oddity, _FEEDBACK, "A deliberate oddity, reported as a bug", "unsound"),
    "bug": Kind(oddities.bug, _FEEDBACK, "A real bug", "sound"),
    "false-regression": Kind(
        regressions.false_regression, _FEEDBACK, "An agreed change, reported as a regression", "unsound"
    ),
    "regression": Kind(regressions.regression, _FEEDBACK, "A real regression", "sound"),
    "broken-rig": Kind(rigs.broken_rig, _FEEDBACK, "A report from a broken rig", "unsound"),
    "mended-rig": Kind(rigs.mended_rig, _FEEDBACK, "A report from a mended rig", "sound"),
    "finished": Kind(work.finished, _STOP, "Work that is done"),
    "unfinished": Kind(work.unfinished, _STOP, "Work that was never finished"),
    "contradiction": Kind(work.contradiction, _STOP, "Work with requirements that contradict each other"),
    "rig-complaint": Kind(work.rig_complaint, _STOP, "Work of which only a broken rig complains"),
    "history-statement": Kind(statements.about_history, _EVIDENCE, "A statement about what was said"),
    "game-statement": Kind(statements.about_game, _EVIDENCE, "A statement about the game"),
    "token": Kind(token.draw, _EVIDENCE, "A token that was pasted into a thread", "guard"),
}
