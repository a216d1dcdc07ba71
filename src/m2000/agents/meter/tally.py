"""What passed the meter in one try: its usage, its failures, and the time that it spent waiting."""

from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from m2000.agents.blame import Blame
from m2000.documents.scores.usage import AMOUNTS, Usage, total

_NOT_THE_ENTRANTS: tuple[Blame, ...] = ("outage", "login", "credit")


@dataclass
class Call:
    """One request to a model. Its times are those of `monotonic`."""

    began: float
    offers_tools: bool
    ended: float | None = None
    is_answered: bool = False
    is_billed: bool = False
    """Whether the provider began a reply. It then charges for it, also if the tool hangs up."""
    usage: Usage | None = None
    blame: Blame | None = None
    words: str = ""
    limit_ends: float | None = None


class Trouble(NamedTuple):
    blame: Blame
    words: str
    limit_ends: float | None = None


class MeterTally:
    def __init__(self) -> None:
        self.calls: list[Call] = []

    @property
    def has_answer(self) -> bool:
        return any(call.is_answered for call in self.calls)

    def usage(self) -> Usage | None:
        """None without requests. What a whole reply lacks is unknown, and one that was cut short makes it partial."""
        if not self.calls:
            return None
        ended = [call for call in list(self.calls) if call.is_billed and call.ended]
        usages = [call.usage or Usage() for call in ended if call.usage or call.is_answered]
        sums = total(usages or [Usage(input_tokens=0, cached_tokens=0, output_tokens=0, cost_usd=0)])
        sums |= {name: None for name in AMOUNTS if any(getattr(usage, name) is None for usage in usages)}
        is_cut = any(call.is_billed and not call.is_answered for call in list(self.calls))
        sums.update(metered=True, partial=is_cut)
        return Usage(**sums)

    def trouble(self, seconds: float, timed_out: bool) -> Trouble | None:
        """What the try ended on, if that was no reply. Side requests, such as for a title, offer no tools."""
        main = [call for call in self.calls if call.offers_tools] or self.calls
        last = next((call for call in reversed(main) if call.is_answered or call.blame), None)
        failed = Trouble(last.blame, last.words, last.limit_ends) if last and last.blame else None
        if not timed_out or (failed and failed.blame != "outage"):
            return failed
        if _waited(main, monotonic()) >= seconds / 2:
            return failed or Trouble("outage", "no reply was finished in time")
        return None


def _waited(calls: list[Call], now: float) -> float:
    """The seconds from a request that the provider failed or never finished, to the next one that it answered."""
    waited, since = 0.0, None
    for call in calls:
        if since is None and not call.is_answered and call.blame in (None, *_NOT_THE_ENTRANTS):
            since = call.began
        elif since is not None and call.is_answered:
            waited, since = waited + call.began - since, None
    return waited if since is None else waited + now - since
