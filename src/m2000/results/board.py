"""Standings as a leaderboard shows them: grouped, pooled over variants, and ranked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from m2000.documents.scores.scorecard import round2
from m2000.documents.text import counted
from m2000.results.standings import GroupKey, Standing
from m2000.statistics.intervals import Estimate
from m2000.statistics.permutations import Permutations


@dataclass(frozen=True)
class BoardEntry:
    """One line: an entrant's runs of one status in one table, or one declared record."""

    standings: Sequence[Standing]
    blocked_beside: int = 0
    rank: int | None = None

    @property
    def first(self) -> Standing:
        return self.standings[0]

    @property
    def label(self) -> str:
        """The name in charts. An entrant's blocked runs are a line of their own."""
        return self.first.card.entrant if self.first.card.ranked else f"{self.first.card.entrant} (blocked)"

    @cached_property
    def composite(self) -> Estimate:
        """The interval is the permutation test's. It needs six variants, and never leaves the range of the scores."""
        scores = self._by_variant(lambda standing: standing.card.composite)
        ends = Permutations(scores).interval(0.05) if len(scores) > 1 else None
        return Estimate(len(scores), fmean(scores), (ends[0], ends[1]) if ends else None)

    def spent(self, unit: str) -> float | None:
        """The mean of a run, if every run knows it."""
        amounts = [standing.spent.get(unit) for standing in self.standings]
        return None if None in amounts else fmean(amount or 0 for amount in amounts)

    @property
    def workflow(self) -> float | None:
        return fmean(self._by_variant(lambda standing: standing.workflow or 0)) if self.first.run else None

    def component(self, name: str) -> float:
        return fmean(self._by_variant(lambda standing: standing.card.components.named()[name].score))

    @property
    def curve(self) -> list[float]:
        return [fmean(phase) for phase in zip(*(standing.curve for standing in self.standings), strict=False)]

    @property
    def status(self) -> str:
        first = self.first
        words = ["calibration"] if first.calibration else []
        findings = (finding for standing in self.standings for finding in standing.card.findings)
        if codes := dict.fromkeys(finding.code for finding in findings if finding.blocks_rank):
            words.append(f"blocked: {', '.join(codes)}")
        if not words:
            unranked = "not a contender scenario" if first.run and not first.contender_scenario else "not replayed"
            words.append("ranked" if first.contends else unranked)
        words += dict.fromkeys(caveat for standing in self.standings for caveat in standing.caveats)
        if restarts := sum(standing.restarts for standing in self.standings):
            words.append(counted(restarts, "restart"))
        if self.blocked_beside:
            words.append(f"{self.blocked_beside} blocked, shown apart")
        return "; ".join(words)

    def _by_variant(self, value: Callable[[Standing], float]) -> list[float]:
        """Runs of one variant count once, so that repeating a variant cannot narrow the interval."""
        values: dict[str, list[float]] = {}
        for standing in self.standings:
            values.setdefault(standing.variant, []).append(value(standing))
        return list(map(fmean, values.values()))


class Board(NamedTuple):
    groups: dict[GroupKey, list[BoardEntry]]
    not_shown: dict[str, int]

    @property
    def standings(self) -> list[Standing]:
        return [standing for entries in self.groups.values() for entry in entries for standing in entry.standings]


def build_board(standings: Sequence[Standing], not_shown: dict[str, int]) -> Board:
    pools: dict[tuple[GroupKey, str, bool, bool], list[Standing]] = {}
    for standing in standings:
        name = standing.card.entrant if standing.run else standing.row.run_record
        pools.setdefault((standing.group, name, standing.calibration, standing.card.ranked), []).append(standing)
    groups: dict[GroupKey, list[BoardEntry]] = {}
    for (group, name, calibration, ranked), members in pools.items():
        blocked = len(pools.get((group, name, calibration, False), ())) if ranked else 0
        groups.setdefault(group, []).append(BoardEntry(members, blocked))
    strongest_first = sorted(groups, key=lambda key: (("replayed", "checked", "declared").index(key.assurance), key))
    return Board({key: _ranked(groups[key]) for key in strongest_first}, not_shown)


def _ranked(entries: list[BoardEntry]) -> list[BoardEntry]:
    """Contenders come first and are numbered. Equal composites share a rank."""
    entries.sort(key=lambda e: (not e.first.contends, not e.first.card.ranked, -e.composite.mean, e.first.card.entrant))
    rank_of: dict[float, int] = {}
    return [
        replace(entry, rank=rank_of.setdefault(round2(entry.composite.mean), place)) if entry.first.contends else entry
        for place, entry in enumerate(entries, start=1)
    ]
