"""All that is said in a sprint and never needed. It is drawn by the same code as what is needed."""

from collections.abc import Iterator
from itertools import cycle

from m2000.tasks.sprint.authoring.small_talk import social_topics, talk_about, work_topics
from m2000.tasks.sprint.project.values import GameValue
from m2000.tasks.sprint.situations.deeds import anecdote, dropped, parked, question, waiting
from m2000.tasks.sprint.situations.talk import agree
from m2000.tasks.sprint.staging.lines import Chat
from m2000.tasks.sprint.staging.stage import Stage

MOST_SOCIAL_TOPICS = 3
ANECDOTE_CHANCE = 0.12


def fill_chats(stage: Stage) -> None:
    """A chat that would have no reason to paste its thread gets a small change, which is not judged."""
    chores = [value for value in stage.free if not value.is_style]
    idle = [value for value in stage.free if value.is_style]
    for chat in stage.chats.values():
        if chat.is_quiet and not chat.asks:
            question.wonder(stage, chat.number, stage.dice.pick(idle))
        elif not chat.is_quiet and not chat.refers_to_thread:
            agree(stage, chat.number, chores.pop() if chores else stage.dice.pick(idle))
    for _ in range(min(stage.dials.chats // 5, len(stage.events), len(idle) - 1)):
        waiting.postpone(stage, stage.dice.pick(list(stage.chats)), idle.pop(), stage.events.pop())
    values, social = _in_rounds(stage, [*idle, *chores]), cycle(stage.dice.shuffled(social_topics()))
    work = cycle(stage.dice.shuffled(work_topics()))
    for chat in stage.chats.values():
        _add_ideas(stage, chat, values)
        chatting = min((stage.dials.small_talk + 1) // 2, MOST_SOCIAL_TOPICS)
        for index in range(stage.dials.small_talk):
            talk_about(stage, chat.number, next(social if index < chatting else work))


def _in_rounds(stage: Stage, values: list[GameValue]) -> Iterator[GameValue]:
    while True:
        yield from stage.dice.shuffled(values)


def _add_ideas(stage: Stage, chat: Chat, values: Iterator[GameValue]) -> None:
    """None is about a value that the thread speaks of already."""
    taken = {meaning.value for exchange in chat.exchanges for line in exchange for meaning in line.meanings}
    for _ in range(stage.dials.idle_ideas):
        if (value := next(values)) not in taken:
            taken.add(value)
            if stage.dice.chance(ANECDOTE_CHANCE):
                anecdote.talk(stage, chat.number, value, stage.dice.pick(stage.occasions))
            else:
                stage.dice.pick([parked.talk, dropped.talk])(stage, chat.number, value, stage.dice.pick(stage.aims))
