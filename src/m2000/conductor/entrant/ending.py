"""How a try ended, and whether it counts. The meter's word goes before the tool's."""

from collections.abc import Callable
from typing import NamedTuple

from m2000.agents.loading import Loading
from m2000.agents.meter.tally import MeterTally, Trouble
from m2000.agents.reading import CANNOT_START, CAUSES, PROVIDER_FAILED, Cause, Reading
from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.metering import Budget
from m2000.conductor.entrant.missing import failed_for_want_of
from m2000.conductor.entrant.spec import RunSpec
from m2000.conductor.entrant.turn import OpenTurn, TurnOutcome
from m2000.conductor.stored.folder import USAGE
from m2000.conductor.stored.record import Turn
from m2000.documents.text import printable
from m2000.system.faults import BenchmarkFault
from m2000.system.processes import Finished

_PASSED_BY = (
    "it asked no model through the meter. It must send its requests to the base URL in its environment, such as "
    "OPENAI_BASE_URL. Otherwise pass --no-meter, which gives it the real key"
)


class TryFacts(NamedTuple):
    done: Finished
    seconds: float
    reading: Reading
    tally: MeterTally | None
    trouble: Trouble | None
    budget: Budget
    loading: Loading | None
    is_resumed: bool


def outcome_of(facts: TryFacts, turn: OpenTurn[Context], spec: RunSpec, one_line: Callable[[str], str]) -> TurnOutcome:
    status, errors = facts.done.status, facts.done.stderr.decode(errors="replace")
    if spec.isolation.sandboxed and status is not None and status < 0:
        cause = errors[errors.rindex("bwrap: ") :] if "bwrap: " in errors else errors[-200:]
        raise BenchmarkFault(f"the entrant's sandbox failed: {one_line(cause) or 'it was killed'}")
    is_first, reading, trouble = turn.number == 1, facts.reading, facts.trouble
    if facts.tally and facts.tally.calls:
        failure, has_overflowed = (
            _by_the_meter(facts, facts.tally, is_first),
            bool(trouble and trouble.blame == "overflow"),
        )
    else:
        failure = reading.failure(status, facts.seconds, facts.is_resumed, is_first)
        has_overflowed = reading.has_overflowed
    ended = Turn(
        ending="timed-out" if status is None else "exited",
        exit_status=status,
        seconds=facts.seconds,
        sandboxed=spec.isolation.sandboxed,
        overflowed=has_overflowed,
        loading=facts.loading,
    )
    if facts.budget.stop:
        return TurnOutcome(ended, facts.budget.stop, one_line(facts.budget.words))
    if trouble:
        return TurnOutcome(ended, failure, one_line(trouble.words), trouble.limit_ends)
    may_lack_a_file = status and failure in (None, "set-up")
    if may_lack_a_file and (lacking := failed_for_want_of(spec, errors, any_path=bool(failure))):
        return TurnOutcome(ended, "set-up", printable(lacking))
    is_unseen = facts.tally and not facts.tally.calls and not (turn.place.artifacts / USAGE).exists()
    if is_unseen and is_first and not spec.entrant.agent and not spec.entrant.scripted and failure != "set-up":
        return TurnOutcome(ended, "set-up", _PASSED_BY)
    return TurnOutcome(
        ended, failure, one_line(reading.complaint or errors.strip().rpartition("\n")[2] or reading.latest)
    )


def _by_the_meter(facts: TryFacts, tally: MeterTally, is_first: bool) -> Cause | None:
    """A refusal before any answer means a wrong flag or model, unless the entrant has made its request too long."""
    if facts.done.status in CANNOT_START:
        return "set-up"
    if not (trouble := facts.trouble):
        return "provider" if facts.done.status == PROVIDER_FAILED else None
    if trouble.blame in CAUSES:
        return CAUSES[trouble.blame]
    is_its_own = tally.has_answer or facts.is_resumed or (trouble.blame == "overflow" and not is_first)
    return None if is_its_own else "set-up"
