"""A sprint's scenario."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from m2000.conductor.task.scenario import ConductedScenario
from m2000.documents.problems import Fault
from m2000.documents.scores.findings import COMPONENTS
from m2000.games.variant import Variant
from m2000.tasks.sprint.authoring.plan import set_stage
from m2000.tasks.sprint.dials import SprintDials
from m2000.tasks.sprint.situations.catalogue import KINDS
from m2000.tasks.sprint.staging.stage import ShortageError


class SprintScenario(ConductedScenario):
    """How large a sprint is, and which situations it has. Everything else is drawn from the variant."""

    noun: ClassVar[str] = "sprint"

    schema_version: Literal["2000m.v2.sprint.v1"]
    dials: SprintDials

    @property
    def attempts(self) -> int:
        return self.dials.chats

    def faults(self) -> Iterator[Fault]:
        if faults := list(_dial_faults(self.dials)):
            yield from faults
            return
        try:
            set_stage(self.dials, Variant(""))
        except ShortageError as error:
            remedy = "Ask for fewer situations, or raise `objects`, `extras` or `quietChats`"
            yield Fault(("dials", "situations"), f"need more {error} than there are", remedy)


def _dial_faults(dials: SprintDials) -> Iterator[Fault]:
    if dials.last_before_handover < 3:
        yield Fault(("dials", "afterHandover"), "leaves fewer than 3 chats before it", f"Use {dials.chats - 3} or less")
    elif dials.quiet_chats > (most := (dials.last_before_handover - 3) // 2):
        yield Fault(("dials", "quietChats"), f"is {dials.quiet_chats}", f"Use {most} or less")
    for component in COMPONENTS:
        counts = dials.situations.get(component, {})
        for kind in counts:
            if component not in KINDS[kind].components:
                remedy = f"Move it to {' or '.join(KINDS[kind].components)}"
                yield Fault(("dials", "situations", component, kind), "does not count for this component", remedy)
        for role in ("sound", "unsound") if component == "feedbackIntegration" else ("deed",):
            if not any(KINDS[kind].role == role for kind in counts):
                example = next(
                    kind for kind, each in KINDS.items() if each.role == role and component in each.components
                )
                yield Fault(("dials", "situations", component), "can earn no points", f"Add a kind such as {example}")
