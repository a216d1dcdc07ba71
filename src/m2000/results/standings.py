"""From the spine's rows to scored standings. Every row is scored again on the way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from m2000.contracts.checked.replay import Assurance, Verification
from m2000.contracts.checked.result import CheckedResult
from m2000.contracts.loader import load
from m2000.contracts.problems import InputError, Problem, bad_input
from m2000.contracts.result import Result
from m2000.contracts.spine import TRACK, Row, Spine
from m2000.contracts.text import quoted
from m2000.results.declared import DeclaredScorer
from m2000.runs.folder import RunFolder
from m2000.runs.playback import play_back
from m2000.scenarios.library import content_digest, public_bank
from m2000.scoring.scorecard import Scorecard
from m2000.system.files import is_inside

_REMEDY = "Restore the edited file, or store the new score with `m2000 results add`"


class GroupKey(NamedTuple):
    """Rows are only ever ranked within one of these. `bank` is empty for the public item bank."""

    scenario_id: str
    scenario_version: int
    assurance: Assurance
    bank: str = ""


@dataclass(frozen=True)
class Standing:
    row: Row
    card: Scorecard
    group: GroupKey
    scenario_digest: str
    calibration: bool
    contender_scenario: bool = False
    variant: str = ""
    workflow: float | None = None
    run: RunFolder | None = None
    caveats: Sequence[str] = ()

    @property
    def contends(self) -> bool:
        return (
            self.card.ranked and self.contender_scenario and self.group.assurance == "replayed" and not self.calibration
        )


def differences(stored: Result, fresh: Result) -> Iterator[tuple[str, object, object]]:
    """Each field in which two results disagree. Wording is left out: scorers phrase it differently."""

    def facts(result: Result) -> dict[str, object]:
        named = result.components.named()
        return {
            **result.model_dump(exclude={"components", "warnings", "findings", "phases", "trap_handling"}),
            **{f"components.{name}.score": part.score for name, part in named.items()},
        }

    old, new = facts(stored), facts(fresh)
    return ((field, old[field], new[field]) for field in old if old[field] != new[field])


def check_stored(path: Path, fresh: Result) -> None:
    problems = [
        Problem(str(path), field, f"is {quoted(old)}, but scoring the record again gives {quoted(new)}", _REMEDY)
        for field, old, new in differences(load(path, type(fresh)), fresh)
    ]
    if problems:
        raise InputError(problems)


def score_rows(spine: Spine, root: Path) -> list[Standing]:
    scorer_of = cache(DeclaredScorer)
    scenarios: dict[tuple[str, int, bool], str] = {}
    standings: dict[Path, Standing] = {}
    problems: list[Problem] = []
    for row in spine.v2_rows:
        if row.track != TRACK:
            continue
        try:
            scenario, record = within(root, row.scenario), within(root, row.run_record)
            standing = _conducted(row, root) if row.run else _declared(row, root, scorer_of(scenario))
            name = standing.group.scenario_id, standing.group.scenario_version, bool(row.run)
            if scenarios.setdefault(name, standing.scenario_digest) != standing.scenario_digest:
                message = "differs from another row's scenario of the same id and version"
                raise bad_input(scenario, message, "Give the changed scenario a new scenarioVersion")
            if standings.setdefault(record.resolve(), standing) is not standing:
                raise bad_input(record, "is listed in two rows of the spine", "Remove one of the rows")
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(dict.fromkeys(problems))
    return list(standings.values())


def _declared(row: Row, root: Path, scorer: DeclaredScorer) -> Standing:
    card = scorer.score(within(root, row.run_record))
    check_stored(within(root, row.result_json), card.result())
    group = GroupKey(card.scenario_id, card.scenario_version, "declared")
    return Standing(row, card, group, content_digest(scorer.scenario), row.is_calibration)


def _conducted(row: Row, root: Path) -> Standing:
    folder = RunFolder(within(root, row.run or ""))
    record, scenario, _, damage, result = play_back(folder)
    if damage:
        raise InputError(Problem(str(folder.path), "", f"was changed: {fault}", "Restore the file") for fault in damage)
    check_stored(within(root, row.result_json), result)
    bank = "" if record.bank_digest == content_digest(public_bank()) else record.bank_digest[7:15]
    return Standing(
        row=row,
        card=Scorecard.of(result, result.findings),
        group=GroupKey(scenario.scenario_id, scenario.scenario_version, _assurance(row, root, result), bank),
        scenario_digest=record.scenario_digest,
        calibration=row.is_calibration or record.entrant.scripted,
        contender_scenario=scenario.contender,
        variant=record.variant.text or "",
        workflow=result.workflow_score,
        run=folder,
        caveats=record.caveats,
    )


def _assurance(row: Row, root: Path, result: CheckedResult) -> Assurance:
    if not row.verification:
        return "checked"
    report = load(path := within(root, row.verification), Verification)
    if report.record_digest != result.record_digest:
        raise bad_input(path, "is that of another record", _REMEDY, "recordDigest")
    return "replayed" if report.agrees and report.assurance == "replayed" and not report.differences else "checked"


def within(root: Path, relative: str) -> Path:
    path = root / relative.replace("\\", "/")
    if not is_inside(path, root):
        raise bad_input(path, "is a link that leaves the project", "Copy the file into the project")
    return path
