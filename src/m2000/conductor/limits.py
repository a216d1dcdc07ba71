"""When a run stops before its end, in such a way that the same command resumes it."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from m2000.conductor.record import CheckedRecord
from m2000.conductor.run import TurnOutcome
from m2000.documents.text import counted
from m2000.documents.usage import dollars
from m2000.system.faults import BenchmarkFault, CostLimitError, ProviderFault

RETRIES = 4
FIRST_PAUSE, LONGEST_PAUSE = 2.0, 900.0


class StopRules(NamedTuple):
    """`allowance` says how many dollars the run may have cost by now, if there is a limit."""

    retries: int = RETRIES
    allowance: Callable[[], float | None] = lambda: None

    def check_cost(self, record: CheckedRecord, say: Callable[[str], None]) -> None:
        if (allowed := self.allowance()) is None:
            return
        if (record.cost_usd or 0) > allowed:
            raise CostLimitError(f"it has cost {dollars(record.cost_usd)}, which is past --max-cost")
        if record.phases and not ((usage := record.phases[-1].turn.usage) and usage.cost_usd is not None):
            say("  warning: that phase reported no cost, so --max-cost cannot count it")

    def pause_after(self, outcome: TurnOutcome, failures: int, logs: Path) -> float:
        """The seconds until the next try. Raises a fault if there is to be none."""
        said = f" ({outcome.words})" * bool(outcome.words)
        end = f"Its logs are in {logs}. The same command resumes the run"
        if outcome.failure == "login":
            raise ProviderFault(f"the provider refused the agent's login{said}. Mend the key or the login. {end}")
        if outcome.failure == "set-up":
            status = outcome.turn.exit_status
            raise BenchmarkFault(f"the entrant could not start, and ended with status {status}{said}. {end}")
        if failures > self.retries:
            raise ProviderFault(f"the entrant's provider failed {counted(failures, 'time')} in a row{said}. {end}")
        return float(min(FIRST_PAUSE * 4 ** min(failures - 1, 10), LONGEST_PAUSE))
