"""An entrant sees what it needs and what the operator names, and nothing else."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from campaigns import Experiment
from entrants import Trial
from support import ROOT, edit, needs, needs_sandbox, read, write
from tiny import COPYING, TINY

from m2000.campaigns.planning.drift import CHANGED
from m2000.system.sandbox import bubblewrap as sandbox

pytestmark = needs_sandbox


def readable(cli, folder, paths, *flags, **options):
    """The names of those `paths` that an entrant can read."""
    lines = (f"cat {shlex.quote(str(path))} > /dev/null 2>&1 && echo {name}" for name, path in paths.items())
    return set(Trial(folder, "\n".join([*lines, "true"]), *flags, **options).finish(cli).said(1).split())


def program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    write(home / ".ssh/id_rsa", "made up")
    return home


def test_no_file_of_the_operators_is_seen_unless_it_is_shown(cli, tmp_path, home):
    first = Trial(tmp_path / "runs/first", COPYING).finish(cli).out
    shutil.copytree(first, packed := tmp_path / "runs/packed")
    cli("pack", packed)
    cli("campaign", "init", ab := tmp_path / "runs/ab.json", "--baseline", "true", "--candidate", "false")
    cli("campaign", "freeze", ab)
    paths = {
        "key": first / "phases/01-first-build/key.json",
        "game": first / "game.bundle",
        "packed": f"{packed}.tar.xz",
        "campaign": ab,
        "checkout": write(tmp_path / "clone/src/m2000/tasks/rules.py", "x"),
        "ours": ROOT / "README.md",
        "ssh": home / ".ssh/id_rsa",
        "beside": write(tmp_path / "second/beside", "x"),
        "system": "/etc/passwd",
    }
    assert readable(cli, tmp_path / "second", paths) == {"system"}
    assert readable(cli, tmp_path / "third", paths, "--show", tmp_path) == {"system", "ssh", "beside"}
    assert readable(cli, tmp_path / "fourth", paths, "--no-sandbox") == set(paths)


def test_a_command_that_names_the_home_folder_does_not_open_it(cli, tmp_path, home):
    command = f"ls {home} /tmp > /dev/null; ls -A $(echo {str(home)[1:]} | sed 's,^,/,')/.ssh; true"
    assert cli("run", TINY, "--entrant", command, "--label", "x", "--out", tmp_path / "run", "--no-capture").code == 0
    assert (tmp_path / "run/phases/01-first-build/stdout.log").read_text() == ""


def test_a_baseline_cannot_read_the_original_of_the_change(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("notes/AGENTS.md"), "the change")
    program(Path("agent.sh"), f"cat AGENTS.md {tmp_path}/notes/AGENTS.md {tmp_path}/trial/lanes/B/AGENTS.md; true")
    flags = ["--with", "notes", "--pairs", 1, "--out", "trial", "--no-capture", "--show", "."]
    assert cli("compare", TINY, "--entrant", "sh ./agent.sh", *flags).code == 0
    said = [Path(f"trial/runs/pair-1/{side}/phases/01-first-build/stdout.log").read_text() for side in "AB"]
    assert said == ["", '"the change"']


def with_npm(home):
    modules = home / ".npm-global/lib/node_modules"
    write(modules / "helper/words", "started")
    program(modules / "tool/bin/cli", '#!/bin/sh\ncat "$(dirname "$(realpath "$0")")/../../helper/words"')
    (folder := home / ".npm-global/bin").mkdir()
    (folder / "tool").symlink_to("../lib/node_modules/tool/bin/cli")
    return folder


def with_nvm(home):
    write(home / ".nvm/versions/node/v22/lib/words", "started")
    return program(home / ".nvm/versions/node/v22/bin/tool", '#!/bin/sh\ncat "${0%/*}/../lib/words"').parent


def with_conda(home):
    write(home / "miniforge/envs/agents/conda-meta/history", "")
    write(home / "miniforge/envs/agents/share/tool/words", "started")
    return program(home / "miniforge/envs/agents/bin/tool", '#!/bin/sh\ncat "${0%/*}/../share/tool/words"').parent


def with_pipx(home):
    """The tool's package is installed as editable, from a checkout."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv := home / "pipx venvs/tool"], check=True)
    program(home / "checkout/tool_words/__init__.py", "print('\"started\"', end='')")
    write(home / "checkout/.env", "made up")
    (next(venv.glob("lib/python*/site-packages")) / "tool.pth").write_text(f"{home}/checkout\n")
    program(venv / "bin/tool", f"#!/bin/sh\n'''exec' \"{venv}/bin/python\" \"$0\" \"$@\"\n' '''\nimport tool_words")
    (folder := home / ".local/bin").mkdir(parents=True)
    (folder / "tool").symlink_to(venv / "bin/tool")
    return folder


def with_uv(home):
    """Its Python lies behind a link for the minor version."""
    pythons, venv = home / ".local/share/uv/python", home / ".local/share/uv/tools/tool"
    write(pythons / "3.12.1/lib/words", "started")
    program(pythons / "3.12.1/bin/python3.12", '#!/bin/sh\ncat "$(dirname "$(realpath "$0")")/../lib/words"')
    (pythons / "3.12").symlink_to("3.12.1")
    write(venv / "pyvenv.cfg", "")
    program(venv / "bin/tool", f"#!{venv}/bin/python\n")
    (venv / "bin/python").symlink_to(pythons / "3.12/bin/python3.12")
    (folder := home / ".local/bin").mkdir()
    (folder / "tool").symlink_to(venv / "bin/tool")
    return folder


def in_a_project(home):
    write(home / "checkout/.env", "made up")
    return program(home / "checkout/tool", "#!/bin/sh\nprintf '\"started\"'").parent


