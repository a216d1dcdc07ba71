"""Following a tool's output while it works: what it used, what it said, and who is to blame if it fails."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from m2000.agents.blame import Blame, blame_by_words
from m2000.agents.events import Event, LineReader, applies, text_at, with_entries
from m2000.agents.recipe import Recipe, Signal
from m2000.agents.tally import UsageCount
from m2000.agents.transcript import Transcript
from m2000.documents.scores.usage import Usage

Cause = Literal["provider", "login", "credit", "set-up", "cost-limit", "unknown-cost", "interrupted"]

CAUSES: dict[Blame, Cause] = {"outage": "provider", "login": "login", "credit": "credit"}
"""The errors for which no entrant is blamed."""

PROVIDER_FAILED = 75
CANNOT_START = (126, 127)


class Reading:
    """What a tool's output has said so far. Without a recipe, only its latest line and its exit status are known."""

    def __init__(self, recipe: Recipe | None, prompt: str, before: Usage, model: str | None) -> None:
        self._recipe = recipe
        self.tally = UsageCount(recipe.usage if recipe else (), before, model)
        self.transcript = Transcript(recipe.steps if recipe else (), prompt)
        self.latest, self.complaint = "", ""
        self._streams: dict[str, LineReader] = defaultdict(LineReader)
        self._signal: Signal | Blame | None = None
        self._worked, self._waited, self._signalled_at = False, 0.0, 0.0

    def feed(self, stream: str, chunk: bytes, seconds: float) -> None:
        """`seconds` counts from the start of the phase."""
        if self._recipe:
            self.take(self._streams[stream].events(chunk), seconds)
        elif lines := chunk.strip().splitlines():
            self.latest = lines[-1].decode(errors="replace")

    def _outage_seconds(self, seconds: float) -> float:
        """How long the tool has waited for its provider, `seconds` into the phase."""
        if self._signal == "outage":
            return self._waited + (seconds - self._signalled_at)
        return self._waited

    def take(self, events: Iterable[Event], seconds: float) -> None:
        assert self._recipe
        for event in (each for whole in events for each in with_entries(whole, self._recipe.lists)):
            signal = self._signal_in(event)
            if signal:
                self._waited = self._outage_seconds(seconds)
                self._signal, self._signalled_at, self._worked = signal, seconds, self._worked or signal == "working"
            self.tally.take(event)
            if signal and signal != "working":
                self.latest = self.complaint = _gist(event) or self.complaint
                continue
            said = self.transcript.take(event) or text_at(event, "line")
            self.latest = said.strip() or self.latest

    def _signal_in(self, event: Event) -> Signal | Blame | None:
        """The words of an error say more than the rule that found it, and than the exit status that follows it."""
        assert self._recipe
        signal = next((rule.means for rule in self._recipe.signals if applies(rule, event)), None)
        if signal in (None, "working"):
            return signal
        return blame_by_words(_gist(event)) or (self._signal if self._signal in ("credit", "overflow") else signal)

    @property
    def has_overflowed(self) -> bool:
        return self._signal == "overflow"

    def failure(self, status: int | None, seconds: float, resumed: bool, is_first: bool = True) -> Cause | None:
        """Why the phase should not count, if so. `status` is None after a timeout."""
        if self._recipe and status is not None:
            self.take([{"exitStatus": status}], seconds)
        if status in CANNOT_START:
            return "set-up"
        if self._signal in ("login", "credit"):
            return CAUSES[self._signal]
        if self.has_overflowed:
            return "set-up" if is_first and not self._worked else None
        knows_work = bool(self._recipe and any(rule.means == "working" for rule in self._recipe.signals))
        if status is None:
            has_only_waited = knows_work and not self._worked
            return "provider" if has_only_waited or self._outage_seconds(seconds) >= seconds / 2 else None
        if status == PROVIDER_FAILED or self._signal == "outage":
            return "provider"
        # A new chat that fails before the model's first word has a wrong flag or model. A resumed one may be too long.
        failed = status or self._signal == "refusal"
        return "set-up" if failed and knows_work and not self._worked and not resumed else None


def _gist(event: Event) -> str:
    paths = ("line", "result", "error.data.message", "error.message", "message", "content", "error")
    return next(filter(None, (text_at(event, path).strip() for path in paths)), "")
