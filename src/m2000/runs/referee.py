"""Judging a commit in a clean checkout, with a cache that goes by content."""

import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from m2000.contracts.checked.scenario import Task
from m2000.contracts.judgement import CheckVerdict, Judgement
from m2000.contracts.loader import load, load_bytes
from m2000.contracts.manifest import MANIFEST_NAME, Driver, Manifest
from m2000.contracts.problems import InputError
from m2000.contracts.text import quoted
from m2000.driver.build import Site, cargo_run_at, prepare
from m2000.driver.errors import BuildError
from m2000.judge.game import Judge, assemble, unplayable
from m2000.runs.scrub import Scrubber
from m2000.system.digests import code_digest, name_for
from m2000.system.files import is_inside, write_atomic
from m2000.system.locks import locked
from m2000.system.places import cache_folder, cargo_home, plain_environment
from m2000.system.trees import scratch

GAME_NAME = "game"
TIMING_RETRIES = 2

Export = Callable[[Path], object]
"""Writes the game's files into a folder that does not exist yet."""


@dataclass(frozen=True)
class Referee:
    task: Task
    sandboxed: bool
    scratch: Path
    hidden: Sequence[Path] = ()

    def cached(self, content: str, export: Export, seeds: Sequence[int]) -> Judgement:
        """`content` is a digest of the game's files. The checks are cached by it, and the audit by it and `seeds`."""
        rules = code_digest("judge", "driver", "protocol"), self.task.languages, self.task.build, self.sandboxed
        checked, audited = (
            cache_folder() / "verdicts" / f"{name_for(content, rules, *more)}.json" for more in ((), seeds)
        )
        if found := _stored(audited):
            return found
        with locked(_machine()):
            judgement = _stored(audited) or self._judge(export, seeds, _stored(checked))
            # What may be due to the moment's load or network is not kept.
            if not judgement.error and not any(map(_failed_on_time, judgement.acs)):
                for path in (checked, audited):
                    write_atomic(path, judgement.to_json())
        return judgement

    def afresh(self, export: Export, seeds: Sequence[int]) -> Judgement:
        with locked(_machine()):
            return self._judge(export, seeds, None)

    def _judge(self, export: Export, seeds: Sequence[int], known: Judgement | None) -> Judgement:
        with scratch(self.scratch) as folder:
            export(game := folder / GAME_NAME)
            env = {**plain_environment(), "HOME": str(folder), "TMPDIR": str(folder)}
            site = Site(
                game, env if self.sandboxed else env | {"CARGO_HOME": str(cargo_home())}, self.sandboxed, self.hidden
            )
            judgement = self._play(site, seeds, known)
            scrubbed = Scrubber({game: "$GAME", folder: "$M2000"}).document(judgement.to_json().encode())
        return load_bytes(scrubbed.encode(), "the verdicts", Judgement)

    def _play(self, site: Site, seeds: Sequence[int], known: Judgement | None) -> Judgement:
        manifest = None
        try:
            manifest = _manifest(site.folder)
            judge = Judge(prepare(site, self._driver(manifest), own_binary=self.task.build == "cargo"))
        except BuildError as error:
            return unplayable(GAME_NAME, manifest, str(error))
        judgement = known or assemble(GAME_NAME, manifest, _patient_verdicts(judge))
        return judgement.model_copy(update={"audit": judge.audit(judgement.passing(), seeds)})

    def _driver(self, manifest: Manifest) -> Driver:
        if self.task.languages and manifest.language.lower() not in map(str.lower, self.task.languages):
            allowed = ", ".join(self.task.languages)
            raise BuildError(f"the manifest's language is {quoted(manifest.language)}; this scenario takes {allowed}")
        if self.task.build == "manifest":
            return manifest.driver
        own = cargo_run_at(manifest.driver) is not None
        return Driver(command="cargo", args=manifest.driver.args if own else ["run", "--quiet", "--release"])


def _machine() -> Path:
    """Whoever holds this judges alone, so that parallel runs cannot fail one another's timed checks."""
    return Path(tempfile.gettempdir()) / f"m2000-judging-{os.getuid()}"


def _stored(path: Path) -> Judgement | None:
    with suppress(InputError):
        return load(path, Judgement)
    return None


def _manifest(game: Path) -> Manifest:
    if not os.path.isfile(game / MANIFEST_NAME) or not is_inside(game / MANIFEST_NAME, game):
        raise BuildError(f"the commit has no {MANIFEST_NAME} at its root")
    try:
        return load(game / MANIFEST_NAME, Manifest)
    except InputError as error:
        raise BuildError("\n".join(map(str, error.problems[:10]))) from None


def _failed_on_time(verdict: CheckVerdict) -> bool:
    return any(failure.source == "host-bound" for failure in verdict.failures)


def _patient_verdicts(judge: Judge) -> dict[str, CheckVerdict]:
    """Other entrants' work may load the machine, so a host-bound check that fails is tried again."""
    verdicts = judge.verdicts()
    for _ in range(TIMING_RETRIES):
        if late := [check for check, verdict in verdicts.items() if _failed_on_time(verdict)]:
            again = judge.verdicts(late)
            verdicts |= {check: again[check] for check in late if again[check].passed}
    return verdicts
