"""Each lane by itself: what a run scored and spent, and what its runs teach."""

from collections.abc import Sequence
from statistics import fmean

from m2000.campaigns.analysis.tracks import counted_pairs
from m2000.campaigns.formats.report import LaneSummary, PairOutcome
from m2000.campaigns.formats.shared import LaneId
from m2000.campaigns.formats.tracks import TRACK_KINDS
from m2000.conductor.task.lessons import Lessons, summed


def lane_summaries(pairs: Sequence[PairOutcome], lane_ids: Sequence[LaneId]) -> dict[LaneId, LaneSummary]:
    """A candidate's rests on the pairs that count for it, and the baseline's on those that count for any."""
    needed = {
        lane_id: {pair.pair_id for pair in counted_pairs(pairs, lane_id) if pair.by_candidate[lane_id] != "not needed"}
        for lane_id in lane_ids[1:]
    }
    needed["A"] = set().union(*needed.values())
    return {
        lane_id: _summary([pair for pair in pairs if pair.pair_id in needed[lane_id]], lane_id) for lane_id in lane_ids
    }


def _summary(pairs: Sequence[PairOutcome], lane_id: LaneId) -> LaneSummary:
    runs = [pair.lanes[lane_id] for pair in pairs]
    known = [track for track in TRACK_KINDS if runs and all(track in run.scores for run in runs)]
    lessons = summed((pair.pair_id, pair.lanes[lane_id].lessons) for pair in pairs)
    return LaneSummary(
        runs=len(runs),
        means={track: round(fmean(run.scores[track] for run in runs), 6) for track in known},
        lessons=Lessons(kinds=lessons.kinds, patterns=lessons.main_patterns),
    )
