"""Where an entrant works, and how its work becomes a commit."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from m2000.conductor.commits import commit_work, first_commit
from m2000.conductor.context import Context, renew_logins
from m2000.conductor.environment import context_scrubber
from m2000.conductor.folder import ANSWER_NAME, BUNDLE, MAX_ANSWER_BYTES, RunFolder
from m2000.conductor.history import PACKET_FOLDER, History
from m2000.conductor.outputs import Outputs, collect_outputs
from m2000.conductor.record import Seal
from m2000.conductor.setup import Host
from m2000.conductor.source import GameSource
from m2000.conductor.state import RunState
from m2000.documents.problems import bad_input
from m2000.documents.text import printable, shorten
from m2000.system.files import read_plain, write_texts
from m2000.system.git import GitError
from m2000.system.scrub import Scrubber
from m2000.system.trees import copy_entries, remove

P_co = TypeVar("P_co", covariant=True)


class Workspace(Protocol[P_co]):
    """`wipes` counts the wipes up to and including the phase at hand, and so names its context."""

    sandboxed: bool

    def first_commit(self, files: Mapping[str, str], starting_files: Path | None) -> str:
        """Of the task's `files`, and the operator's on top of them."""

    def prepare(self, wipes: int, head: str, packet: Mapping[str, str], again: bool) -> P_co:
        """What the entrant is handed. A phase that is begun `again` finds the workspace as it did the first time."""

    def answer(self, wipes: int) -> bytes | None: ...

    def scrubber(self, wipes: int, packet: Iterable[bytes]) -> Scrubber: ...

    def outputs(self, wipes: int, scrubber: Scrubber) -> Outputs:
        return Outputs()

    def commit(self, wipes: int, number: int, previous: str, named: str | None, scrubber: Scrubber) -> Seal:
        """`named` is the commit that the entrant's handoff names."""

    def source(self, seal: Seal) -> GameSource: ...


class GitWorkspace(Workspace[Context]):
    """A git repository on this machine. The run folder's bundle is kept up to date with it."""

    def __init__(self, folder: RunFolder, state: RunState, host: Host, has_commits: bool) -> None:
        self._folder, self._state, self._host, self.sandboxed = folder, state, host, host.sandboxed
        self._secrets = state.secrets(folder.path)
        self._history = History.create(state.scratch / "history.git", folder.bundle() if has_commits else None)

    def context(self, wipes: int) -> Context:
        return self._state.context(self._secrets, wipes)

    def first_commit(self, files: Mapping[str, str], starting_files: Path | None) -> str:
        write_texts(start := self._state.scratch / "start", files)
        if files and starting_files and not copy_entries(starting_files, start, but=(".git", "target")):
            raise bad_input(starting_files, "could not be copied", "Check its permissions and the free space")
        try:
            source = starting_files if starting_files and not files else start
            commit = first_commit(source.resolve(), self._history, self._state.scratch / "first.git")
        except GitError as error:
            raise bad_input(starting_files or "", f"cannot be committed: {error}", "Use fewer files") from None
        self._folder.write(BUNDLE, self._history.bundle())
        return commit

    def prepare(self, wipes: int, head: str, packet: Mapping[str, str], again: bool) -> Context:
        self._state.prepare(context := self.context(wipes), self._history, head, self._host.home_from)
        if again:
            self._state.restore(context, self._history, head)
            if self._host.home_from:
                renew_logins(context.home, self._host.home_from)
        remove(context.packet)
        if not again:
            self._state.save(context)
        write_texts(context.packet, packet)
        return context

    def answer(self, wipes: int) -> bytes | None:
        return read_plain(self.context(wipes).folder, f"game/{PACKET_FOLDER}/{ANSWER_NAME}", MAX_ANSWER_BYTES)

    def scrubber(self, wipes: int, packet: Iterable[bytes]) -> Scrubber:
        return context_scrubber(self.context(wipes), self._host, packet, self._folder.path.resolve())

    def outputs(self, wipes: int, scrubber: Scrubber) -> Outputs:
        return collect_outputs(self.context(wipes), scrubber)

    def commit(self, wipes: int, number: int, previous: str, named: str | None, scrubber: Scrubber) -> Seal:
        history, workspace = self._history, self.context(wipes).workspace
        commit, incidents, left_out = commit_work(
            workspace, history, number, previous, self._state.next_repository, scrubber
        )
        self._folder.write(BUNDLE, history.bundle())
        found = history.find(named) if named else None
        left_out = [printable(shorten(scrubber.log(os.fsencode(name)), 200)) for name in left_out]
        tree = history.tree_of(commit)
        return Seal(commit=commit, tree=tree, incidents=incidents, handoff_commit=found, left_out=left_out)

    def source(self, seal: Seal) -> GameSource:
        export = partial(self._history.export, seal.commit)
        return GameSource(export, self.sandboxed, self._state.scratch, self._host.hidden, seal.tree)
