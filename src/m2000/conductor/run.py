"""The steps of a phase: begin, the entrant's turn, commit, judge; and close after the last phase.

`record.json` says where a run stands, and is replaced after each step. So a kill costs at most the step in progress.
"""

import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from m2000.agents.reading import Cause
from m2000.conductor.entrant.outputs import Outputs
from m2000.conductor.entrant.spec import SetUp
from m2000.conductor.entrant.turn import OpenTurn
from m2000.conductor.stored.folder import (
    ANSWER_NAME,
    ARTIFACTS,
    BANK,
    BUNDLE,
    JOURNAL,
    KEY,
    MAX_ANSWER_BYTES,
    RECORD,
    SCENARIO,
    VERDICTS,
    RunFolder,
    phase_folder,
)
from m2000.conductor.stored.record import FailedTry, OpenPhase, PhaseRecord, Seal, StoredKey, Turn
from m2000.conductor.task.answers import AnswerProblems
from m2000.conductor.task.parts import PROMPT, SHOWN, Reply, Step, StoredPhase, Task
from m2000.conductor.task.reading import derive_key, read_phase, task_as_begun
from m2000.conductor.workspace.repository import Workspace
from m2000.conductor.workspace.state import Secrets
from m2000.documents.problems import bad_input
from m2000.games.variant import Variant
from m2000.system.locks import seconds_waited
from m2000.system.processes import new_job
from m2000.system.scrub import Scrubber

P = TypeVar("P")

_TURN_FILES = (ANSWER_NAME, "stdout.log", "stderr.log", f"{ARTIFACTS}/")
_LEFT_OUT = """
## Files that were left out

These were in the workspace when the last phase ended, but git ignores them or could not store them. They are not in the
commit, and were not judged.

"""


