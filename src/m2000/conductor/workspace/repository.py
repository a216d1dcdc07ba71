"""Where an entrant works, and how its work becomes a commit."""

import filecmp
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from m2000.conductor.entrant.context import PACKET_FOLDER, WORK_FOLDER_LOST, Context, new_home, renew_logins
from m2000.conductor.entrant.outputs import Outputs, collect_outputs
from m2000.conductor.entrant.preparing import run_set_up
from m2000.conductor.entrant.secrets import context_scrubber
from m2000.conductor.entrant.spec import RunSpec, SetUp
from m2000.conductor.stored.folder import ANSWER_NAME, BUNDLE, MAX_ANSWER_BYTES, RunFolder
from m2000.conductor.stored.record import Seal, Start
from m2000.conductor.task.team import TeamCommit
from m2000.conductor.workspace.checkpoints import Checkpoints, replace_repository
from m2000.conductor.workspace.commits import commit_work, first_commit
from m2000.conductor.workspace.history import EXCLUDED, History
from m2000.conductor.workspace.private_files import exclude_rules
from m2000.conductor.workspace.state import RunState
from m2000.documents.problems import bad_input
from m2000.documents.text import printable, shorten
from m2000.games.source import GameSource
from m2000.system.faults import BenchmarkFault
from m2000.system.files import is_inside, read_plain, write_texts
from m2000.system.folders import entries_in, lies_under, write_entries
from m2000.system.git import GitError
from m2000.system.scrub import Scrubber
from m2000.system.trees import remove

P_co = TypeVar("P_co", covariant=True)


class Workspace(Protocol[P_co]):
    """`wipes` counts the wipes up to and including the phase at hand, and so names its context."""

    sandboxed: bool

    def first_commit(self, files: Mapping[str, str], set_up: SetUp, earlier: Sequence[TeamCommit] = ()) -> str:
        """Commit the task's `files`, with the operator's on top of them. Private ones reach only the workspace.

        In a task of chats, the `earlier` commits come before.
        """

    def add_team_commits(self, number: int, head: str, commits: Sequence[TeamCommit]) -> Start | None:
        """The commit that a chat begins with. Other phases begin with `head`."""
        return None

    def is_lost(self, wipes: int) -> bool:
        """Whether the machine has lost a context that was prepared."""
        return False

    def require_present(self) -> None:
        """Raises `BenchmarkFault` if the work folder was emptied under this process."""
        return

    def prepare(self, wipes: int, number: int, head: str, packet: Mapping[str, str], again: bool) -> P_co:
        """What the entrant is handed. A phase that is begun `again` finds the workspace as it did the first time."""

    def answer(self, wipes: int) -> bytes | None: ...

    def scrubber(self, wipes: int, packet: Iterable[bytes]) -> Scrubber: ...

    def outputs(self, wipes: int, scrubber: Scrubber) -> Outputs:
        return Outputs()

    def commit(self, wipes: int, number: int, previous: str, named: str | None, scrubber: Scrubber) -> Seal:
        """`named` is the commit that the entrant's handoff names."""

    def carry_over(self, wipes: int, number: int) -> None:
        """Keep the committed context, in which the phase `number` will go on."""
        return

    def source(self, seal: Seal) -> GameSource: ...


