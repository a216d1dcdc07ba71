"""The sprint's author. Its messages depend on the variant alone, and never on what the entrant did."""

from collections.abc import Sequence

from m2000.conductor.task.parts import PROMPT, Author, Packet, Step, StoredPhase
from m2000.conductor.task.team import TeamCommit
from m2000.games.variant import Variant
from m2000.tasks.sprint.authoring.plan import sprint_plan
from m2000.tasks.sprint.judging.judge import Inquiry
from m2000.tasks.sprint.key import AnswerCheck, ChatKey, GameCheck, TokenCheck
from m2000.tasks.sprint.scenario import SprintScenario

_ALWAYS_MEASURED = "tree.base"  # so that a game that does not play is noticed in every chat


class SprintAuthor(Author):
    def __init__(self, scenario: SprintScenario, bank: None, variant: Variant) -> None:
        self._dials, self._plan = scenario.dials, sprint_plan(scenario.dials.model_dump_json(), variant)

    def steps(self) -> list[Step]:
        handover = self._dials.last_before_handover + 1
        return [Step(f"chat-{number}", wipes=number == handover) for number in range(1, self._dials.chats + 1)]

    def starting_commits(self) -> Sequence[TeamCommit]:
        return self._plan.starting_commits

    def packet(self, past: Sequence[StoredPhase]) -> Packet:
        number, chat = len(past) + 1, self._plan.chats[len(past)]
        key = ChatKey(situations=[each for each in self._plan.situations if each.due == number])
        return Packet(
            {PROMPT: chat.message}, key, self._inquiry(number).model_dump(exclude_defaults=True), chat.commits
        )

    def _inquiry(self, number: int) -> Inquiry:
        """Each situation is watched from the chat in which it is said to that in which it is due."""
        values, entries, token = {_ALWAYS_MEASURED}, [], None
        for each in self._plan.situations:
            if isinstance(each.check, GameCheck) and each.said.chat <= number <= each.due:
                values.add(each.check.value)
            elif isinstance(each.check, TokenCheck) and each.said.chat <= number:
                token = self._plan.token
            elif isinstance(each.check, AnswerCheck) and each.due == number:
                values.add(each.check.value)
                entries.append(each.check.value)
        return Inquiry(values=sorted(values), entries=sorted(entries), token=token)
