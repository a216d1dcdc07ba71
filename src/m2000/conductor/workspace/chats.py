"""The workspace of a task whose phases are chats on one machine.

Between two chats nothing is replaced: the entrant keeps its `.git` with its hooks, its ignored files and its HOME.
Nothing in them speaks of m2000.
"""

import os
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from m2000.conductor.entrant.context import Context, renew_logins
from m2000.conductor.entrant.environment import entrant_launch
from m2000.conductor.entrant.set_up_parts import decoded
from m2000.conductor.entrant.spec import SetUp
from m2000.conductor.stored.folder import BUNDLE
from m2000.conductor.stored.record import Kept, Seal, Start
from m2000.conductor.task.parts import PROMPT
from m2000.conductor.task.team import Person, TeamCommit
from m2000.conductor.workspace.checkpoints import replace_repository
from m2000.conductor.workspace.history import BUILT_FILES, History
from m2000.conductor.workspace.private_files import exclude_rules
from m2000.conductor.workspace.repository import GitWorkspace
from m2000.conductor.workspace.teammates import Tree, add_commits
from m2000.system.faults import BenchmarkFault
from m2000.system.files import is_inside, read_plain, write_atomic
from m2000.system.git import GIT_SECONDS
from m2000.system.processes import run_bounded
from m2000.system.scrub import Scrubber
from m2000.system.trees import remove

AGENT = Person("Agent", "agent@localhost")
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
MAX_INSTRUCTION_BYTES = 2**20
DAY = 86_400

# It gets a pack on stdin, and starts none of the entrant's hooks. HEAD is the last commit's own, or leads up to it.
# A new clone is at START already, and keeps what the set-up's command changed in it.
_CATCH_UP = """
git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false --git-dir=.git --work-tree=. "$@"; }
rm -f .git/index.lock .git/HEAD.lock
git unpack-objects -q && git rev-list --objects --quiet "$START" || exit
[ "$(git rev-parse HEAD)" != "$START" ] || exit 0
git read-tree --reset "$LAST" && git update-index -q --refresh
git read-tree -m -u "$LAST" "$START" || git read-tree --reset -u "$START" || exit
git update-ref -m 'pull: Fast-forward' HEAD "$START"
"""


class ChatWorkspace(GitWorkspace):
    @property
    def _history(self) -> History:
        excluded = BUILT_FILES + exclude_rules(self._state.private_files)
        return History(replace(self._git, signature=(*AGENT, int(time.time()))), excluded)

    def first_commit(self, files: Mapping[str, str], set_up: SetUp, earlier: Sequence[TeamCommit] = ()) -> str:
        parent = add_commits(self._git, None, earlier, DAY).commit
        self._history.export(parent, self._state.scratch / "start")
        return self._first_commit(files, set_up, parent)

    def add_team_commits(self, number: int, head: str, commits: Sequence[TeamCommit]) -> Start:
        start = add_commits(self._git, head, commits)
        if start.commit != head:
            self._git("update-ref", f"refs/tags/before-phase-{number:02}", start.commit)
            self._folder.write(BUNDLE, self._history.bundle())
        return start

    def prepare(self, wipes: int, number: int, head: str, packet: Mapping[str, str], again: bool) -> Context:
        """The checkpoint holds the context as the last chat left it, so the teammates' commits come after it."""
        context = self.context(wipes)
        if not context.is_ready:
            self._new_context(context, number, head)
        elif again:
            self._restore(context, number, head)
        if again and self._spec.set_up.home_from:
            renew_logins(context.home, self._spec.set_up.home_from)
        context.begin_try()
        if not self._checkpoints.has(number):
            self._checkpoints.save(number, context, whole=True)
        self._checkpoints.keep_only(number)
        self._catch_up(context, number, head)
        if self._folder.record().entrant.by_hand:
            write_atomic(context.message, _instructions(context) + packet[PROMPT])
        return context

    def _catch_up(self, context: Context, number: int, head: str) -> None:
        """Bring the entrant's repository to `head`. One that is broken gets a new `.git`."""
        last = self._git.text("rev-parse", f"refs/tags/phase-{number - 1:02}")
        if not self._try_catching_up(context, number, last, head):
            remove(fresh := self._state.scratch / "fresh.git")
            self._history.repository(last, fresh, context.workspace)
            replace_repository(context.workspace, fresh)
            if not self._try_catching_up(context, number, last, head):
                raise BenchmarkFault(f"git cannot update {context.workspace}; try `m2000 doctor`")

    def _try_catching_up(self, context: Context, number: int, last: str, head: str) -> bool:
        known = f"^refs/tags/phase-{number - 2:02}\n" if number > 1 else f"^{last}\n"
        launch = entrant_launch(_CATCH_UP, context, self._spec, LAST=last, START=head, GIT_CONFIG_GLOBAL=os.devnull)
        with tempfile.TemporaryFile() as pack:
            pack.write(self._history.pack(f"{head}\n{known}"))
            pack.seek(0)
            return run_bounded(launch, GIT_SECONDS, 1000, pack).status == 0

    def answer(self, wipes: int) -> bytes | None:
        return None

    def commit(self, wipes: int, number: int, previous: str, named: str | None, scrubber: Scrubber) -> Seal:
        """Ignored files stay for the next chat, so none is lost by being left out."""
        seal, context = super().commit(wipes, number, previous, named, scrubber), self.context(wipes)
        committed, at_first = (Tree(self._git, commit).size for commit in (seal.commit, "refs/tags/phase-00"))
        ignored = max(_size(context.workspace) - _size(context.workspace / ".git") - committed, 0)
        kept = Kept(committed=max(committed - at_first, 0), ignored=ignored, home=_size(context.home))
        return seal.model_copy(update={"left_out": [], "kept": kept})

    def carry_over(self, wipes: int, number: int) -> None:
        self._checkpoints.save(number, self.context(wipes), whole=True)


def _instructions(context: Context) -> str:
    """The workspace's instruction files, which an agent tool would load before the message. One may link to another."""
    texts, workspace = list[str](), context.workspace.resolve()
    for name in INSTRUCTION_FILES:
        if is_inside(file := workspace / name, workspace):
            content = read_plain(workspace, file.resolve().relative_to(workspace).as_posix(), MAX_INSTRUCTION_BYTES)
            texts.append(decoded(content or b"").strip())
    return "".join(f"{text}\n\n---\n\n" for text in dict.fromkeys(texts) if text)


def _size(folder: Path) -> int:
    """The bytes of the files in a folder, without what Python has compiled."""
    size = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        for name in names:
            with suppress(OSError):
                size += os.lstat(os.path.join(parent, name)).st_size
    return size
