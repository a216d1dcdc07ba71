"""Backing off together. The runs of a campaign share one provider, and each try that it fails is paid for."""

from collections.abc import Mapping

CALM_SECONDS = 120
HOLD_SECONDS = 5


class BackOff:
    """When a run has to wait for its provider, all wait, and half as many go on. Each calm spell adds one again."""

    def __init__(self) -> None:
        self._until, self._at_once = 0.0, 0

    def holds(self, waits_until: Mapping[str, float], now: float) -> dict[str, float]:
        """By job, the time before which it may begin no try. The jobs that come first go on first."""
        if (latest := max(waits_until.values(), default=0)) > max(self._until, now):
            if now >= self._until:
                self._at_once = max(self._allowed(len(waits_until), now) // 2, 1)
            self._until = latest
        allowed = self._allowed(len(waits_until), now)
        held = max(self._until, now + HOLD_SECONDS)
        return {job: self._until if index < allowed else held for index, job in enumerate(waits_until)}

    def _allowed(self, running: int, now: float) -> int:
        if not self._until:
            return running
        return min(self._at_once + int(max(now - self._until, 0) / CALM_SECONDS), running)
