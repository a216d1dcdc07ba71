"""The set-up's command, which prepares each new machine before the entrant's first phase there."""

from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.environment import entrant_launch
from m2000.conductor.entrant.secrets import context_scrubber
from m2000.conductor.entrant.spec import RunSpec
from m2000.documents.text import printable
from m2000.system.faults import BenchmarkFault
from m2000.system.processes import exit_words, run_bounded

SET_UP_SECONDS = 900.0


def run_set_up(context: Context, spec: RunSpec) -> None:
    """It runs in the entrant's sandbox. A run without its set-up would test something else, so a failure stops it."""
    if not spec.set_up.command:
        return
    context.begin_try()
    done = run_bounded(entrant_launch(spec.set_up.command, context, spec), SET_UP_SECONDS, 4000)
    if done.status != 0:
        ending = f"took over {SET_UP_SECONDS:g} s" if done.status is None else f"failed ({exit_words(done.status)})"
        words = " ".join(context_scrubber(context, spec).log(done.stderr or done.stdout).split())[-300:]
        raise BenchmarkFault(f"the set-up's command {ending}: {printable(words) or 'it printed nothing'}")
