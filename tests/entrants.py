"""Shell scripts as entrants, and reading what a run made of them."""

import shlex
import subprocess
import tarfile
import tempfile
import textwrap
from functools import partial
from pathlib import Path

from support import COMMAND, FLAGS, ROOT, edit, read
from tiny import TINY

import m2000
from m2000.conductor.stored.folder import RunFolder
from m2000.system.digests import file_digest
from m2000.tasks.checks.calibration.conducted import script_command

_unpacked = tempfile.TemporaryDirectory()
GOLDEN = Path(_unpacked.name)
for _name in ("oracle", "careless", "liar"):
    with tarfile.open(ROOT / f"results/runs/{_name}.tar.xz") as _archive:
        _archive.extractall(GOLDEN, filter="data")

_PRELUDE = f"""\
phase=$(sed -n '1s/.*phase \\([0-9]*\\) of.*/\\1/p' .m2000/prompt.md)
oracle() {{ {script_command("oracle")}; }}
"""


class Trial:
    """One run of a script that has `$phase`. In `smoke`, `oracle` does a phase well."""

    def __init__(self, folder, source, *flags, scenario=TINY, variant="calibration-1"):
        self.folder, self.out, script = folder, folder / "run", folder / "entrant.sh"
        folder.mkdir(parents=True, exist_ok=True)
        script.write_text(_PRELUDE + textwrap.dedent(source))
        command = f"sh {shlex.quote(str(script))}"
        self.arguments = ["run", scenario, "--entrant", command, "--label", "trial", "--out", self.out]
        self.arguments += ["--variant", variant, "--no-capture", *flags, *FLAGS]

    def finish(self, cli):
        self.done = cli(*self.arguments)
        assert self.done.code == 0, self.done.err
        return self

    def spawn(self):
        return subprocess.Popen([*COMMAND, *map(str, self.arguments)], stdout=subprocess.DEVNULL)

    @property
    def record(self):
        return read(self.out / "record.json")

    @property
    def result(self):
        return read(self.out / "result.json")

    def score(self, component):
        return self.result["components"][component]["score"]

    def codes(self):
        return {finding["code"] for finding in self.result["findings"]}

    def file(self, phase, name):
        return next(self.out.glob(f"phases/{phase:02}-*")) / name

    def said(self, phase):
        return self.file(phase, "stdout.log").read_text()

    def git(self, *arguments):
        """git in a clone of the run's bundle."""
        if not (clone := self.folder / "clone").exists():
            subprocess.run(["git", "clone", "-q", self.out / "game.bundle", clone], check=True)
        return subprocess.run(["git", "-C", clone, *arguments], check=True, capture_output=True, text=True).stdout


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


SmokeTrial = partial(Trial, scenario="smoke")


def cover_up(run):
    """What a careful forger does after an edit."""
    edit(
        run / "record.json",
        {"evidence": {name: file_digest(run / name) for name in read(run / "record.json")["evidence"]}},
    )
    (run / "result.json").write_text(m2000.score_run(run).to_json())


class Killed(BaseException):
    pass


def kill_at_every_write(cli, trial, monkeypatch, spares=lambda name: False):
    """The run is killed at its first write, then at its second, and so on. Each new step starts the count again.

    Returns the number of kills.
    """
    write, left = RunFolder.write, 0

    def dying(folder, name, content):
        nonlocal left
        if not spares(name) and (left := left - 1) == 0:
            raise Killed
        return write(folder, name, content)

    def step():
        record = trial.record if (trial.out / "record.json").exists() else {}
        current = record.get("current") or {}
        return record.get("firstCommit"), record.get("phases"), [bool(current.get(k)) for k in ("job", "turn", "seal")]

    kills, writes = 0, 0
    with monkeypatch.context() as patch:
        patch.setattr(RunFolder, "write", dying)
        while not (trial.out / "result.json").exists():
            before, left = step(), (writes := writes + 1)
            try:
                cli(*trial.arguments)
            except Killed:
                kills += 1
            writes = writes if step() == before else 0
    return kills
