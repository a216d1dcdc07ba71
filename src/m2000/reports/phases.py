"""What a run folder holds about each phase beside its scores: the prompt, the transcript, the logs and the diff."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from m2000.agents.transcript import ChatStep, read_steps
from m2000.conductor.entrant.outputs import MAX_ARTIFACT_BYTES
from m2000.conductor.stored.folder import ANSWER_NAME, ARTIFACTS, TRAJECTORY, RunFolder, phase_folder
from m2000.conductor.stored.record import CheckedRecord, PhaseRecord
from m2000.conductor.task.parts import PROMPT
from m2000.conductor.workspace.history import History
from m2000.documents.privacy import redact
from m2000.documents.problems import InputError
from m2000.documents.text import shorten
from m2000.system.faults import BenchmarkFault
from m2000.system.files import read_plain
from m2000.system.git import Git, GitError
from m2000.system.places import scratch_folder
from m2000.system.trees import scratch

MAX_DIFF_LINES = 400
MAX_FILE_LINES = 80
MAX_SEARCHED_REPLY = 20_000

STREAMS = ("stdout", "stderr")


@dataclass(frozen=True)
class PhaseFiles:
    folder: RunFolder
    number: int
    record: PhaseRecord

    @property
    def place(self) -> str:
        return phase_folder(self.number, self.record.phase_id)

    def content(self, name: str) -> bytes:
        if not self.folder.digest_of(f"{self.place}/{name}"):
            return b""
        return read_plain(self.folder.path, f"{self.place}/{name}", MAX_ARTIFACT_BYTES) or b""

    @property
    def prompt(self) -> str:
        return self.content(f"packet/{PROMPT}").decode(errors="replace")

    def prompt_lines(self, first: int, last: int) -> list[str]:
        """They count from 1."""
        return self.prompt.split("\n")[first - 1 : last]

    @cached_property
    def reply(self) -> str:
        """The agent's last words in the transcript, or else what the entrant printed."""
        said = (str(step["message"]).strip() for step in reversed(self.steps) if step["source"] == "agent")
        return next(filter(None, said), "") if self.steps else self.log("stdout").strip()

    def reply_about(self, subject: str) -> str:
        """The first line of the reply that has each word of the subject, also within the name of a constant."""
        wanted = set(re.findall(r"[a-z]+", subject))
        lines = self.reply[:MAX_SEARCHED_REPLY].splitlines()
        return shorten(next((line for line in lines if wanted <= set(re.findall(r"[a-z]+", line.lower()))), ""), 500)

    def log(self, stream: str) -> str:
        return self.content(f"{stream}.log").decode(errors="replace")

    @cached_property
    def steps(self) -> list[ChatStep]:
        """The steps of the entrant's own transcript, if it left one."""
        return read_steps(self.content(f"{ARTIFACTS}/{TRAJECTORY}"))

    def chat(self) -> list[ChatStep]:
        """The transcript, or else the prompt and what the entrant printed or answered."""
        said = self.log("stdout") or self.content(ANSWER_NAME).decode(errors="replace")
        return self.steps or [{"source": "user", "message": self.prompt}, {"source": "agent", "message": said}]


def phase_files(folder: RunFolder, record: CheckedRecord) -> list[PhaseFiles]:
    return [PhaseFiles(folder, number, phase) for number, phase in enumerate(record.phases, start=1)]


class RunDiffs(NamedTuple):
    """The first lines of what was changed in each file. None where the bundle cannot say."""

    phases: Sequence[list[str] | None]
    set_up: list[str] | None = None
    """Of the commit with the operator's starting files. Private files are in no commit."""


def run_diffs(folder: RunFolder, record: CheckedRecord) -> RunDiffs:
    changes = zip(record.starting_commits, (phase.seal.commit for phase in record.phases), strict=True)
    with suppress(InputError, BenchmarkFault), scratch(scratch_folder()) as place:
        git = History.create(place / "history.git", folder.bundle()).git
        phases = [[] if old == new else _diff(git, old, new) for old, new in changes]
        if record.entrant.starting_files and record.first_commit:
            return RunDiffs(phases, _diff(git, "--root", "--no-commit-id", record.first_commit))
        return RunDiffs(phases)
    return RunDiffs([None] * len(record.phases))


def _diff(git: Git, *commits: str) -> list[str] | None:
    try:
        patch = git("diff-tree", "-r", "--stat=100", "--patch", "--no-textconv", *commits).decode(errors="replace")
    except GitError:
        return None
    lines = list[str]()
    for part in re.split(r"(?m)^(?=diff --git )", patch):
        if len(lines) > MAX_DIFF_LINES:
            return [*lines, "[the other files are left out]"]
        own = [redact(shorten(line, 200)) for line in part.splitlines()[: MAX_FILE_LINES + 1]]
        lines += own[:MAX_FILE_LINES]
        if len(own) > MAX_FILE_LINES:
            lines.append("[more lines of this file are left out]")
    return lines
