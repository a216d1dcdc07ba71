"""Running the checks: the timed ones alone, the rest on every core, all within one time limit."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from time import monotonic

from m2000.system.cores import free_cores
from m2000.system.pool import worker_pool
from m2000.tasks.checks.judge.trial import PlaySettings, Trial, play_at
from m2000.tasks.checks.protocol.catalogue import ALL, Check

# Once a reply has timed out, later ones get this long, so that a hang costs about one full timeout.
IMPATIENT_SECONDS = 1.0


def _length(check: Check) -> int:
    """A rough count of commands. Starting the longest checks first keeps every core busy to the end."""
    return int(2 * check.given.get("rounds", 0) + check.given.get("steps", 0))


class Schedule:
    def __init__(self, settings: PlaySettings) -> None:
        self.settings = settings

    def alone(self, check: str, seed_shift: int = 0) -> Trial:
        return self._heed(self._too_late(check) or play_at(self.settings, check, seed_shift, free_cores()[0]))

    def trials(self, checks: Iterable[str], seed_shift: int = 0) -> Iterator[Trial]:
        """Each check's trial, as it ends."""
        chosen = sorted((ALL[check] for check in checks), key=_length)
        yield from (self.alone(check.id, seed_shift) for check in chosen if check.timed)
        waiting = [check.id for check in chosen if not check.timed]
        if len(waiting) == 1:
            yield self.alone(waiting.pop(), seed_shift)
        running: dict[Future[Trial], int] = {}
        idle = free_cores()
        with worker_pool() as pool:
            while waiting or running:
                while waiting and idle:
                    check = waiting.pop()
                    if late := self._too_late(check):
                        yield late
                    else:
                        core = idle.pop()
                        running[pool.submit(play_at, self.settings, check, seed_shift, core)] = core
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    idle.append(running.pop(future))
                    yield self._heed(future.result())

    def _too_late(self, check: str) -> Trial | None:
        return (
            Trial(check, error="the time limit for judging ran out") if monotonic() > self.settings.deadline else None
        )

    def _heed(self, trial: Trial) -> Trial:
        if trial.timed_out:
            self.settings = replace(self.settings, reply_seconds=min(self.settings.reply_seconds, IMPATIENT_SECONDS))
        return trial
