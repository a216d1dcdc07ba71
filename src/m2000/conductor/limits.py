"""When a run stops before its end, in such a way that the same command resumes it."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from m2000.conductor.entrant.spec import RETRIES
from m2000.conductor.entrant.turn import TurnOutcome
from m2000.conductor.stored.record import CheckedRecord
from m2000.documents.scores.usage import dollars, duration
from m2000.documents.text import counted
from m2000.system.faults import BenchmarkFault, CostLimitError, ProviderFault, UnknownCostError

FIRST_PAUSE, LONGEST_PAUSE = 2.0, 900.0
LONGEST_NAMED_PAUSE = 12 * 3600.0


class StopRules(NamedTuple):
    """`allowance` says how many dollars the run may have cost by now, if there is a limit."""

    retries: int = RETRIES
    allowance: Callable[[], float | None] = lambda: None

    def check_cost(self, record: CheckedRecord) -> None:
        """Stop the run if it has reached its limit. This is called before each try."""
        allowed = self.allowance()
        if allowed is not None and (record.cost_usd or 0) + record.unreported_usd > allowed:
            raise CostLimitError(f"it has cost {past_the_limit(record.cost_usd, record.unreported_usd)}")

    def money_left(self, record: CheckedRecord) -> float | None:
        """How much the try at hand may cost."""
        allowed = self.allowance()
        return None if allowed is None else allowed - (record.cost_usd or 0) - record.unreported_usd

    def check_cost_is_known(self, record: CheckedRecord, say: Callable[[str], None]) -> None:
        """Stop after a phase if a limit cannot be kept for lack of a cost. The same command then plays one more."""
        if self.allowance() is None or record.phase_costs[-1] is not None:
            return
        if all(cost is None for cost in record.phase_costs):
            raise UnknownCostError("the entrant has reported no cost, so --max-cost cannot be kept")
        say("  warning: that phase reported no cost, so --max-cost counts it as the dearest one")

    def pause_after(self, outcome: TurnOutcome, failures: int, logs: Path, record: CheckedRecord) -> float:
        """The seconds until the next try. Raises a fault if there is to be none."""
        said = f" ({outcome.words})" if outcome.words else ""
        end = f"Its logs are in {logs}. The same command resumes the run"
        if outcome.failure == "cost-limit":
            raise CostLimitError(f"it has cost {past_the_limit(record.cost_usd, record.unreported_usd)}")
        if outcome.failure == "unknown-cost":
            raise UnknownCostError(f"--max-cost cannot be kept, as {outcome.words}")
        if outcome.failure == "credit":
            raise ProviderFault(f"the credit at the provider is used up{said}. Add some. {end}")
        if outcome.failure == "set-up" and outcome.turn.overflowed:
            remedy = "Give the model a longer context, or choose a tool with a shorter prompt"
            raise BenchmarkFault(f"the tool's very first request is too long for its model{said}. {remedy}. {end}")
        if outcome.failure == "login":
            raise ProviderFault(f"the provider refused the agent's login{said}. Mend the key or the login. {end}")
        if outcome.failure == "set-up":
            status = outcome.turn.exit_status
            raise BenchmarkFault(f"the entrant could not start, and ended with status {status}{said}. {end}")
        if failures > self.retries:
            raise ProviderFault(f"the entrant's provider failed {counted(failures, 'time')} in a row{said}. {end}")
        if (named := (outcome.limit_ends or 0) - time.time()) > LONGEST_NAMED_PAUSE:
            raise ProviderFault(f"the provider's limit ends only in {duration(named)}{said}. {end}")
        return max(named, min(FIRST_PAUSE * 4 ** min(failures - 1, 10), LONGEST_PAUSE))


def past_the_limit(reported: float | None, unreported: float) -> str:
    more = f", and perhaps {dollars(unreported)} in phases that reported nothing" if unreported else ""
    return f"{dollars(reported)}{more}, which reaches --max-cost"
