"""Building a game in a clean checkout, under a scenario's rules."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from m2000.contracts.checked.scenario import Task
from m2000.contracts.loader import load
from m2000.contracts.manifest import MANIFEST_NAME, Driver, Manifest
from m2000.contracts.problems import InputError
from m2000.contracts.text import quoted
from m2000.driver.build import Site, cargo_run_at, prepare
from m2000.driver.errors import BuildError
from m2000.runs.scrub import Scrubber
from m2000.system.files import is_inside
from m2000.system.git import GitError
from m2000.system.locks import locked
from m2000.system.places import cargo_home, plain_environment
from m2000.system.processes import Launch
from m2000.system.trees import scratch

GAME_NAME = "game"
ANY_GAME = Task(brief="Any game.")

Export = Callable[[Path], object]
"""Writes the game's files into a folder that does not exist yet."""


def machine(shared: bool = False) -> AbstractContextManager[None]:
    """Whoever judges holds the machine alone, so that parallel runs cannot fail one another's timed checks."""
    return locked(Path(tempfile.gettempdir()) / f"m2000-judging-{os.getuid()}", shared=shared)


@dataclass(frozen=True)
class Workshop:
    task: Task
    sandboxed: bool
    scratch: Path
    hidden: Sequence[Path] = ()

    @property
    def rules(self) -> object:
        """What a cached outcome depends on."""
        return self.task.languages, self.task.build, self.sandboxed

    @contextmanager
    def checkout(self, export: Export) -> Iterator[Site]:
        with scratch(self.scratch) as folder:
            try:
                export(folder / GAME_NAME)
            except GitError as error:
                raise BuildError(f"the commit cannot be checked out: {error}") from None
            env = {**plain_environment(), "HOME": str(folder), "TMPDIR": str(folder)}
            env |= {} if self.sandboxed else {"CARGO_HOME": str(cargo_home())}
            yield Site(folder / GAME_NAME, env, self.sandboxed, self.hidden)

    def build(self, site: Site, manifest: Manifest) -> Launch:
        if self.task.languages and manifest.language.lower() not in map(str.lower, self.task.languages):
            allowed = ", ".join(self.task.languages)
            raise BuildError(f"the manifest's language is {quoted(manifest.language)}; this scenario takes {allowed}")
        if self.task.build == "manifest":
            return prepare(site, manifest.driver)
        args = manifest.driver.args if cargo_run_at(manifest.driver) is not None else ["run", "--quiet", "--release"]
        return prepare(site, Driver(command="cargo", args=args), own_binary=True)


def manifest_at(site: Site) -> Manifest:
    path = site.folder / MANIFEST_NAME
    if not os.path.isfile(path) or not is_inside(path, site.folder):
        raise BuildError(f"the commit has no {MANIFEST_NAME} at its root")
    try:
        return load(path, Manifest)
    except InputError as error:
        raise BuildError("\n".join(map(str, error.problems[:10]))) from None


def scrubber_for(site: Site) -> Scrubber:
    return Scrubber({site.folder: "$GAME", site.folder.parent: "$M2000"})
