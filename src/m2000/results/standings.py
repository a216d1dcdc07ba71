"""From the index's rows to scored standings. A run is scored again unless nothing in its folder has changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from m2000.conductor.stored.folder import RESULT, RunFolder
from m2000.conductor.stored.result import ConductedResult
from m2000.conductor.stored.spending import spent_by_unit
from m2000.conductor.stored.verification import Assurance, Verification
from m2000.conductor.task.registry import load_run
from m2000.declared.scorer import DeclaredScorer
from m2000.documents.compare import result_differences
from m2000.documents.digests import name_for
from m2000.documents.loader import load
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.documents.scores.result import Result
from m2000.documents.scores.scorecard import Scorecard
from m2000.results.index import TRACK, ResultsIndex, Row
from m2000.system.archives import archive_of
from m2000.system.digests import code_digest, file_states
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
    scenario: object
    calibration: bool
    contender_scenario: bool = False
    variant: str = ""
    workflow: float | None = None
    run: Path | None = None
    caveats: Sequence[str] = ()
    curve: Sequence[float] = ()
    spent: Mapping[str, float] = field(default_factory=dict)
    """By unit: dollars, tokens and seconds."""
    restarts: int = 0
    signature: str = ""

    @property
    def contends(self) -> bool:
        return (
            self.card.ranked and self.contender_scenario and self.group.assurance == "replayed" and not self.calibration
        )


def check_stored(path: Path, fresh: Result) -> None:
    problems = [
        Problem(
            str(path),
            entry.subject,
            f"is {entry.recorded}, but scoring the record again gives {entry.replayed}",
            _REMEDY,
        )
        for entry in result_differences(path, fresh)
    ]
    if problems:
        raise InputError(problems)


def score_rows(index: ResultsIndex, root: Path, known: Mapping[str, Standing] = {}) -> list[Standing]:
    """`known` holds earlier standings by their signatures."""
    scorer_of = cache(DeclaredScorer)
    scenarios: dict[tuple[str, int, bool], object] = {}
    standings: dict[Path, Standing] = {}
    problems: list[Problem] = []
    for row in index.v2_rows:
        if row.track != TRACK:
            continue
        try:
            scenario, record = root / row.scenario, root / row.run_record
            if row.run:
                standing = known.get(signature := _signature(row, root)) or _conducted(row, root, signature)
            else:
                standing = _declared(row, root, scorer_of(within(root, row.scenario)))
            name = standing.group.scenario_id, standing.group.scenario_version, bool(row.run)
            if scenarios.setdefault(name, standing.scenario) != standing.scenario:
                message = "differs from another row's scenario of the same id and version"
                raise bad_input(scenario, message, "Give the changed scenario a new scenarioVersion")
            if standings.setdefault(record.resolve(), standing) is not standing:
                raise bad_input(record, "is listed in two rows of the index", "Remove one of the rows")
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(dict.fromkeys(problems))
    return list(standings.values())


def _declared(row: Row, root: Path, scorer: DeclaredScorer) -> Standing:
    card = scorer.score(within(root, row.run_record))
    check_stored(within(root, row.result_json), card.result())
    group = GroupKey(card.scenario_id, card.scenario_version, "declared")
    return Standing(row, card, group, scorer.scenario, row.is_calibration)


def _signature(row: Row, root: Path) -> str:
    files = [root / name for name in (row.result_json, row.verification) if name]
    folder = archive_of(path := within(root, row.run or "")) or path
    return name_for(row.model_dump_json(), code_digest(""), file_states(folder, *files))


def _conducted(row: Row, root: Path, signature: str) -> Standing:
    folder = RunFolder.at(place := within(root, row.run or ""))
    task, record, scenario, _, damage, result = load_run(folder)
    if damage:
        raise InputError(Problem(str(folder.path), "", f"was changed: {fault}", "Restore the file") for fault in damage)
    check_stored(folder.file(RESULT) if archive_of(place) else within(root, row.result_json), result)
    bank = (record.bank_digest or "")[7:15] if record.has_private_bank else ""
    return Standing(
        row=row,
        card=Scorecard.of(result, [entry for entry in result.findings if entry.blocks_rank]),
        group=GroupKey(scenario.scenario_id, scenario.scenario_version, _assurance(row, root, result), bank),
        scenario=scenario.content_digest(),
        calibration=row.is_calibration or record.entrant.scripted,
        contender_scenario=scenario.contender,
        variant=record.variant.text or "",
        workflow=result.workflow_score,
        run=place,
        spent=spent_by_unit(folder, record),
        restarts=sum(phase.restarts for phase in record.phases),
        signature=signature,
        caveats=record.caveats,
        curve=task.grader.curve(result.model_dump(mode="json")),
    )


def _assurance(row: Row, root: Path, result: ConductedResult) -> Assurance:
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
