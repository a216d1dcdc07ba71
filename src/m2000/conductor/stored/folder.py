"""The run folder. It may have come from anybody, so no link in it is followed."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from m2000.conductor.stored.record import CheckedRecord, Views
from m2000.documents.digests import digest
from m2000.documents.loader import D, load_bytes
from m2000.documents.parsing import read_bytes
from m2000.documents.problems import bad_input
from m2000.system.archives import unpacked_folder
from m2000.system.digests import file_digest
from m2000.system.files import write_atomic
from m2000.system.trees import remove

RECORD = "record.json"
RESULT = "result.json"
SCENARIO = "scenario.json"
BANK = "bank.json"
JOURNAL = "journal.jsonl"
BUNDLE = "game.bundle"
PAGE = "report.html"
CAPTURE = "capture"
VIEWS = "views.json"

# In each phase's folder.
ANSWER_NAME = "answer.json"
VERDICTS = "verdicts.json"
KEY = "key.json"

MAX_ANSWER_BYTES = 2**20
MAX_EVIDENCE_BYTES = 512 * 2**20


def phase_folder(number: int, phase_id: str) -> str:
    return f"phases/{number:02}-{phase_id}"


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def at(cls, path: Path) -> "RunFolder":
        """Open a run for reading. The run may be packed."""
        return cls(unpacked_folder(path))

    def file(self, name: str) -> Path:
        path = self.path
        for part in name.split("/"):
            if os.path.islink(path := path / part):
                raise bad_input(path, "is a link", "A run folder holds only plain files; restore the original")
        return path

    def read(self, name: str) -> bytes:
        return read_bytes(self.file(name))

    def load(self, name: str, model: type[D]) -> D:
        return load_bytes(self.read(name), self.path / name, model)

    def read_if_present(self, name: str) -> bytes | None:
        return self.read(name) if os.path.isfile(self.file(name)) else None

    def discard(self, name: str) -> None:
        remove(self.file(name))

    def digest_of(self, name: str) -> str | None:
        """The file's digest, or None if there is no such plain file."""
        path = self.file(name)
        if not os.path.isfile(path):
            return None
        if path.stat().st_size > MAX_EVIDENCE_BYTES:
            raise bad_input(path, f"is larger than {MAX_EVIDENCE_BYTES // 2**20} MiB", "Restore the original")
        return file_digest(path)

    def bundle(self) -> Path:
        if not self.digest_of(BUNDLE):
            raise bad_input(self.file(BUNDLE), "is missing", "Copy the whole run folder again")
        return self.file(BUNDLE)

    def record(self) -> CheckedRecord:
        if not os.path.lexists(self.path / RECORD):
            fault = f"holds no {RECORD}" if self.path.exists() else "does not exist"
            raise bad_input(self.path, fault, "Name a whole run folder, the one that was given as --out")
        return self.load(RECORD, CheckedRecord)

    def finished_record(self) -> CheckedRecord:
        if not (record := self.record()).finished:
            raise bad_input(self.path, "is an unfinished run", "Resume it with the command that started it")
        return record

    def write(self, name: str, content: str | bytes) -> dict[str, str]:
        """Returns the file's entry for the record's evidence."""
        if os.path.exists(path := self.file(name)) and not path.is_file():
            raise bad_input(path, "is no plain file", "Remove it")
        write_atomic(path, content)
        return {name: digest(content)}

    def views(self) -> Mapping[str, str]:
        return self.load(VIEWS, Views).views if self.digest_of(VIEWS) else {}

    def add_views(self, files: Mapping[str, bytes]) -> None:
        """Store a result, pictures or a page. No score rests on them, but a replay notices when one was edited."""
        views = {**self.views(), **{name: digest(content) for name, content in files.items()}}
        self.write(VIEWS, Views(views=dict(sorted(views.items()))).to_json())
        for name, content in files.items():
            self.write(name, content)

    def log(self, event: str, **facts: object) -> None:
        """Add a line to the journal. The file is replaced whole, so that a kill cannot tear a line."""
        earlier = self.read_if_present(JOURNAL) or b""
        line = json.dumps({"time": datetime.now(UTC).isoformat(timespec="seconds"), "event": event, **facts})
        self.write(JOURNAL, earlier + line.encode() + b"\n")

    def drafts(self) -> Iterator[Path]:
        """What a kill left of files that were being written."""
        return self.path.rglob(".*.????????.tmp")


ARTIFACTS = "artifacts"

USAGE = "usage.json"

TRAJECTORY = "trajectory.json"
