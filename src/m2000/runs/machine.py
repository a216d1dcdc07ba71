"""The phase state machine: begin, the entrant's turn, seal, judge; and close after the last phase.

`record.json` says where a run stands, and is replaced after each step. So a kill costs at most the step in progress.
"""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from m2000.contracts.checked.answer import ANSWER_NAME, MAX_ANSWER_BYTES, read_answer
from m2000.contracts.checked.record import CheckedRecord, OpenPhase, PhaseRecord, Seal
from m2000.contracts.checked.scenario import CheckedScenario
from m2000.contracts.problems import bad_input
from m2000.runs.entrant import Desk, Outcome
from m2000.runs.folder import BANK, BUNDLE, JOURNAL, RECORD, RESULT, SCENARIO, RunFolder
from m2000.runs.history import PACKET_FOLDER, History
from m2000.runs.intake import first_commit, take_in
from m2000.runs.packet import packet_files
from m2000.runs.playback import VERDICTS, play_back, played_phase, played_phases
from m2000.runs.referee import Referee
from m2000.runs.scrub import Scrubber
from m2000.runs.setup import Host, Setup, open_record
from m2000.runs.workroom import Context, Workroom
from m2000.scenarios.course import Course
from m2000.scenarios.dealer import Dealer
from m2000.scenarios.variant import Variant
from m2000.scoring.checked.played import Played
from m2000.system.files import is_inside
from m2000.system.git import GitError
from m2000.system.locks import locked
from m2000.system.processes import new_job, stop_job
from m2000.system.trees import remove


@contextmanager
def opened(folder: RunFolder, setup: Setup | None, host: Host) -> Iterator["Run | None"]:
    """The run in `folder`, held against other processes; None if it is over. Without a `setup` it must exist."""
    if setup is None:
        folder.record()
    elif os.path.lexists(folder.path) and not folder.path.is_dir():
        raise bad_input(folder.path, "already exists and is not a run", "Choose a new folder")
    with locked(folder.path, wait=False):
        record = open_record(folder, setup) if setup else folder.record()
        room = Workroom(record.run_id)
        if not record.finished:
            with locked(room.path, wait=False):
                yield Run(folder, record, room, setup, host)
        else:
            yield None
        if folder.record().finished:
            if not folder.file(RESULT).exists():
                folder.add_views({RESULT: play_back(folder).result.to_json().encode()})
            remove(room.path)


