"""The paired test, and how many pairs it needs.

The sign test is exact, and assumes nothing about the shape of the scores, which are bounded and often tied. Under
Bonferroni's correction no track's test depends on another's outcome, so its power is known beforehand.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import scipy

from m2000.campaigns.formats.campaign import DecisionRules, Track
from m2000.campaigns.formats.report import TrackResult
from m2000.documents.intervals import estimate

MOST_PAIRS = 1000


def sign_test(wins: int, losses: int) -> float:
    """The two-sided p-value. Ties say nothing, and are left out."""
    return min(1.0, 2 * float(scipy.special.bdtr(min(wins, losses), wins + losses, 0.5))) if wins != losses else 1.0


def compare(
    track: Track, differences: Mapping[str, float], rules: DecisionRules, tracks: int, note: str = ""
) -> TrackResult:
    values, primary = list(differences.values()), track == rules.primary_track
    if not values:
        return TrackResult(track=track, primary=primary, note=note or "no pair is finished")
    wins, losses = sum(d > rules.tie_margin for d in values), sum(d < -rules.tie_margin for d in values)
    _, mean, interval = estimate(values)
    p = sign_test(wins, losses)
    return TrackResult(
        track=track,
        primary=primary,
        note=note,
        differences=dict(differences),
        wins=wins,
        ties=len(values) - wins - losses,
        losses=losses,
        mean=round(mean, 4),
        interval=[round(end, 4) for end in interval] if interval else None,
        p=p,
        adjusted_p=min(1.0, p * tracks),
        significant=p * tracks <= rules.alpha,
    )


@dataclass(frozen=True)
class Power:
    """`win` and `tie` are the chances that B wins, or ties, one pair on the primary track."""

    win: float
    tie: float
    alpha: float
    tracks: int

    def of(self, pairs: int) -> float:
        """The chance that B comes out significantly better."""
        share, power, needed = min(self.win / (1 - self.tie), 1), 0.0, 1
        for decided in range(1, pairs + 1):
            needed = max(needed, decided // 2 + 1)
            while needed <= decided and sign_test(needed, decided - needed) * self.tracks > self.alpha:
                needed += 1
            chance = scipy.special.bdtr(decided, pairs, 1 - self.tie) - scipy.special.bdtr(
                decided - 1, pairs, 1 - self.tie
            )
            power += float(chance * scipy.special.bdtrc(needed - 1, decided, share))
        return power

    def pairs_for(self, power: float) -> int | None:
        """The fewest pairs that have this power; None beyond MOST_PAIRS."""
        if self.of(MOST_PAIRS) < power:
            return None
        return next(pairs for pairs in range(1, MOST_PAIRS + 1) if self.of(pairs) >= power)