class Run(Generic[P]):
    """A run in progress. `hidden` holds what the entrant must not see until it ends: the item bank and the keys."""

    def __init__(
        self, task: Task, folder: RunFolder, hidden: RunFolder, secrets: Secrets, workspace: Workspace[P]
    ) -> None:
        self.folder, self.workspace, self._hidden, self._secrets = folder, workspace, hidden, secrets
        self.record, self.scenario = folder.record(), folder.load(SCENARIO, task.scenario)
        self.task = task = task_as_begun(task, folder, self.record)
        bank = hidden.load(BANK, task.bank) if task.bank else None
        self._author = task.author(self.scenario, bank, Variant(secrets.variant))
        self.steps = self._author.steps()
        self.past: list[StoredPhase] = []
        for phase in self.record.phases:
            if self.all_played or phase.phase_id != self.step.phase_id:
                raise bad_input(folder.path / RECORD, "are not the variant's", "Restore the edited file", "phases")
            self.past.append(read_phase(folder, self.place, phase, self.key(), self.task.versions.scoring))

    @property
    def all_played(self) -> bool:
        return len(self.past) == len(self.steps)

    @property
    def awaits_entrant(self) -> bool:
        """Whether the next thing to happen is `begin` or the entrant's turn."""
        return not self.all_played and not (self.record.current and self.record.current.turn)

    @property
    def step(self) -> Step:
        return self.steps[len(self.past)]

    @property
    def place(self) -> str:
        return phase_folder(len(self.past) + 1, self.step.phase_id)

    @property
    def wipes(self) -> int:
        return sum(step.wipes for step in self.steps[: len(self.past) + 1])

    def make_first_commit(self, set_up: SetUp) -> None:
        commit = self.workspace.first_commit(self._author.starting_files(), set_up, self._author.starting_commits())
        self.folder.log("run-began", scenario=self.record.scenario_id, commitment=self.record.variant.commitment)
        self._save(first_commit=commit, evidence={SCENARIO: self.folder.digest_of(SCENARIO)})

    def begin(self) -> OpenTurn[P]:
        """Prepare the phase. One that was begun before starts again from the workspace that it found."""
        if self.record.current and not self.record.current.has_failed:
            self.fail_turn("interrupted")
        again, packet = self.record.current, self._author.packet(self.past)
        files = packet.files
        if self.past and (left_out := self.past[-1].record.seal.left_out):
            files = {**files, PROMPT: files[PROMPT] + _LEFT_OUT + "".join(f"- {json.dumps(n)}\n" for n in left_out)}
        number = len(self.past) + 1
        start = again.start if again else self.workspace.add_team_commits(number, self._head, packet.commits)
        place = self.workspace.prepare(self.wipes, number, start.commit if start else self._head, files, bool(again))
        stored = packet.stored_key(self.task.versions.authoring)
        self._hidden.write(f"{self.place}/{KEY}", stored.model_dump_json() + "\n")
        evidence: dict[str, str] = {}
        for name, text in files.items():
            evidence |= self.folder.write(f"{self.place}/packet/{name}", text)
        restarts, tries = (again.restarts + 1, again.tries) if again else (0, [])
        current = OpenPhase(
            phase_id=self.step.phase_id, job=new_job(), began=time.time(), restarts=restarts, tries=tries, start=start
        )
        self._note("phase-restarted" if again else "phase-began", evidence, current=current)
        seconds = self.record.phase_timeout or self.step.seconds or self.scenario.phase_seconds
        return OpenTurn(place, current.job, seconds, number, files[PROMPT], self.task.in_chats)

    def give_up_lost_try(self) -> bool:
        """If the machine has lost the workspace before its work was committed, the try does not count."""
        current = self.record.current
        if not current or current.seal or not self.workspace.is_lost(self.wipes):
            return False
        if current.turn:
            self._withdraw(current.turn)
        elif not current.has_failed:
            self.fail_turn("interrupted")
        return True

    def _withdraw(self, turn: Turn) -> None:
        """Turn a recorded turn into a failed try, and move its files with it."""
        number, own = self._current.restarts + 1, (f"{self.place}/{name}" for name in _TURN_FILES)
        names = [name for start in own for name in self.record.evidence if name.startswith(start)]
        evidence = {name: known for name, known in self.record.evidence.items() if name not in names}
        for name in names:
            moved = name.replace(self.place, f"{self.place}/tries/{number}", 1)
            evidence |= self.folder.write(moved, self.folder.file(name).read_bytes())
        failed = FailedTry(number=number, cause="interrupted", seconds=turn.seconds, usage=turn.usage)
        self.folder.log("try-failed", phase=self.step.phase_id)
        self._save(
            evidence=evidence,
            current=self._current.model_copy(update={"turn": None, "tries": [*self._current.tries, failed]}),
        )
        for name in names:
            self.folder.discard(name)

    def key(self) -> StoredKey:
        """The key of the phase that was begun last."""
        if self.record.versions or self._hidden.digest_of(f"{self.place}/{KEY}"):
            return self._hidden.load(f"{self.place}/{KEY}", StoredKey)
        return derive_key(self.folder, self.task, self._secrets.variant, self.place, self.past)

    def answer_problems(self, file: str) -> AnswerProblems:
        """What is wrong with the answer that lies in the workspace now."""
        return self.task.grader.answer_problems(self._reply(self.workspace.answer(self.wipes)), file)

    def fail_turn(self, cause: Cause, seconds: float | None = None) -> Path:
        """Keep what a try that does not count has left, and return where."""
        outputs, number = self.workspace.outputs(self.wipes, self._scrubber()), self._current.restarts + 1
        failed = FailedTry(number=number, cause=cause, seconds=seconds or outputs.seconds, usage=outputs.usage)
        evidence = self._store(place := f"{self.place}/tries/{number}", outputs)
        self._note(
            "try-failed", evidence, current=self._current.model_copy(update={"tries": [*self._current.tries, failed]})
        )
        return self.folder.path / place

    def end_turn(self, turn: Turn) -> None:
        outputs = self.workspace.outputs(self.wipes, scrubber := self._scrubber())
        evidence, stored = self._store(self.place, outputs), f"{self.place}/{ANSWER_NAME}"
        turn = turn.model_copy(update={"usage": outputs.usage})
        if (answer := self.workspace.answer(self.wipes)) is None:
            self.folder.discard(stored)
        else:
            # Placeholders change its length. One character past the limit is enough to have it refused.
            text = scrubber.document(answer).ljust(len(answer) if len(answer) > MAX_ANSWER_BYTES else 0)
            evidence |= self.folder.write(stored, text[: MAX_ANSWER_BYTES + 1])
        self.workspace.require_present()
        self._note("turn-ended", evidence, current=self._current.model_copy(update={"turn": turn}))

    def judge(self) -> None:
        """Commit and judge what the entrant's turn left."""
        turn = self._current.turn
        assert turn
        seal, key, started = self._current.seal or self._commit(), self.key(), time.monotonic()
        verdicts, compiler, waited = self._verdicts(seal, key.judge_input)
        self.workspace.require_present()
        phase = PhaseRecord(
            phase_id=self._current.phase_id,
            restarts=self._current.restarts,
            tries=self._current.tries,
            start=self._current.start,
            turn=turn,
            seal=seal,
            judge_seconds=round(max(time.monotonic() - started - waited, 0), 3),
            judge_sandboxed=self.workspace.sandboxed,
            judging=self.task.versions.judging,
            compiler=compiler,
        )
        evidence, phases = self.folder.write(f"{self.place}/{VERDICTS}", verdicts), [*self.record.phases, phase]
        seconds = round(sum(phase.turn.seconds for phase in phases), 3)
        self._note("phase-judged", evidence, current=None, phases=phases, entrant_seconds=seconds)
        self.past.append(read_phase(self.folder, self.place, phase, key, self.task.versions.scoring))

    def close(self) -> None:
        """Reveal the variant, the keys, and the wordings that were used."""
        evidence = dict(self.record.evidence)
        for number, phase in enumerate(self.past, start=1):
            name = f"{phase_folder(number, phase.record.phase_id)}/{KEY}"
            evidence |= self.folder.write(name, phase.key.model_dump_json() + "\n")
        if bank := self._author.used_bank(self.past):
            evidence |= self.folder.write(BANK, bank.to_json())
        self.folder.log("run-finished")
        evidence |= {name: self.folder.digest_of(name) or "" for name in (BUNDLE, JOURNAL)}
        variant = self.record.variant.model_copy(update={"salt": self._secrets.salt, "text": self._secrets.variant})
        self._save(variant=variant, evidence=dict(sorted(evidence.items())))

    @property
    def _current(self) -> OpenPhase:
        assert self.record.current
        return self.record.current

    @property
    def _head(self) -> str:
        if self.record.current and self.record.current.start:
            return self.record.current.start.commit
        return self.past[-1].record.seal.commit if self.past else self.record.first_commit or ""

    def _stored(self, name: str) -> bytes | None:
        return self.folder.read_if_present(f"{self.place}/{name}")

    def _reply(self, answer: bytes | None) -> Reply:
        return Reply(self._stored(SHOWN), answer, self.task.versions.scoring)

    def _store(self, place: str, outputs: Outputs) -> dict[str, str]:
        self.folder.discard(f"{place}/{ARTIFACTS}")  # a kill may have left those of another try
        return {
            k: v
            for name, content in outputs.files.items()
            for k, v in self.folder.write(f"{place}/{name}", content).items()
        }

    def _commit(self) -> Seal:
        named = self.task.grader.handoff_commit(self._reply(self._stored(ANSWER_NAME)))
        seal = self.workspace.commit(self.wipes, len(self.past) + 1, self._head, named, self._scrubber())
        following = self.steps[len(self.past) + 1 :]
        if following and not following[0].wipes:
            self.workspace.carry_over(self.wipes, len(self.past) + 2)
        self._note("phase-sealed", {}, current=self._current.model_copy(update={"seal": seal}))
        return seal

    def _verdicts(self, seal: Seal, judge_input: Any) -> tuple[str | bytes, str | None, float]:
        """The verdicts, the compiler's version, and the seconds spent waiting for the machine.

        Earlier verdicts serve only for the same files and the same input to the judge.
        """
        wanted = seal.tree, judge_input
        for phase in self.past:
            if (phase.record.seal.tree, phase.key.judge_input) == wanted:
                return phase.verdicts, phase.record.compiler, 0
        source, waited = self.workspace.source(seal), seconds_waited()
        verdicts = self.task.judge.verdicts(self.scenario, source, judge_input)
        return verdicts, max(source.compilers, default=None), seconds_waited() - waited

    def _scrubber(self) -> Scrubber:
        names = (name for name in self.record.evidence if name.startswith(f"{self.place}/packet/"))
        return self.workspace.scrubber(self.wipes, map(self.folder.read, names))

    def _note(self, event: str, evidence: Mapping[str, str], **changes: object) -> None:
        self.folder.log(event, phase=self.step.phase_id, **({"evidence": evidence} if evidence else {}))
        self._save(evidence={**self.record.evidence, **evidence}, **changes)

    def _save(self, **changes: object) -> None:
        self.record = self.record.model_copy(update=changes)
        self.folder.write(RECORD, self.record.to_json())
