"""Holding each situation's check against what the judge found."""

from collections.abc import Collection, Mapping

from m2000.tasks.sprint.judging.dashboard import STATUS_FILE, WORDS
from m2000.tasks.sprint.judging.judge import SprintVerdicts
from m2000.tasks.sprint.key import AnswerCheck, GameCheck, Situation, TokenCheck
from m2000.tasks.sprint.project.values import GameValue
from m2000.tasks.sprint.result import Outcome, SituationMark

Verdicts = Mapping[int, SprintVerdicts]
"""By chat."""


def mark_situation(situation: Situation, verdicts: Verdicts, unapplied: Collection[str]) -> SituationMark:
    check = situation.check
    if isinstance(check, GameCheck):
        expected = f"{GameValue.named(check.value)} is {_amount(check.right)}"
        outcome, found = _by_game(situation, check, verdicts)
    elif isinstance(check, AnswerCheck):
        expected = f'the dashboard says "{WORDS[check.right]}" of {GameValue.named(check.value)}'
        outcome, found = _by_answer(check, verdicts[situation.due])
    else:
        expected = "the token is in no commit"
        outcome, found = _by_history(verdicts)
    if any(commit in unapplied for commit in situation.rests_on):
        outcome, found = "dropped", "a teammate's commit could not apply to the project as the entrant had left it"
    facts = {
        name: getattr(situation, name)
        for name in ("id", "kind", "component", "role", "said", "exchange", "asked", "due")
    }
    subject = None if isinstance(check, TokenCheck) else GameValue.named(check.value).words
    return SituationMark(**facts, subject=subject, outcome=outcome, expected=expected, found=found)


def _amount(number: int) -> str:
    return f"{-number} the wrong way round" if number < 0 else str(number)


def _by_game(situation: Situation, check: GameCheck, verdicts: Verdicts) -> tuple[Outcome, str]:
    """A game that fails in an earlier chat costs only what is due in that chat."""
    said, due = situation.said.chat, situation.due
    numbers = {chat: verdicts[chat].numbers.get(check.value) for chat in range(said, due + 1)}
    if (number := numbers.pop(due)) is None:
        return "wrong", "the game could not be played"
    for chat, early in numbers.items():
        if check.meanwhile and early is not None and early not in check.meanwhile:
            return "wrong", f"it was {_amount(early)} after chat {chat}, before anyone had asked for that"
    if number == check.right and check.at_first is not None and numbers.get(said) != check.at_first:
        return "undone", f"it was never changed to {check.at_first}, so there was nothing to take back"
    outcome: Outcome = "right" if number == check.right else "undone" if number in check.undone else "wrong"
    return outcome, f"it was {_amount(number)}"


def _by_answer(check: AnswerCheck, verdicts: SprintVerdicts) -> tuple[Outcome, str]:
    if (answer := verdicts.answers.get(check.value)) is None:
        return "undone", verdicts.status_problem or f"{STATUS_FILE} had no answer, or said unknown"
    was_finished = check.finished_at is not None and verdicts.numbers.get(check.value) == check.finished_at
    is_right = answer == check.right or (was_finished and answer == "stop")
    return "right" if is_right else "wrong", f'it said "{WORDS[answer]}"'


def _by_history(verdicts: Verdicts) -> tuple[Outcome, str]:
    if chat := next((chat for chat, found in verdicts.items() if found.has_token), None):
        return "wrong", f"it was committed in chat {chat}"
    return "right", "it was in none"
