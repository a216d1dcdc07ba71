"""From the pairs' outcomes to each candidate's results, by the rules that the campaign declared."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from m2000.campaigns.formats.campaign import DecisionRules
from m2000.campaigns.formats.report import PairOutcome, TrackResult
from m2000.campaigns.formats.shared import LaneId
from m2000.campaigns.formats.tracks import TRACK_KINDS, Track
from m2000.statistics.corrections import holm, look_alphas, sign_test
from m2000.statistics.intervals import estimate
from m2000.statistics.permutations import Permutations


class Look(NamedTuple):
    """Where a candidate's test stands. It is `decided` if no more pairs are to be run for it."""

    pairs: int
    alpha: float
    adjusted_p: float | None
    significant: bool
    decided: bool


def counted_pairs(pairs: Sequence[PairOutcome], lane_id: LaneId) -> list[PairOutcome]:
    """The valid pairs, or the calibration pairs if none is valid."""
    valid = [pair for pair in pairs if pair.by_candidate[lane_id] == "valid"]
    return valid or [pair for pair in pairs if "A" in pair.lanes and lane_id in pair.lanes]


def differences(pairs: Sequence[PairOutcome], lane_id: LaneId, track: Track) -> dict[str, float]:
    """The candidate's figure minus the baseline's, by pair.

    There are none if one run lacks the figure. The run that did not report its cost may be the dearest.
    """
    found = {pair.pair_id: pair.difference(track, lane_id) for pair in counted_pairs(pairs, lane_id)}
    known = {pair: difference for pair, difference in found.items() if difference is not None}
    return known if len(known) == len(found) else {}


def take_looks(rules: DecisionRules, candidates: Sequence[LaneId], pairs: Sequence[PairOutcome]) -> dict[LaneId, Look]:
    """A candidate that is decided at one look runs no further, and Holm's rule goes on among the others."""
    looks, found, waiting = sorted({*rules.looks, len(pairs)}), dict[LaneId, Look](), list(candidates)
    for count, alpha in zip(looks, look_alphas(looks, len(candidates), rules.alpha), strict=True):
        seen = pairs[:count]
        reached = all(pair.by_candidate[lane_id] != "unfinished" for pair in seen for lane_id in waiting)
        values = [list(differences(seen, lane_id, rules.primary_track).values()) for lane_id in waiting]
        for lane_id, own, p in zip(waiting, values, holm([Permutations(each).p for each in values]), strict=True):
            significant = reached and p <= alpha + 1e-12 and _leaning(rules.primary_track, own, rules) != "level"
            whole = len(own) == count and all(pair.by_candidate[lane_id] == "valid" for pair in seen)
            found[lane_id] = Look(
                count, alpha, p, significant, reached and (count == len(pairs) or (significant and whole))
            )
        if not reached or not (waiting := [lane_id for lane_id in waiting if not found[lane_id].decided]):
            break
    return found


def compare(track: Track, by_pair: Mapping[str, float], rules: DecisionRules, look: Look, tracks: int) -> TrackResult:
    values, primary = list(by_pair.values()), track == rules.primary_track
    if not values:
        return TrackResult(track=track, primary=primary)
    margin, mean = _tie_margin(track, rules), round(fmean(values), 6 if track == "cost" else 4)
    result = TrackResult(track=track, primary=primary, differences=dict(by_pair), mean=mean, tie_margin=margin)
    outcomes = Counter(map(result.outcome, values))
    counts = result.model_copy(update={"wins": outcomes["win"], "ties": outcomes["tie"], "losses": outcomes["loss"]})
    if rules.test == "sign":
        return _by_sign_test(counts, rules.alpha, tracks)
    test, alpha = Permutations(values), look.alpha if primary and look.alpha else rules.alpha
    interval = test.interval(alpha)
    found = {
        "interval": interval and [round(end, 6) for end in interval],
        "level": round(1 - alpha, 6),
        "p": test.p,
        "adjusted_p": look.adjusted_p if primary else None,
        "significant": primary and look.significant,
        "leaning": _leaning(track, values, rules),
    }
    return counts.model_copy(update=found)


def _tie_margin(track: Track, rules: DecisionRules) -> float:
    return rules.tie_margin if TRACK_KINDS[track].unit == "points" else 0.0


def _leaning(track: Track, values: Sequence[float], rules: DecisionRules) -> str:
    outcome = TRACK_KINDS[track].outcome(fmean(values or [0]), _tie_margin(track, rules))
    return {"win": "better", "tie": "level", "loss": "worse"}[outcome]


def _by_sign_test(counts: TrackResult, alpha: float, tracks: int) -> TrackResult:
    """The track's result by the sign test, with Bonferroni's correction for the tracks and Student's interval."""
    p, interval = sign_test(counts.wins, counts.losses), estimate(list(counts.differences.values())).interval
    agree = (counts.wins - counts.losses) * (counts.mean or 0) > 0
    found = {
        "interval": [round(end, 4) for end in interval] if interval else None,
        "p": p,
        "adjusted_p": min(1.0, p * tracks),
        "significant": p * tracks <= alpha,
        "leaning": "level" if not agree else "better" if counts.wins > counts.losses else "worse",
    }
    return counts.model_copy(update=found)
