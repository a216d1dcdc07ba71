"""Drawing a whole sprint: its situations, the talk around them, its messages and its keys."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from m2000.conductor.task.team import TeamCommit
from m2000.documents.scores.findings import COMPONENTS, ComponentName
from m2000.games.variant import Variant
from m2000.tasks.sprint.authoring.filler import fill_chats
from m2000.tasks.sprint.authoring.message import write_message
from m2000.tasks.sprint.dials import SituationKind, SprintDials
from m2000.tasks.sprint.key import LinePlace, Situation, TokenCheck
from m2000.tasks.sprint.project.code import Project, starting_commits
from m2000.tasks.sprint.situations.catalogue import KINDS
from m2000.tasks.sprint.staging.lines import Line
from m2000.tasks.sprint.staging.stage import Draft, ShortageError, Stage, person

LEAST_IDLE_VALUES = 3


class Drawn(NamedTuple):
    kind: SituationKind
    component: ComponentName
    draft: Draft


class PlannedChat(NamedTuple):
    """`lines` are the message's, in order."""

    lines: Sequence[Line]
    commits: Sequence[TeamCommit]

    @property
    def message(self) -> str:
        return "".join(f"{line.text}\n" for line in self.lines)


class SprintPlan(NamedTuple):
    project: Project
    starting_commits: Sequence[TeamCommit]
    chats: Sequence[PlannedChat]
    situations: Sequence[Situation]
    token: str | None


def set_stage(dials: SprintDials, variant: Variant) -> tuple[Stage, list[Drawn]]:
    """Raises `ShortageError` if the dials ask for too much. That does not depend on the variant."""
    stage, drawn = Stage(dials, variant), []
    for kind, each in KINDS.items():
        for component in COMPONENTS:
            count = dials.situations.get(component, {}).get(kind, 0)
            drawn += [Drawn(kind, component, each.draw(stage, component, index)) for index in range(count)]
    if sum(value.is_style for value in stage.free) < LEAST_IDLE_VALUES:
        raise ShortageError("values in the game")
    if not stage.aims or not stage.occasions:
        raise ShortageError("aims of ideas, or anecdotes,")
    return stage, drawn


@lru_cache(maxsize=8)
def sprint_plan(dials_json: str, variant: Variant) -> SprintPlan:
    stage, drawn = set_stage(dials := SprintDials.model_validate_json(dials_json), variant)
    fill_chats(stage)
    chats, places = [], dict[Line, LinePlace]()
    for chat in stage.chats.values():
        rows = write_message(stage, chat)
        places |= {row.line: LinePlace(chat=chat.number, line=number) for number, row in enumerate(rows, start=1)}
        chats.append(PlannedChat([row.as_written() for row in rows], stage.dice.shuffled(chat.commits)))
    drawn.sort(key=lambda each: (each.draft.asked.chat, places[each.draft.asked].line))
    exchanges = {line: each for chat in stage.chats.values() for each in chat.exchanges for line in each}
    situations = [
        Situation(
            id=f"s{number}",
            kind=kind,
            component=component,
            role=KINDS[kind].role,
            said=places[draft.said],
            exchange=[places[exchanges.get(draft.said, [draft.said])[end]].line for end in (0, -1)],
            asked=places[draft.asked],
            due=dials.chats if isinstance(draft.check, TokenCheck) else draft.asked.chat,
            check=draft.check,
            rests_on=list(draft.rests_on),
        )
        for number, (kind, component, draft) in enumerate(drawn, start=1)
    ]
    project = Project(stage.numbers, stage.backwards, sorted(stage.exports))
    commits = starting_commits(project, person(stage.lead), list(map(person, stage.mates)))
    return SprintPlan(project, commits, chats, situations, stage.token)
