"""A campaign's report, from its lock and its store."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import cast, get_args

from m2000.campaigns.analysis.answers import choose_answer
from m2000.campaigns.analysis.ladder import Claim, Grounds, choose_rung
from m2000.campaigns.analysis.lanes import lane_summaries
from m2000.campaigns.analysis.outcomes import Terms, pair_outcomes, worst
from m2000.campaigns.analysis.review import BlindReview, VisualMarks
from m2000.campaigns.analysis.sentence import failures, sentence
from m2000.campaigns.analysis.tracks import Look, compare, counted_pairs, differences, take_looks
from m2000.campaigns.formats.campaign import Campaign
from m2000.campaigns.formats.lock import Lock
from m2000.campaigns.formats.report import CampaignReport, LaneResult, PairOutcome, PairStatus, Rung
from m2000.campaigns.formats.shared import LaneId
from m2000.campaigns.formats.tracks import Track
from m2000.campaigns.planning.drift import drift_from, faults_of_logs
from m2000.campaigns.planning.inputs import Inputs
from m2000.campaigns.planning.lock import FrozenCampaign, read_lock
from m2000.campaigns.stored.store import Store
from m2000.conductor.stored.effort import TIME_BY_HAND
from m2000.documents.privacy import redact
from m2000.documents.problems import InputError, bad_input
from m2000.documents.text import counted
from m2000.system.pool import ordered_map

CHUNK = 50

_UNFINISHED = "no pair is finished"


def campaign_report(file: Path, store: Store) -> CampaignReport:
    """The rules and the pairs are the lock's, whatever the campaign file says by now."""
    lock, _ = frozen = read_lock(file)
    campaign = lock.campaign
    if not (store.path / "receipts").is_dir():
        raise bad_input(store.path, "holds no runs", "Run `m2000 campaign run` first, or name its folder with --out")
    drift, caveats = _examine_inputs(file, lock)
    pairs, rules = outcomes(frozen, store, drift), campaign.decision_rules
    marks = BlindReview(frozen, store).marks() if campaign.visual_track.enabled else VisualMarks({}, "")
    pairs = [_with_marks(pair, marks) for pair in pairs]
    looks = take_looks(rules, campaign.lane_ids[1:], pairs)
    pairs = [_within(pair, number, looks) for number, pair in enumerate(pairs, start=1)]
    labels = {lane_id: redact(campaign.lane(lane_id).label) for lane_id in campaign.lane_ids}
    results = [
        _result(campaign, lane_id, look, pairs[: look.pairs], labels, marks.note, caveats)
        for lane_id, look in looks.items()
    ]
    best = max(results, key=lambda result: get_args(Rung).index(result.rung))
    return CampaignReport(
        campaign_id=campaign.campaign_id,
        title=redact(campaign.title),
        hypothesis=redact(campaign.hypothesis),
        scenario=campaign.scenario,
        lock=frozen.digest,
        labels=labels,
        rung=best.rung,
        because=best.because,
        sentence=" ".join(result.sentence for result in results),
        tracks=results[0].tracks,
        pairs=pairs,
        test=rules.test,
        candidates=results,
        lanes=lane_summaries(pairs, campaign.lane_ids),
        remarks=list(marks.remarks),
        differs_from_lock=bool(drift),
    )


def outcomes(frozen: FrozenCampaign, store: Store, drift: Sequence[str] = ()) -> list[PairOutcome]:
    acting_later = [lane.lane_id for lane in frozen.campaign.lanes if lane.acts_later]
    terms = Terms(frozen.digest, frozen.campaign.lane_ids, drift, faults_of_logs(frozen.campaign), acting_later)
    pairs, examine = frozen.campaign.pairs, partial(pair_outcomes, store, terms)
    chunks = [pairs[start : start + CHUNK] for start in range(0, len(pairs), CHUNK)]
    return list(chain.from_iterable(ordered_map(examine, chunks) if len(chunks) > 1 else map(examine, chunks)))


def _within(pair: PairOutcome, number: int, looks: Mapping[LaneId, Look]) -> PairOutcome:
    statuses: dict[LaneId, PairStatus] = {
        lane_id: "not needed" if look.decided and number > look.pairs else pair.by_candidate[lane_id]
        for lane_id, look in looks.items()
    }
    return pair.model_copy(update={"by_candidate": statuses, "status": worst(statuses.values())})


