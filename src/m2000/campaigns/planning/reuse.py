"""Taking the baseline's runs from an earlier comparison, so that only the candidates are paid for."""

from collections.abc import Iterator
from pathlib import Path

from m2000.campaigns.formats.campaign import Campaign, Pair
from m2000.campaigns.formats.lock import LaneEntry, Lock
from m2000.campaigns.planning.lock import FrozenCampaign, read_lock
from m2000.campaigns.stored.store import Store, campaign_file, default_out, evidence_digest
from m2000.conductor.stored.folder import PAGE, RunFolder
from m2000.documents.problems import bad_input
from m2000.system.digests import files_in
from m2000.system.locks import locked
from m2000.system.processes import new_job


class EarlierBaseline:
    """`pairs` are the earlier pairs up to the first whose baseline is unfinished. None is picked by its score."""

    def __init__(self, place: Path) -> None:
        self._place, self._frozen = place, read_lock(file := campaign_file(place))
        self._store, self.pairs = Store(default_out(file)), list[Pair]()
        self._entries = list[LaneEntry]()
        for pair in self._frozen.campaign.pairs:
            receipt = self._store.receipt(pair.pair_id)
            if not (receipt and (entry := receipt.lanes.get("A")) and entry.evidence):
                break
            if (
                entry.faults
                or receipt.lock != self._frozen.digest
                or evidence_digest(self._run(pair)) != entry.evidence
            ):
                message = f"has a baseline run in {pair.pair_id} that is missing, edited or calibration only"
                raise bad_input(place, message, "Leave --reuse out")
            self.pairs.append(pair)
            self._entries.append(entry)
        if not self.pairs:
            raise bad_input(place, "holds no finished run of its baseline", "Finish it, or leave --reuse out")

    def _run(self, pair: Pair) -> RunFolder:
        return self._store.run(pair.pair_id, "A")

    def with_its_variants(self, draft: Campaign) -> Campaign:
        """Pairs beyond the earlier ones keep their new variants, and the baseline plays those."""
        taken = [
            pair.model_copy(update={"task_seed": earlier.task_seed})
            for pair, earlier in zip(draft.pairs, self.pairs, strict=False)
        ]
        pairs = [*taken, *draft.pairs[len(taken) :]]
        return draft.model_copy(update={"pairs": pairs, "reused_from": self._frozen.digest})

    def require_alike(self, lock: Lock, tool_version: str | None, sandboxed: bool) -> None:
        if differing := list(dict.fromkeys(self._differences(lock, tool_version, sandboxed))):
            message = f"cannot be reused, since it differs in {', '.join(differing)}"
            raise bad_input(self._place, message, "Make them the same, or leave --reuse out")

    def _differences(self, lock: Lock, tool_version: str | None, sandboxed: bool) -> Iterator[str]:
        theirs = _conditions(self._frozen.lock)
        yield from (subject for subject, ours in _conditions(lock).items() if ours != theirs[subject])
        for record in (self._run(pair).record() for pair in self.pairs):
            if (tool := record.entrant.agent) and tool.version != tool_version:
                yield f"the tool's version ({tool.version} then, and {tool_version} now)"
            if any(phase.judge_sandboxed != sandboxed for phase in record.phases):
                yield "the sandbox"

    def copy_into(self, frozen: FrozenCampaign, store: Store) -> None:
        """Calling it again finishes what a kill left."""
        with locked(store.path, wait=False):
            for pair, earlier, entry in zip(frozen.campaign.pairs, self.pairs, self._entries, strict=False):
                receipt = store.receipt(pair.pair_id)
                if pair.task_seed == earlier.task_seed and not (receipt and "A" in receipt.lanes):
                    found = files_in(self._run(earlier).path)
                    files = {name: path.read_bytes() for name, path in found.items() if name != PAGE}
                    own = entry.model_copy(update={"job": new_job(), "reused": True})
                    store.accept(pair.pair_id, frozen.digest, "A", own, files)


def _conditions(lock: Lock) -> dict[str, object]:
    """Another release may word the messages differently, so it is one of them."""
    lane, controls = lock.campaign.lane("A"), lock.campaign.controls
    return {
        "the scenario": [lock.digests.get(name) for name in ("scenario", "bank")],
        "the rules": lock.versions,
        "the release of m2000": lock.scorer,
        "the model": (controls.model, lane.model),
        "the time limit": controls.phase_seconds,
        "the baseline's command or settings": (lane.model_dump(exclude={"label", "model"}), set(controls.pass_env)),
        "the baseline's files": {name: known for name, known in lock.digests.items() if name.split(":")[1:2] == ["A"]},
        "the pictures for reviewers": lock.campaign.visual_track.enabled,
    }
