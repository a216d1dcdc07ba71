"""Blind review: a sheet that hides the lanes, the reviews that come back, and the seal that opens the label map."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from m2000.campaigns.formats.report import Remark
from m2000.campaigns.formats.review import Label, LabelMap, LaneOfX, Review
from m2000.campaigns.formats.shared import FIRST_LANES, LaneId
from m2000.campaigns.planning.lock import FrozenCampaign
from m2000.campaigns.stored.store import Store
from m2000.conductor.captures import package_of
from m2000.conductor.stored.folder import RunFolder
from m2000.documents.digests import name_for
from m2000.documents.loader import load
from m2000.documents.privacy import redact
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.documents.text import counted, quoted
from m2000.games.variant import Variant, commitment
from m2000.system.locks import locked
from m2000.visual.plan import Capture

_SECRET, _LABEL_MAP = "review/secret", "review/label-map.json"


class BlindPair(NamedTuple):
    """A pair as reviewers see it: under a name, and in a place, that say nothing of it."""

    name: str
    pair_id: str
    x: LaneId
    runs: dict[Label, RunFolder]


class VisualMarks(NamedTuple):
    """The mean rubric total of each pair's lanes, or none and the reason in `note`."""

    scores: dict[str, dict[LaneId, float]]
    note: str
    remarks: Sequence[Remark] = ()


