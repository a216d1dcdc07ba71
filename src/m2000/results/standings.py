"""From the spine to what the leaderboard shows. Every row is scored again on the way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from m2000.contracts.loader import load
from m2000.contracts.problems import InputError, Problem, bad_input
from m2000.contracts.result import Result
from m2000.contracts.scenario import Scenario
from m2000.contracts.spine import TRACK, Row, Spine
from m2000.contracts.text import quoted
from m2000.results.declared import DeclaredScorer
from m2000.scoring.scorecard import Scorecard
from m2000.system.files import is_inside


class GroupKey(NamedTuple):
    """Rows are only ever ranked within one of these."""

    scenario_id: str
    scenario_version: int
    assurance: str


@dataclass(frozen=True)
class Standing:
    row: Row
    card: Scorecard
    rank: int | None = None

    @property
    def group(self) -> GroupKey:
        return GroupKey(self.card.scenario_id, self.card.scenario_version, "declared")

    @property
    def contends(self) -> bool:
        return self.card.ranked and not self.row.is_calibration


class Board(NamedTuple):
    groups: dict[GroupKey, list[Standing]]
    not_shown: dict[str, int]


def differences(stored: Result, fresh: Result) -> Iterator[tuple[str, object, object]]:
    """Each field in which two results disagree. Wording is left out: scorers phrase it differently."""

    def facts(result: Result) -> dict[str, object]:
        named = result.components.named()
        return {
            **result.model_dump(exclude={"components", "warnings"}),
            **{f"components.{name}.score": part.score for name, part in named.items()},
        }

    old, new = facts(stored), facts(fresh)
    return ((field, old[field], new[field]) for field in old if old[field] != new[field])


def check_stored(path: Path, fresh: Result) -> None:
    remedy = "Restore the edited file, or store the new score with `m2000 results add`"
    problems = [
        Problem(str(path), field, f"is {quoted(old)}, but scoring the record again gives {quoted(new)}", remedy)
        for field, old, new in differences(load(path, Result), fresh)
    ]
    if problems:
        raise InputError(problems)


def build_board(spine: Spine, root: Path) -> Board:
    """Score and rank every row."""
    scorer_of = cache(DeclaredScorer)
    scenarios: dict[GroupKey, Scenario] = {}
    standings: dict[str, Standing] = {}
    problems: list[Problem] = []
    for row in spine.v2_rows:
        if row.track != TRACK:
            continue
        try:
            scenario, record, result = (_within(root, p) for p in (row.scenario, row.run_record, row.result_json))
            scorer = scorer_of(scenario)
            standing = Standing(row, scorer.score(record))
            check_stored(result, standing.card.result())
            if scenarios.setdefault(standing.group, scorer.scenario) != scorer.scenario:
                message = "differs from another row's scenario of the same id and version"
                raise bad_input(scenario, message, "Give the changed scenario a new scenarioVersion")
            if standings.setdefault(str(record.resolve()), standing) is not standing:
                raise bad_input(record, "is listed in two rows of the spine", "Remove one of the rows")
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(dict.fromkeys(problems))
    ordered = sorted(standings.values(), key=lambda s: (s.group, not s.contends, -s.card.composite, s.card.entrant))
    groups = {key: list(_ranked(members)) for key, members in groupby(ordered, key=lambda s: s.group)}
    return Board(groups, spine.other_tracks())


def _within(root: Path, relative: str) -> Path:
    path = root / relative.replace("\\", "/")
    if not is_inside(path, root):
        raise bad_input(path, "is a link that leaves the project", "Copy the file into the project")
    return path


def _ranked(ordered: Iterator[Standing]) -> Iterator[Standing]:
    """Number the contenders, who come first. Equal composites share a rank."""
    rank_of: dict[float, int] = {}
    for place, standing in enumerate(ordered, start=1):
        rank = rank_of.setdefault(standing.card.composite, place) if standing.contends else None
        yield replace(standing, rank=rank)
