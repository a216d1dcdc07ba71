"""A campaign's report, from its lock and its store."""

from functools import partial
from itertools import chain
from pathlib import Path

from m2000.campaigns.formats.lock import Lock
from m2000.campaigns.formats.report import CampaignReport, PairOutcome
from m2000.campaigns.formats.shared import SIDES
from m2000.campaigns.inputs import Inputs
from m2000.campaigns.ladder import Claim, choose_rung, sentence
from m2000.campaigns.lock import read_lock
from m2000.campaigns.outcomes import pair_outcomes
from m2000.campaigns.review import BlindReview, VisualMarks
from m2000.campaigns.statistics import compare
from m2000.campaigns.store import Store
from m2000.documents.privacy import redact
from m2000.documents.problems import InputError, bad_input
from m2000.system.pool import ordered_map

CHUNK = 50


def campaign_report(file: Path, store: Store) -> CampaignReport:
    """The rules and the pairs are the lock's, whatever the campaign file says by now."""
    lock, sealed = frozen = read_lock(file)
    campaign = lock.campaign
    if not (store.path / "receipts").is_dir():
        raise bad_input(store.path, "holds no runs", "Run `m2000 campaign run` first, or name its folder with --out")
    chunks = [campaign.pairs[start : start + CHUNK] for start in range(0, len(campaign.pairs), CHUNK)]
    examine = partial(pair_outcomes, store, sealed, _drift(file, lock))
    pairs = list(chain.from_iterable(ordered_map(examine, chunks) if len(chunks) > 1 else map(examine, chunks)))
    marks = BlindReview(frozen, store).marks() if campaign.visual_track.enabled else VisualMarks({}, "")
    pairs = [_with_marks(pair, marks) for pair in pairs]
    valid = [pair for pair in pairs if pair.status == "valid"]
    tracks = []
    for track in campaign.tracks:
        found = {pair.pair_id: d for pair in valid or pairs if (d := pair.difference(track)) is not None}
        note = marks.note if track == "visual" else ""
        tracks.append(compare(track, found, campaign.decision_rules, len(campaign.tracks), note))
    claim = choose_rung(tracks, len(valid), len(pairs), sum(not pair.lanes["B"].ranked for pair in valid))
    if not valid:
        first = next((reason for pair in pairs for reason in pair.reasons), None)
        claim = Claim(claim.rung, f"{claim.because}; {first}" if first else "no pair is finished")
    labels = {side: redact(campaign.lane(side).label) for side in SIDES}
    words = sentence(claim.rung, tracks, len(valid), campaign.scenario, labels["A"], labels["B"])
    if not all(lane.confined for pair in valid for lane in pair.lanes.values()):
        words = words.removesuffix(".") + " (the entrants ran without a sandbox, so they could have read the key)."
    return CampaignReport(
        campaign_id=campaign.campaign_id,
        title=redact(campaign.title),
        hypothesis=redact(campaign.hypothesis),
        scenario=campaign.scenario,
        lock=sealed,
        labels=labels,
        rung=claim.rung,
        because=claim.because,
        sentence=words,
        tracks=tracks,
        pairs=pairs,
    )


def _drift(file: Path, lock: Lock) -> list[str]:
    try:
        inputs = Inputs.read(file, lock)
    except InputError as error:
        problem = error.problems[0]
        return [f"a frozen input can no longer be read: {problem.field or Path(problem.file).name} {problem.message}"]
    return inputs.drift(lock, elsewhere=True)


def _with_marks(pair: PairOutcome, marks: VisualMarks) -> PairOutcome:
    if not (scores := marks.scores.get(pair.pair_id)):
        return pair
    lanes = {
        s: lane.model_copy(update={"scores": {**lane.scores, "visual": scores[s]}}) for s, lane in pair.lanes.items()
    }
    return pair.model_copy(update={"lanes": lanes})