@dataclass(frozen=True)
class BlindReview:
    lock: FrozenCampaign
    store: Store

    @property
    def folder(self) -> Path:
        return self.store.files.file("review")

    @property
    def label_map(self) -> Path:
        return self.store.files.file(_LABEL_MAP)

    @property
    def sheet(self) -> str:
        """The review page's id. It commits to the label map without giving it away."""
        return commitment(self._secret, self.lock.digest)

    def showings(self) -> list[BlindPair]:
        if not self.lock.campaign.visual_track.enabled:
            raise bad_input("", "the campaign's visual track is disabled", "Enable it in a new campaign")
        if blocks := [Problem("", "", block, "Review needs a package of every run") for block in self._blocks()]:
            raise InputError(blocks)
        chance, showings = Variant(self._secret), []
        for pair in (pair.pair_id for pair in self.lock.campaign.pairs):
            x, y = chance.shuffled(FIRST_LANES, "sides", pair)
            runs: dict[Label, RunFolder] = {"X": self.store.run(pair, x), "Y": self.store.run(pair, y)}
            showings.append(BlindPair(f"{chance.draw('name', pair):016x}", pair, x, runs))
        return sorted(showings, key=lambda showing: showing.name)

    def add(self, files: Sequence[Path]) -> tuple[int, list[str]]:
        """Take reviews in, all or none. Returns how many there are now, and whose earlier ones were set aside."""
        with locked(self.store.path):
            self._refuse_if_sealed()
            names, known = {showing.name for showing in self.showings()}, dict[str, Review]()
            for file in files:
                review = load(file, Review)
                if review.sheet != self.sheet:
                    raise bad_input(file, "is that of another review page", "Use this campaign's page", "sheet")
                if {pair.pair for pair in review.pairs} != names:
                    raise bad_input(file, "are not the page's", "Mark every pair, and save the review again", "pairs")
                if known.setdefault(_key(review), review) != review:
                    message = f"is {quoted(review.reviewer)}, who also wrote another of these files"
                    raise bad_input(file, message, "Give only the latest", "reviewer")
            replaced = {key: old for key, old in self._reviews().items() if known.get(key, old) != old}
            for old in replaced.values():
                self.store.files.write(f"review/replaced/{old.content_digest()[7:23]}.json", old.to_json())
            for key, review in known.items():
                self.store.files.write(f"review/reviews/{key}.json", review.to_json())
            return len(self._reviews()), [old.reviewer for old in replaced.values()]

    def seal(self) -> LabelMap:
        with locked(self.store.path):
            self._refuse_if_sealed()
            if not (reviews := self._reviews()):
                raise bad_input(self.folder, "holds no review", "Hand one in with `m2000 review add`")
            opened = LabelMap(
                secret=self._secret,
                reviews=sorted(map(Review.content_digest, reviews.values())),
                pairs={showing.name: LaneOfX(pair_id=showing.pair_id, x=showing.x) for showing in self.showings()},
            )
            self.store.files.write(_LABEL_MAP, opened.to_json())
        return opened

    def marks(self) -> VisualMarks:
        if not self.label_map.exists():
            return VisualMarks({}, "no sealed review yet; see `m2000 review --help`")
        try:
            opened, reviews, showings = load(self.label_map, LabelMap), self._reviews().values(), self.showings()
        except InputError as error:
            return VisualMarks({}, f"blocked: {error.problems[0].message}")
        due = {showing.name: LaneOfX(pair_id=showing.pair_id, x=showing.x) for showing in showings}
        if (
            (opened.reviews, opened.pairs) != (sorted(map(Review.content_digest, reviews)), due)
            or not reviews
            or any(review.sheet != self.sheet or {pair.pair for pair in review.pairs} != set(due) for review in reviews)
        ):
            return VisualMarks({}, "blocked: the reviews or the label map changed after the seal")
        totals, preferred = dict[str, dict[LaneId, list[int]]](), Counter[str]()
        remarks = []
        for reviewer, pair in ((review.reviewer, pair) for review in reviews for pair in review.pairs):
            x = due[pair.pair].x
            y: LaneId = "B" if x == "A" else "A"
            lanes = totals.setdefault(due[pair.pair].pair_id, {"A": [], "B": []})
            lanes[x].append(pair.x.total)
            lanes[y].append(pair.y.total)
            preferred[(liked := {"X": x, "Y": y}.get(pair.preference)) or "neither"] += 1
            said = {"reviewer": redact(reviewer), "reason": redact(pair.reason), "confidence": pair.confidence}
            remarks.append(Remark(pair_id=due[pair.pair].pair_id, x=x, preferred=liked, **said))
        who = "one person's taste" if len(reviews) == 1 else counted(len(reviews), "reviewer")
        kind = "native" if self.lock.campaign.visual_track.native_command else "neutral render"
        note = f"{kind}, {who}; preferred A {preferred['A']}, B {preferred['B']}, neither {preferred['neither']}"
        scores = {p: {s: round(fmean(v), 2) for s, v in lanes.items()} for p, lanes in totals.items()}
        return VisualMarks(scores, note, sorted(remarks, key=lambda remark: remark.pair_id))

    @cached_property
    def _secret(self) -> str:
        if not self.store.files.file(_SECRET).exists():
            self.store.files.write(_SECRET, os.urandom(16).hex())
        if not re.fullmatch(rb"[0-9a-f]{32}", secret := self.store.files.read(_SECRET).strip()):
            raise bad_input(self.store.path / _SECRET, "is damaged", "Restore it")
        return secret.decode()

    def _blocks(self) -> Iterator[str]:
        """One lane without pictures blocks the whole track: leaving its pair out would flatter that lane."""
        plan, renderers = self.lock.campaign.visual_track.plan, set()
        for pair, lane_id in ((pair.pair_id, lane_id) for pair in self.lock.campaign.pairs for lane_id in FIRST_LANES):
            package = package_of(run := self.store.run(pair, lane_id))
            if not run.path.exists():
                yield f"{pair} lane {lane_id}: it has no run yet; see `m2000 campaign run`"
            elif not isinstance(package, Capture):
                yield f"{pair} lane {lane_id}: {package}"
            elif package.plan != plan or package.commit != run.finished_record().phases[-1].seal.commit:
                yield f"{pair} lane {lane_id}: its capture has other seeds, windows or another commit"
            else:
                renderers.add(package.renderer)
        if len(renderers) > 1:
            yield f"the captures were drawn by different renderers: {'; '.join(sorted(renderers))}"

    def _reviews(self) -> dict[str, Review]:
        return {path.stem: load(path, Review) for path in sorted(self.folder.glob("reviews/*.json"))}

    def _refuse_if_sealed(self) -> None:
        if self.label_map.exists():
            raise bad_input(self.label_map, "is open, so the reviews are sealed", "See `m2000 campaign report`")


def _key(review: Review) -> str:
    return name_for(" ".join(review.reviewer.casefold().split()))[:16]
