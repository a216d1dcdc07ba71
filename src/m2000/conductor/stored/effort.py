"""What a run took: time, tokens and money. It is reported beside the score, and is never part of it."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from m2000.conductor.stored.record import Duration, FailedTry, PhaseRecord, Turn
from m2000.documents.scores.usage import Usage, dollars, duration, total
from m2000.documents.text import counted

TIME_BY_HAND = "from handing out to handing in"


class Effort(Usage):
    seconds: Duration


class PhaseEffort(Effort):
    phase_id: str
    restarts: int


class RunEffort(Effort):
    """The totals are of all tries. Unless they are `metered`, tokens and cost are the entrant's own word."""

    complete: bool = Field(
        description="False if some phase reported nothing or too little, so that the totals are too low."
    )
    restarts: int
    provider_restarts: int = Field(description="Those restarts that the entrant put down to its provider.")
    restarted: Effort = Field(description="The share of the tries that did not count.")
    phases: list[PhaseEffort]

    def words(self, by_hand: bool) -> str:
        at_least = "" if self.complete else "at least "
        tokens = "tokens unknown" if self.tokens is None else f"{at_least}{self.tokens:,} tokens"
        cost = "cost unknown" if self.cost_usd is None else at_least + dollars(self.cost_usd)
        source = " (metered)" if self.metered else " (as the entrant reports)"
        reported = "" if self.tokens is None and self.cost_usd is None else source
        time = f"{duration(self.seconds)} {TIME_BY_HAND}" if by_hand else duration(self.seconds)
        return f"{time}, {tokens}, {cost}{reported}"

    def restart_words(self) -> str:
        lost = self.restarted
        cost = "" if lost.cost_usd is None else f" and {dollars(lost.cost_usd)}"
        blamed = f"{self.provider_restarts} put down to the provider"
        return f"{counted(self.restarts, 'restart')} ({blamed}), which took {duration(lost.seconds)}{cost}"


def run_effort(phases: Sequence[PhaseRecord]) -> RunEffort:
    failed, kept = [each for phase in phases for each in phase.tries], [phase.turn for phase in phases]
    known = {(bool(u and u.tokens is not None), bool(u and u.cost_usd is not None)) for u in (t.usage for t in kept)}
    return RunEffort(
        **(sums := _sums([*failed, *kept])),
        complete=len(known) == 1 and known != {(False, False)} and not sums["partial"],
        restarts=sum(phase.restarts for phase in phases),
        provider_restarts=sum(each.cause == "provider" for each in failed),
        restarted=Effort(**_sums(failed)),
        phases=[
            PhaseEffort(**_sums([*phase.tries, phase.turn]), phase_id=phase.phase_id, restarts=phase.restarts)
            for phase in phases
        ],
    )


def _sums(turns: Sequence[Turn | FailedTry]) -> dict[str, Any]:
    return total(turn.usage for turn in turns) | {"seconds": round(sum(turn.seconds for turn in turns), 3)}