class Run:
    def __init__(
        self, folder: RunFolder, record: CheckedRecord, room: Workroom, setup: Setup | None, host: Host
    ) -> None:
        self.folder, self.record, self._room, self._host = folder, record, room, host
        self._secrets = room.secrets(folder.path)
        room.remember_passed(host.passed)
        room.remember_folder(folder.path)
        if record.current:
            stop_job(record.current.job)
        for leftover in (*folder.drafts(), room.scratch):
            remove(leftover)
        self._history = History.create(room.scratch / "history.git", folder.bundle() if record.first_commit else None)
        if not record.first_commit:
            self._lay_foundation(setup)
        self.scenario = setup.scenario if setup else folder.load(SCENARIO, CheckedScenario)
        self._variant = Variant(self._secrets.variant)
        self._dealer = Dealer(self.scenario, room.bank(), self._variant)
        self.past = played_phases(folder, self.record, self._dealer)
        self._turn_page()

    @property
    def awaits_entrant(self) -> bool:
        """Whether the next thing to happen is `begin` or the entrant's turn."""
        return not self.all_played and not (self.record.current and self.record.current.turn)

    @property
    def all_played(self) -> bool:
        return len(self.past) == len(self._dealer.steps)

    @property
    def context(self) -> Context:
        wipes = sum(step.phase.wipes for step in self._dealer.steps[: self.step.number])
        return self._room.context(self._secrets, wipes)

    def begin(self) -> Desk:
        """Prepare the phase. One that was begun before starts again from the workspace that it found."""
        context, again = self.context, self.record.current
        self._room.furnish(context, self._history, self._head, self._host.home_from)
        if again:
            self._room.restore_workspace(context, self._history, self._head)
        remove(context.workspace / PACKET_FOLDER)
        if not again:
            self._room.save_workspace(context)
        evidence: dict[str, str] = {}
        for name, text in packet_files(self.scenario, self.step, self.hand, self.past).items():
            (path := context.workspace / PACKET_FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
            evidence |= self.folder.write(f"{self.step.folder}/packet/{name}", text)
        restarts = again.restarts + 1 if again else 0
        current = OpenPhase(phase_id=self.step.phase.phase_id, job=new_job(), began=time.time(), restarts=restarts)
        self._note("phase-restarted" if again else "phase-began", evidence, current=current)
        return Desk(
            context, current.job, self.record.phase_timeout or self.step.phase.seconds or self.scenario.phase_seconds
        )

    def written_answer(self) -> bytes | None:
        path = self.context.workspace / PACKET_FOLDER / ANSWER_NAME
        plain = is_inside(path, self.context.folder) and os.path.isfile(path) and os.access(path, os.R_OK)
        return path.read_bytes() if plain and path.stat().st_size <= MAX_ANSWER_BYTES else None

    def end_turn(self, outcome: Outcome) -> None:
        scrubber, evidence = self._scrubber(), dict[str, str]()
        for name, content in outcome.logs.items():
            evidence |= self.folder.write(f"{self.step.folder}/{name}", scrubber.log(content))
        stored = f"{self.step.folder}/{ANSWER_NAME}"
        if (answer := self.written_answer()) is None:
            self.folder.file(stored).unlink(missing_ok=True)
        else:
            # Placeholders can make it longer. One character past the limit is enough to have it refused.
            evidence |= self.folder.write(stored, scrubber.document(answer)[: MAX_ANSWER_BYTES + 1])
        self._note("turn-ended", evidence, current=self._current.model_copy(update={"turn": outcome.turn}))

    def settle(self) -> Played:
        """Commit and judge what the entrant's turn left."""
        turn = self._current.turn
        assert turn
        seal, started = self._current.seal or self._seal(), time.monotonic()
        earlier = (point.verdicts for point in self._course.checkpoints if point.tree == seal.tree)
        referee = Referee(self.scenario.task, self._host.sandboxed, self._room.scratch, self._host.hidden)
        export = partial(self._history.export, seal.commit)
        verdicts = next(earlier, None) or referee.cached(seal.tree, export, self._variant.audit_seeds())
        phase = PhaseRecord(
            phase_id=self._current.phase_id,
            restarts=self._current.restarts,
            turn=turn,
            seal=seal,
            judge_seconds=round(time.monotonic() - started, 3),
            judge_sandboxed=self._host.sandboxed,
        )
        evidence = self.folder.write(f"{self.step.folder}/{VERDICTS}", verdicts.to_json())
        phases = [*self.record.phases, phase]
        seconds = round(sum(phase.turn.seconds for phase in phases), 3)
        self._note("phase-judged", evidence, current=None, phases=phases, entrant_seconds=seconds)
        self.past.append(played_phase(self.folder, self.step, self.hand, phase, self._course))
        self._turn_page()
        return self.past[-1]

    def close(self) -> None:
        """Reveal the variant, and the wordings that were used."""
        evidence = {**self.record.evidence, **self.folder.write(BANK, self._dealer.used_bank().to_json())}
        self.folder.log("run-finished")
        evidence |= {name: self.folder.digest_of(name) or "" for name in (BUNDLE, JOURNAL)}
        variant = self.record.variant.model_copy(update={"salt": self._secrets.salt, "text": self._secrets.variant})
        self._save(variant=variant, evidence=dict(sorted(evidence.items())))

    @property
    def _current(self) -> OpenPhase:
        assert self.record.current
        return self.record.current

    @property
    def _course(self) -> Course:
        return self.past[-1].after if self.past else Course()

    @property
    def _head(self) -> str:
        return self.past[-1].record.seal.commit if self.past else self.record.first_commit or ""

    def _turn_page(self) -> None:
        if not self.all_played:
            self.step = self._dealer.steps[len(self.past)]
            self.hand = self._dealer.deal(self.step, self._course)

    def _lay_foundation(self, setup: Setup | None) -> None:
        if setup is None:
            raise bad_input(self.folder.path, "was interrupted while it was being opened", "Repeat `m2000 start`")
        (empty := self._room.scratch / "empty").mkdir()
        try:
            files = (setup.starting_files or empty).resolve()
            commit = first_commit(files, self._history, self._room.scratch / "first.git")
        except GitError as error:
            raise bad_input(setup.starting_files or "", f"cannot be committed: {error}", "Use fewer files") from None
        self.folder.write(BUNDLE, self._history.bundle())
        self.folder.log("run-began", scenario=self.record.scenario_id, commitment=self.record.variant.commitment)
        self._save(first_commit=commit, evidence=self.folder.write(SCENARIO, setup.scenario.to_json()))

    def _seal(self) -> Seal:
        history, stored = self._history, f"{self.step.folder}/{ANSWER_NAME}"
        commit, incidents = take_in(
            self.context.workspace, history, self.step.number, self._head, self._room.next_repository, self._scrubber()
        )
        answer = self.folder.read(stored) if stored in self.record.evidence else None
        handoff = read_answer(answer, self.hand.shown).answer.handoff
        named = history.find(handoff.commit) if handoff else None
        seal = Seal(commit=commit, tree=history.tree_of(commit), incidents=incidents, handoff_commit=named)
        self.folder.write(BUNDLE, history.bundle())
        self._note("phase-sealed", {}, current=self._current.model_copy(update={"seal": seal}))
        return seal

    def _scrubber(self) -> Scrubber:
        context, host = self.context, self._host
        places: dict[Path, str] = {
            **dict.fromkeys([*host.named, *(path.parent for path in host.named if path.is_file())], "$ENTRANT"),
            self.folder.path.resolve(): "$RUN",
            context.workspace: "$WORKSPACE",
            context.home: "$ENTRANT_HOME",
            context.temp: "$ENTRANT_TEMP",
        }
        # A value that the packet itself spells out, such as `accepted`, is no secret.
        public = "".join(packet_files(self.scenario, self.step, self.hand, []).values()) if host.passed else ""
        return Scrubber(places, {name: value for name, value in host.passed.items() if value not in public})

    def _note(self, event: str, evidence: Mapping[str, str], **changes: object) -> None:
        self.folder.log(event, phase=self.step.phase.phase_id, **({"evidence": evidence} if evidence else {}))
        self._save(evidence={**self.record.evidence, **evidence}, **changes)

    def _save(self, **changes: object) -> None:
        self.record = self.record.model_copy(update=changes)
        self.folder.write(RECORD, self.record.to_json())