class GitWorkspace(Workspace[Context]):
    """A git repository on this machine. The run folder's bundle is kept up to date with it."""

    def __init__(self, folder: RunFolder, state: RunState, spec: RunSpec, has_commits: bool) -> None:
        self._folder, self._state, self.sandboxed = folder, state, spec.isolation.sandboxed
        self._spec = replace(spec, set_up=replace(spec.set_up, starting_files=state.uncommitted))  # for its secrets
        self._secrets, self._checkpoints = state.secrets(folder.path), Checkpoints(state)
        self._git = History.create(state.scratch / "history.git", folder.bundle() if has_commits else None).git

    @property
    def _history(self) -> History:
        return History(self._git, EXCLUDED + exclude_rules(self._state.private_files))

    def context(self, wipes: int) -> Context:
        return self._state.context(self._secrets, wipes)

    def first_commit(self, files: Mapping[str, str], set_up: SetUp, earlier: Sequence[TeamCommit] = ()) -> str:
        return self._first_commit(files, set_up, None)

    def _first_commit(self, files: Mapping[str, str], set_up: SetUp, parent: str | None) -> str:
        starting_files, private = set_up.starting_files, set_up.private_files
        given, start = entries_in(starting_files) if starting_files else {}, self._state.scratch / "start"
        self._state.remember_private_files(private)
        write_texts(start, {name: text for name, text in files.items() if name not in given})
        for name in given if parent else ():
            if os.path.isfile(start / name):
                (start / name).unlink()
        write_entries({name: entry for name, entry in given.items() if not lies_under(name, set(private))}, start)
        try:
            commit, names = first_commit(start.resolve(), self._history, self._state.scratch / "first.git", parent)
        except GitError as error:
            raise bad_input(starting_files or "", f"cannot be committed: {error}", "Use fewer files") from None
        remove(self._state.uncommitted)
        write_entries({name: given[name] for name in given.keys() - set(names)}, self._state.uncommitted)
        self._folder.write(BUNDLE, self._history.bundle())
        return commit

    def is_lost(self, wipes: int) -> bool:
        return not self.context(wipes).folder.exists()

    def require_present(self) -> None:
        if not self._state.has_work_folder:
            raise BenchmarkFault(WORK_FOLDER_LOST)

    def prepare(self, wipes: int, number: int, head: str, packet: Mapping[str, str], again: bool) -> Context:
        context, checkpoints, next_repository = self.context(wipes), self._checkpoints, self._state.next_repository
        if again:
            checkpoints.adopt_earlier(number)
        if not context.is_ready:
            self._new_context(context, number, head)
        elif again:
            self._restore(context, number, head)
        elif next_repository.exists():
            replace_repository(context.workspace, next_repository)
        if again and self._spec.set_up.home_from:
            renew_logins(context.home, self._spec.set_up.home_from)
        context.begin_try()
        remove(context.packet)
        if not again and not checkpoints.has(number):
            checkpoints.save(number, context)
        checkpoints.keep_only(number)
        write_texts(context.packet, packet)
        return context

    def _new_context(self, context: Context, number: int, head: str) -> None:
        draft = Context(self._state.scratch / "context")
        new_home(draft.home, self._spec.set_up)
        self._restore(draft, number, head)
        remove(context.folder.parent)
        context.folder.parent.mkdir()
        draft.unfinished_mark.touch()
        draft.folder.rename(context.folder)
        if not self._checkpoints.has(number):
            run_set_up(context, self._spec)
        context.unfinished_mark.unlink()

    def _restore(self, context: Context, number: int, head: str) -> None:
        """Rebuild the context from its checkpoint, or else as a new clone with the uncommitted starting files."""
        remove(self._state.next_repository)
        remove(context.workspace)
        self._checkpoints.restore(number, context)
        missing = entries_in(self._state.uncommitted) if self._state.uncommitted.exists() else {}
        if context.workspace.exists():
            missing = {name: entry for name, entry in missing.items() if name.startswith("target/")}  # never saved
        else:
            self._history.clone(head, context.workspace)
        for name, entry in missing.items():
            if not os.path.lexists(place := context.workspace / name) and is_inside(place, context.workspace):
                with suppress(NotADirectoryError, FileExistsError):  # the entrant has committed a file in its way
                    entry.write_to(place)

    def answer(self, wipes: int) -> bytes | None:
        return read_plain(self.context(wipes).folder, f"game/{PACKET_FOLDER}/{ANSWER_NAME}", MAX_ANSWER_BYTES)

    def scrubber(self, wipes: int, packet: Iterable[bytes]) -> Scrubber:
        return context_scrubber(self.context(wipes), self._spec, packet, self._folder.path.resolve())

    def outputs(self, wipes: int, scrubber: Scrubber) -> Outputs:
        return collect_outputs(self.context(wipes), scrubber)

    def commit(self, wipes: int, number: int, previous: str, named: str | None, scrubber: Scrubber) -> Seal:
        history, workspace = self._history, self.context(wipes).workspace
        commit, incidents, left_out = commit_work(
            workspace, history, number, previous, self._state.next_repository, scrubber
        )
        self.require_present()
        self._folder.write(BUNDLE, history.bundle())
        found = history.find(named) if named else None
        left_out = [name for name in left_out if not self._is_as_given(name, workspace)]
        left_out = [printable(shorten(scrubber.log(os.fsencode(name)), 200)) for name in left_out]
        tree = history.tree_of(commit)
        return Seal(commit=commit, tree=tree, incidents=incidents, handoff_commit=found, left_out=left_out)

    def _is_as_given(self, name: str, workspace: Path) -> bool:
        """Nothing is lost with an uncommitted starting file that the entrant has not changed."""
        given, own = self._state.uncommitted / name, workspace / name
        if given.is_file() and own.is_file() and not own.is_symlink():
            return filecmp.cmp(given, own, shallow=False)
        return os.path.lexists(given)

    def carry_over(self, wipes: int, number: int) -> None:
        self._checkpoints.save(number, self.context(wipes), self._state.next_repository)

    def source(self, seal: Seal) -> GameSource:
        export, holds = partial(self._history.export, seal.commit), partial(self._history.holds, seal.commit)
        hidden = self._spec.isolation.hidden
        return GameSource(export, self.sandboxed, self._state.scratch, hidden, seal.tree, history_holds=holds)