@pytest.mark.parametrize("install", [with_npm, with_nvm, with_conda, with_pipx, with_uv, in_a_project])
def test_a_tool_starts_and_brings_nothing_else_along(cli, tmp_path, home, monkeypatch, install):
    monkeypatch.delenv("NVM_DIR", raising=False)
    monkeypatch.setenv("PATH", str(install(home)), prepend=":")
    others = [home / ".ssh/id_rsa", write(home / ".local/share/keyrings/login", "x"), home / "checkout/.env"]
    trial = Trial(tmp_path, f"tool; cat {shlex.join(map(str, others))} 2> /dev/null; true").finish(cli)
    assert trial.said(1) == '"started"'


@pytest.mark.parametrize(
    ("name", "source", "helper"),
    [
        ("agent.py", "import helper", "helper.py"),
        ("agent.py", "import os\nopen(os.path.dirname(__file__) + '/prompt.txt')", "prompt.txt"),
        ("agent.sh", '. "$(dirname "$0")/helper.sh"', "helper.sh"),
        pytest.param("agent.js", "require('./helper')", "helper.js", marks=needs("node")),
    ],
)
def test_a_script_that_lacks_a_part_stops_the_run_and_is_not_scored(cli, tmp_path, name, source, helper):
    (tmp_path / name).write_text(source)
    (tmp_path / helper).touch()
    command = {"py": "python3", "sh": "sh", "js": "node"}[name[-2:]] + f" {tmp_path / name}"
    arguments = ["run", TINY, "--entrant", command, "--label", "x", "--out", tmp_path / "run", "--no-capture"]
    done, remedy = cli(*arguments), f"add --show {tmp_path / helper}"
    assert (done.code, read(tmp_path / "run/record.json")["phases"], remedy in done.err) == (3, [], True)
    if helper != "prompt.txt":
        assert (done := cli("doctor", "--entrant", command)).code == 1 and remedy in done.out
        assert cli("doctor", "--entrant", command, "--show", tmp_path / helper).code == 0
    assert cli(*arguments, "--show", tmp_path / helper).code == 0
    assert [phase["turn"]["exitStatus"] for phase in read(tmp_path / "run/record.json")["phases"]] == [0, 0, 0]


def test_the_doctor_names_the_path_that_a_tool_misses(cli, tmp_path, monkeypatch):
    real = program(tmp_path / "elsewhere/real-tool", "#!/bin/sh\necho 1.2.3")
    monkeypatch.setenv("PATH", str(program(tmp_path / "bin/tool", f"#!/bin/sh\nexec {real}").parent), prepend=":")
    (recipe := tmp_path / "tool.toml").write_text('name = "tool"\nprogram = "tool"\ncommand = "tool"')
    done = cli("doctor", "--agent", recipe, "--free")
    assert (done.code, f"add --show {real}" in done.out) == (1, True)
    assert "ok    tool: 1.2.3" in cli("doctor", "--agent", recipe, "--free", "--show", real).out


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
@pytest.mark.parametrize("writing", ["echo worked >> LOG", "echo worked | tee -a LOG"])
def test_a_log_is_written_and_not_frozen(tmp_path, flags, writing):
    (log := tmp_path / "agent-output").write_text("earlier\n")
    command = f"cat {log}; " + writing.replace("LOG", str(log))
    trial = Experiment(tmp_path / "c", pairs=1, scenario=TINY, changes={f"lanes.{n}.entrant": command for n in "01"})
    assert trial.run(*flags).report().pairs[0].status == "valid"
    assert log.read_text() == "earlier\n" + "worked\n" * 6
    assert ("earlier" in (trial.lane(1, "B") / "phases/03-recovery/stdout.log").read_text()) == bool(flags)


def test_a_stored_campaign_whose_log_was_frozen_is_valid(tmp_path, monkeypatch):
    """As the second release left it: with the log's full path, its digest in the lock, and a fault in the receipt."""
    (log := tmp_path / "agent.log").touch()
    with monkeypatch.context() as patch:
        patch.setattr("m2000.campaigns.planning.lock.withhold", lambda campaign, beside: campaign)
        patch.setattr("m2000.campaigns.planning.drift.written_paths", lambda command: [])
        trial = Experiment(tmp_path / "c", pairs=1, scenario=TINY, changes={"lanes.1.entrant": f"echo >> {log}"})
        assert trial.run().report().pairs[0].status == "calibration"
    fault = f"a file in the command of lane B (agent.log) {CHANGED}, before this run"
    edit(trial.out / "receipts/pair-1.json", {"lanes.B.faults": [fault]})
    assert trial.report().pairs[0].status == "valid"


def test_a_log_that_the_sandbox_cannot_know_is_refused(cli, tmp_path):
    done = cli("run", TINY, "--entrant", f"true > {tmp_path}/$M2000_CONTEXT", "--label", "x", "--out", tmp_path / "run")
    assert (done.code, "$M2000_ARTIFACTS" in done.err, (tmp_path / "run").exists()) == (2, True, False)


def test_a_sandbox_that_fails_is_not_the_entrants_failure(cli, tmp_path, monkeypatch):
    bind = sandbox.bind
    monkeypatch.setattr(sandbox, "bind", lambda option, path, source: bind(option, path, tmp_path / "gone"))
    trial = Trial(tmp_path, "true")
    trial.arguments[3] += f" > {tmp_path}/agent.log"
    done = cli(*trial.arguments)
    assert (done.code, "the entrant's sandbox failed: bwrap" in done.err, trial.record["phases"]) == (3, True, []), (
        done.err
    )


def test_the_status_of_a_signal_is_the_entrants(cli, tmp_path):
    assert Trial(tmp_path, "kill -9 $$").finish(cli).record["phases"][0]["turn"]["exitStatus"] == 137
