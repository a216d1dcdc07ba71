"""A stored release with its files read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from m2000.conductor.stored.folder import ANSWER_NAME, KEY, phase_folder
from m2000.conductor.stored.record import PhaseRecord
from m2000.conductor.task.parts import StoredPhase
from m2000.documents.loader import load_data
from m2000.documents.problems import InputError, bad_input
from m2000.games.skiing.verdicts import MATCHED, SeasonVerdicts, read_season_verdicts
from m2000.tasks.season.answer import ReleaseFile, SeasonAnswer, read_release_file, read_season_answer
from m2000.tasks.season.key import ReleaseKey

PASS_SHARE = 0.75


@dataclass(frozen=True)
class PlayedRelease:
    """`matched` holds, by criterion, how many of its scenes the game matched."""

    number: int
    record: PhaseRecord
    shown: ReleaseFile
    key: ReleaseKey
    answer: SeasonAnswer
    verdicts: SeasonVerdicts
    matched: Mapping[str, int]

    @property
    def name(self) -> str:
        return self.record.phase_id

    @cached_property
    def passing(self) -> set[str]:
        return {each.id for each in self.key.criteria if self.matched[each.id] >= PASS_SHARE * each.scenes}

    @property
    def scenes(self) -> int:
        return sum(each.scenes for each in self.key.criteria)

    @property
    def share(self) -> float:
        return sum(self.matched.values()) / self.scenes

    @property
    def stored_share(self) -> float:
        """The share as the result has it. Every figure that people read is made from this one."""
        return round(self.share, 4)

    @cached_property
    def lost_by_area(self) -> Counter[str]:
        lost = Counter[str]()
        for each in self.key.criteria:
            lost[each.area] += each.scenes - self.matched[each.id] if each.area else 0
        return lost

    def share_of(self, area: str) -> float:
        return 1 - self.lost_by_area[area] / (sum(each.scenes for each in self.key.criteria if each.area == area) or 1)


def read_releases(phases: Sequence[StoredPhase]) -> list[PlayedRelease]:
    return [_read(number, phase) for number, phase in enumerate(phases, start=1)]


def _read(number: int, phase: StoredPhase) -> PlayedRelease:
    try:
        if not isinstance(phase.key.key, dict):
            raise bad_input(KEY, "is damaged", "Restore the edited file", "key")
        key, shown = load_data(phase.key.key, KEY, ReleaseKey), read_release_file(phase.reply.shown)
        verdicts, matched, start = read_season_verdicts(phase.verdicts), {}, 0
    except InputError as error:
        place = phase_folder(number, phase.record.phase_id)
        raise InputError(replace(each, file=f"{place}/{each.file}") for each in error.problems) from None
    for criterion in key.criteria:
        matched[criterion.id] = verdicts.outcomes.count(MATCHED, start, start := start + criterion.scenes)
    answer, _ = read_season_answer(phase.reply.shown, phase.reply.answer, ANSWER_NAME)
    return PlayedRelease(number, phase.record, shown, key, answer, verdicts, matched)
