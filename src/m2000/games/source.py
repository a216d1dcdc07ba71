"""A game's files, from which clean checkouts are made."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from m2000.games.build import GameFolder
from m2000.games.cargo import crates_folder
from m2000.games.errors import BuildError
from m2000.system.git import GitError
from m2000.system.places import plain_environment
from m2000.system.trees import scratch

GAME_NAME = "game"

Export = Callable[[Path], object]
"""Writes the game's files into a folder that does not exist yet."""


@dataclass(frozen=True)
class GameSource:
    """`content` is a digest of the files, by which verdicts may be cached. A replay has none."""

    export: Export
    sandboxed: bool
    scratch: Path
    hidden: Sequence[Path] = ()
    content: str | None = None
    compilers: set[str] = field(default_factory=set)
    history_holds: Callable[[str], bool] = lambda text: False
    """Whether the commit or one of its ancestors has a text."""

    @contextmanager
    def checkout(self) -> Iterator[GameFolder]:
        """Raises `BuildError` if the files cannot be checked out."""
        with scratch(self.scratch) as folder:
            try:
                self.export(folder / GAME_NAME)
            except GitError as error:
                raise BuildError(f"the commit cannot be checked out: {error}") from None
            env = {**plain_environment(), "HOME": str(folder), "TMPDIR": str(folder)}
            env |= {} if self.sandboxed else {"CARGO_HOME": str(crates_folder())}
            yield GameFolder(folder / GAME_NAME, env, self.sandboxed, self.hidden, self.compilers)