def _result(
    campaign: Campaign,
    lane_id: LaneId,
    look: Look,
    pairs: Sequence[PairOutcome],
    labels: Mapping[LaneId, str],
    visual: str,
    shared_caveats: Sequence[str],
) -> LaneResult:
    valid, rules, tracks = (
        [pair for pair in pairs if pair.by_candidate[lane_id] == "valid"],
        campaign.decision_rules,
        [],
    )
    for name in campaign.tracks:
        track = compare(name, differences(pairs, lane_id, name), rules, look, len(campaign.tracks))
        note = visual if name == "visual" else _track_note(name, counted_pairs(pairs, lane_id), lane_id)
        tracks.append(track.model_copy(update={"note": note, "significant": track.significant and bool(valid)}))
    grounds = Grounds(tracks, [(pair.lanes["A"], pair.lanes[lane_id]) for pair in valid], look.pairs, rules)
    claim, both = choose_rung(grounds, lane_id), cast(list[LaneId], ["A", lane_id])
    if not valid:
        first = next((reason for pair in pairs for reason in pair.reasons), None)
        claim = Claim(claim.rung, f"{claim.because}; {first}" if first else _UNFINISHED)
    runs = {each: [pair.lanes[each] for pair in pairs if each in pair.lanes] for each in both}
    failed = [words for each in both for words in failures(labels[each], runs[each])]
    caveats = list(failed)
    if unconfined := [each for each in both if not all(pair.lanes[each].confined for pair in valid)]:
        who = "the entrants" if len(unconfined) == 2 else f'"{labels[unconfined[0]]}"'
        caveats.append(f"{who} ran without a sandbox, and so could have read the key")
    if valid:
        caveats += shared_caveats
    if valid and campaign.reused_from:
        reused = counted(sum(pair.lanes["A"].reused for pair in valid), "run")
        caveats.append(f"{reused} of the baseline came from an earlier comparison, so those variants were known")
    if dropped := sum(len(pair.dropped) for pair in valid):
        why = "a teammate's commit could not apply in one lane"
        caveats.append(f"{counted(dropped, 'situation')} counted for no lane, because {why}")
    if len(campaign.lane_ids) > 2:
        caveats.append(f"one of {len(campaign.lane_ids) - 1} candidates")
    if 0 < len(valid) < look.pairs or (valid and look.pairs < len(campaign.pairs)):
        frozen = f"{len(campaign.pairs)} pairs were frozen"
        ended_early = look.decided and look.pairs < len(campaign.pairs)
        caveats.append(f"{frozen}, and a declared look ended it" if ended_early else frozen)
    words = sentence(
        choose_rung(grounds, f'"{labels[lane_id]}"'), grounds, campaign.scenario, labels["A"], labels[lane_id], caveats
    )
    return LaneResult(
        lane=lane_id,
        pairs=look.pairs,
        valid=len(valid),
        alpha=look.alpha,
        answer=choose_answer(claim, grounds),
        rung=claim.rung,
        because=claim.because,
        sentence=words,
        failures=failed,
        tracks=tracks,
    )


def _track_note(track: Track, pairs: Sequence[PairOutcome], lane_id: LaneId) -> str:
    """Why the track has no result, or what limits it."""
    both: tuple[LaneId, LaneId] = ("A", lane_id)
    runs = {f"{pair.pair_id} lane {each}": pair.lanes[each] for pair in pairs for each in both}
    lacking = [name for name, run in runs.items() if track not in run.scores]
    if not runs:
        return _UNFINISHED
    if len(lacking) == len(runs):
        return "not reported"
    if lacking:
        more = f" and {len(lacking) - 3} more" if len(lacking) > 3 else ""
        return f"not reported for every phase of {', '.join(lacking[:3])}{more}"
    if track == "time" and any(run.by_hand for run in runs.values()):
        return f"by hand it runs {TIME_BY_HAND}, with all pauses"
    return ""


def _examine_inputs(file: Path, lock: Lock) -> tuple[list[str], list[str]]:
    """How they differ from the lock, and what every claim must say of them."""
    try:
        inputs = Inputs.read(file, lock)
    except InputError as error:
        problem = error.problems[0]
        subject = problem.field or Path(problem.file).name
        return [f"a frozen input can no longer be read: {subject} {problem.message}"], []
    caveat = "the scenario is for trying a set-up, and is no contender scenario"
    return drift_from(lock, inputs, elsewhere=True), [] if inputs.scenario.contender else [caveat]


def _with_marks(pair: PairOutcome, marks: VisualMarks) -> PairOutcome:
    if not (scores := marks.scores.get(pair.pair_id)):
        return pair
    lanes = {
        s: lane.model_copy(update={"scores": {**lane.scores, "visual": scores[s]}}) for s, lane in pair.lanes.items()
    }
    return pair.model_copy(update={"lanes": lanes})
