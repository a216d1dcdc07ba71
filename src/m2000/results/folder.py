"""The `results/` folder: reading the index, and adding a row to it."""

import hashlib
import os
import pickle
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from m2000.conductor.stored.folder import RECORD, RESULT, SCENARIO, RunFolder
from m2000.conductor.stored.verification import Verification
from m2000.declared.scorer import score_one
from m2000.documents.digests import name_for
from m2000.documents.loader import load
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.results.board import Board, build_board
from m2000.results.index import TRACK, CampaignRow, ResultsIndex, Row, boundary_faults
from m2000.results.standings import Standing, score_rows, within
from m2000.system.digests import code_digest
from m2000.system.files import is_inside, protect_from_git, write_atomic
from m2000.system.locks import locked
from m2000.system.places import cache_folder

_OWN_FILES = ("/results.json", "/leaderboard.md", "/scores/", "/verifications/", "/runs/", "*.tar.xz")


@dataclass(frozen=True)
class ResultsFolder:
    """`root` is the folder above `results/`. The index's paths are relative to it."""

    root: Path

    @property
    def index(self) -> Path:
        return within(self.root, "results/results.json")

    @property
    def leaderboard(self) -> Path:
        return within(self.root, "results/leaderboard.md")

    def read(self) -> ResultsIndex:
        if not self.index.exists():
            remedy = "Add a row with `m2000 results add`, or name the folder above results/ with --root"
            raise bad_input(self.index, "does not exist", remedy)
        return load(self.index, ResultsIndex)

    def board(self, afresh: bool = False) -> Board:
        """The runs' standings are kept in the cache, so that adding one to many is quick."""
        index, known = self.read(), dict[str, Standing]()
        cache = cache_folder() / "standings" / name_for(os.path.abspath(self.root), str(self.root), code_digest(""))
        if cache.is_file() and not afresh:
            known = pickle.loads(cache.read_bytes())
        standings = score_rows(index, self.root, known)
        with suppress(InputError):  # a cache that cannot be written only costs time
            write_atomic(cache, pickle.dumps({each.signature: each for each in standings if each.run}))
        return build_board(standings, index.other_tracks())

    def add(self, scenario: Path, record: Path, boundary: str, calibration: bool | None) -> Row:
        """Score a declared `record`, store its result and list it."""
        problems = self._problems(boundary, scenario, record)
        try:
            card = score_one(scenario, record)
        except InputError as error:
            problems += error.problems
        if problems:
            raise InputError(problems)
        name = self._relative(record)
        row = Row(
            track=TRACK,
            scenario=self._relative(scenario),
            run_record=name,
            result_json=f"results/scores/{file_name(name)}.json",
            claim_boundary=boundary,
        )
        return self._list(row, calibration, {row.result_json: card.result().to_json()})

    def add_run(
        self, run: Path, boundary: str, calibration: bool | None, verify: Callable[[], Verification] | None
    ) -> Row | Verification:
        """List a run with the report of its replay. A report that disagrees is returned, and nothing is listed."""
        if problems := self._problems(boundary, run):
            raise InputError(problems)
        scripted = RunFolder.at(run).finished_record().entrant.scripted
        name = re.sub(r"\.tar\.[gx]z$", "", self._relative(run.resolve()))
        paths = {"scenario": f"{name}/{SCENARIO}", "run_record": f"{name}/{RECORD}", "result_json": f"{name}/{RESULT}"}
        row, files = Row.model_validate({"track": TRACK, "claim_boundary": boundary, "run": name, **paths}), {}
        if verify:
            if not (report := verify()).agrees:
                return report
            files[stored := f"results/verifications/{file_name(name)}.json"] = report.to_json()
            row = row.model_copy(update={"verification": stored})
        else:
            score_rows(ResultsIndex(schema_version="2000m.results.v1", v2_rows=[row]), self.root)
        return self._list(row, scripted or calibration, files)

    def add_campaign(self, file: Path, out: Path) -> None:
        if problems := self._outside(file, out):
            raise InputError(problems)
        entry = CampaignRow(campaign=self._relative(file), out=self._relative(out.resolve()))
        with locked(self.root):
            index = self._index_or_empty()
            listed = [*(old for old in index.campaigns if old.out != entry.out), entry]
            write_atomic(self.index, index.model_copy(update={"campaigns": listed}).to_json())

    def _index_or_empty(self) -> ResultsIndex:
        return self.read() if self.index.exists() else ResultsIndex(schema_version="2000m.results.v1")

    def _problems(self, boundary: str, *paths: Path) -> list[Problem]:
        return [
            *(Problem("", "--claim-boundary", *fault) for fault in boundary_faults(boundary)),
            *self._outside(*paths),
        ]

    def _outside(self, *paths: Path) -> list[Problem]:
        remedy = "Move it there, so that others can score it again, or choose another --root"
        outside = (str(path) for path in paths if not is_inside(path, self.root))
        return [Problem(path, "", "is outside the folder above results/", remedy) for path in outside]

    def _list(self, row: Row, calibration: bool | None, files: Mapping[str, str]) -> Row:
        """A record that is listed already keeps its place."""
        row = row.model_copy(update={"calibration": row.is_calibration if calibration is None else calibration})
        with locked(self.root):
            index = self._index_or_empty()
            protect_from_git(self.index.parent, _OWN_FILES)
            for name, text in files.items():
                write_atomic(within(self.root, name), text)
            write_atomic(self.index, _with_row(index, row).to_json())
        return row

    def _relative(self, path: Path) -> str:
        return Path(os.path.relpath(path.parent.resolve() / path.name, self.root.resolve())).as_posix()


def file_name(record: str) -> str:
    """A readable name that no other record's path shares."""
    stem = re.sub(r"[^a-z0-9]+", "-", Path(record).stem.lower())[:60].strip("-")
    return f"{stem or 'record'}-{hashlib.sha256(os.fsencode(record)).hexdigest()[:8]}"


def _with_row(index: ResultsIndex, row: Row) -> ResultsIndex:
    rows = list(index.v2_rows)
    for place, old in enumerate(rows):
        if old.track == TRACK and os.path.normpath(old.run_record) == row.run_record:
            rows[place] = row.model_copy(update=old.model_extra)
            break
    else:
        rows.append(row)
    return index.model_copy(update={"v2_rows": rows})
