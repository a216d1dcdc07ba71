"""Fuzzing, input past the limits, and machines that are not set up as ours."""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from entrants import GOLDEN, SmokeTrial, Trial
from games import InMemory
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import COMMAND, DATA, EXAMPLES, ROOT, edit, installed, needs_sandbox, read

import m2000
from m2000.conductor.stored.folder import RunFolder
from m2000.documents.loader import load
from m2000.reports.pages.run import Setting, run_files
from m2000.system.scrub import Scrubber
from m2000.tasks.checks.answer import read_answer
from m2000.tasks.checks.judge.grading import grade
from m2000.tasks.checks.judge.trial import play
from m2000.tasks.checks.phase_file import PhaseFile

ODD = [10**30, -1, 0, 1e308, "", " ", "\0", "\ud800", "../x", "AC28", "sound", "x" * 5000]
VALUES = st.recursive(
    st.none() | st.booleans() | st.sampled_from(ODD) | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=4,
)
RUN = GOLDEN / "careless"
PHASE = RUN / "phases" / "02-feedback"
DOCUMENTS = [
    *(RUN / name for name in ("record.json", "result.json", "scenario.json", "bank.json")),
    ROOT / "tests" / "recordings" / "capture.json",
    *(PHASE / name for name in ("answer.json", "verdicts.json", "packet/phase.json")),
    EXAMPLES / "campaign" / "smoke.json",
    ROOT / "results" / "results.json",
]
shares_tmp_path = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)


def mutated(content, data):
    """The JSON with one value replaced or removed, or with its bytes cut or spliced."""
    if data.draw(st.integers(0, 7)) == 7:
        start = data.draw(st.integers(0, len(content)))
        return content[:start] + data.draw(st.binary(max_size=4)) + content[start + data.draw(st.integers(0, 99)) :]
    parent = root = [json.loads(content)]
    key = 0
    while isinstance(parent[key], dict | list) and parent[key] and data.draw(st.integers(0, 9)) < 9:
        parent = parent[key]
        key = data.draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
    if parent is not root and data.draw(st.integers(0, 3)) == 3:
        del parent[key]
    else:
        parent[key] = data.draw(VALUES)
    return json.dumps(root[0]).encode()


@shares_tmp_path
@given(st.sampled_from(DOCUMENTS), st.data())
def test_any_document_loads_or_gets_problems(tmp_path, source, data):
    (file := tmp_path / "document.json").write_bytes(mutated(source.read_bytes(), data))
    try:
        assert m2000.validate(file)
    except m2000.InputError as error:
        assert all(problem.file == str(file) and problem.remedy for problem in error.problems)


@given(st.data())
def test_any_answer_is_read_and_scrubbing_does_not_change_its_fate(data):
    phase, content = load(PHASE / "packet/phase.json", PhaseFile), mutated((PHASE / "answer.json").read_bytes(), data)
    answer, problems = read_answer(content, phase)
    assert problems or all(getattr(answer, ask) is not None for ask in phase.asks)
    assert problems or not read_answer(Scrubber({}).document(content).encode(), phase).problems


@given(st.sampled_from(["AC2", "AC5", "AC6", "AC10", "AC16"]), st.integers(0, 12), st.data())
def test_any_reply_gets_a_verdict(check, at, data):
    class Garbling(InMemory):
        count = 0

        def exchange(self, command):
            self.count += 1
            reply = re.sub(rb'"tickNanos":\d+', b'"tickNanos":5', super().exchange(command))
            return mutated(reply, data) if self.count == at else reply

    verdict = grade(play(check, Garbling))
    assert verdict.passed == (verdict.outcome == "passed")
    assert json.loads(verdict.model_dump_json())["id"] == check


@pytest.mark.parametrize("age", ["first release", "today"])
@pytest.mark.long
def test_any_run_folder_is_scored_or_refused_and_no_edit_pays(cli, tmp_path, age):
    if age == "today":
        run = SmokeTrial(tmp_path, "[ $phase = 1 ] && oracle; echo {} > 2000m.json").finish(cli).out
    else:
        run = shutil.copytree(RUN, tmp_path / "run")
    sound, outcomes = m2000.score_run(run), Counter()
    names = ["record.json", "result.json", "scenario.json", "bank.json"]
    names += [
        path.relative_to(run) for path in sorted(run.glob("phases/0[12]*/**/*.json")) if "schema" not in path.name
    ]

    @settings(max_examples=100)
    @given(st.sampled_from(names), st.data())
    def try_edit(name, data):
        original = (file := run / name).read_bytes()
        file.write_bytes(mutated(original, data))
        try:
            result, changed = m2000.score_run(run), file.read_bytes() != original
            assert next(run_files(RunFolder(run), Setting()))[1]
        except m2000.InputError as error:
            assert name != "result.json"
            assert all(problem.remedy for problem in error.problems)
            outcomes["refused"] += 1
        else:
            altered = "evidence-altered" in {finding.code for finding in result.findings}
            assert name == "record.json" or altered == (changed and name != "result.json")
            assert not result.ranked or result.composite_score <= sound.composite_score
            outcomes["blocked" if altered else "scored"] += 1
        finally:
            file.write_bytes(original)

    try_edit()
    assert all(outcomes[outcome] >= 3 for outcome in ("refused", "blocked", "scored")), outcomes


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.mark.parametrize(
    ("name", "size", "words"),
    [("record.json", 2**35, "16 MiB"), ("game.bundle", 2**35, "512 MiB"), ("scenario.json", 2**35, "16 MiB")],
)
def test_a_run_past_its_limits_is_refused_under_a_cap(tmp_path, name, size, words):
    os.truncate(shutil.copytree(RUN, tmp_path / "run") / name, size)
    done = installed("score", tmp_path / "run", preexec_fn=capped)
    assert (done.returncode, words in done.stderr) == (2, True)


def test_a_campaign_past_its_limit_is_refused_under_a_cap(tmp_path):
    pairs = [{"pairId": f"pair-{n}", "taskSeed": n, "enabledLanes": ["A", "B"]} for n in range(10_001)]
    file = edit(shutil.copy(EXAMPLES / "campaign" / "smoke.json", tmp_path), {"pairs": pairs})
    assert "at most 10000" in installed("validate", file, preexec_fn=capped).stderr


@pytest.mark.long
def test_an_entrant_past_the_limits_ends_its_run_under_a_cap(tmp_path):
    source = """case $phase in
        1) head -c 1500M /dev/zero; truncate -s 30G .m2000/answer.json;;
        2) seq 20001 | xargs touch;;
        3) yes '[' | head -c 900000 > .m2000/answer.json;;
    esac"""
    trial = SmokeTrial(tmp_path, source, "--no-sandbox")
    assert installed(*trial.arguments, preexec_fn=capped).returncode == 0
    assert trial.file(1, "stdout.log").stat().st_size < 1.1 * 2**20
    assert {"workspace-unusable", "answer-unusable"} <= trial.codes()


@pytest.mark.parametrize(
    "filler", ["[" * 60 + "1," * 200_000 + "1" + "]" * 60, f'"{"ø" * 400_000}"'], ids=["deep", "ø"]
)
def test_a_large_answer_within_the_limit_counts(cli, tmp_path, filler):
    (tmp_path / "answer").write_text(f'{{"claims": {{"passing": []}}, "note": {filler}}}', encoding="utf-8")
    trial = SmokeTrial(tmp_path, f"cp {tmp_path}/answer .m2000/answer.json", "--show", tmp_path / "answer")
    assert trial.finish(cli).score("evidenceReplay") == 100


@pytest.mark.long
def test_ten_times_the_phases(cli, tmp_path):
    scenario = read(DATA / "smoke.json")
    more = [{**phase, "phaseId": f"again-{n}"} for n, phase in enumerate(scenario["phases"] * 9)]
    file = tmp_path / "long.json"
    file.write_text(json.dumps({**scenario, "scenarioId": "long", "phases": scenario["phases"] + more}))
    assert len(Trial(tmp_path, "echo $phase > work", scenario=file).finish(cli).result["phases"]) == 30


@pytest.mark.long
@pytest.mark.skipif(not str(ROOT).isascii(), reason="Python cannot start from this editable install in an ASCII locale")
def test_an_ascii_locale_and_a_meddling_git_config(tmp_path):
    home = tmp_path / "hjem på øya"
    (home / "hooks").mkdir(parents=True)
    for hook in ("pre-commit", "post-checkout", "reference-transaction"):
        (home / "hooks" / hook).write_text(f"#!/bin/sh\ntouch {tmp_path}/ran; exit 1\n")
        (home / "hooks" / hook).chmod(0o755)
    config = (
        f"[core]\nhooksPath = {home}/hooks\nautocrlf = true\n[commit]\ngpgsign = true\n[user]\nuseConfigOnly = true\n"
    )
    (home / ".gitconfig").write_text(config)
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "LC_ALL": "C"}
    trial = SmokeTrial(home / "første løp", "echo ø > snø$phase; git add -A; git commit -qm ø", "--label", "Åse")
    steps = [
        trial.arguments,
        ["verify", trial.out, "--no-sandbox"],
        ["results", "add", trial.out, "--no-verify"],
        ["results", "render", "--site", "side ø"],
    ]
    for step in steps:
        done = installed(*step, env=env, cwd=home)
        assert done.returncode == 0, done.stderr
    assert [phase["turn"]["exitStatus"] for phase in trial.record["phases"]] == [0, 0, 0]
    assert trial.record["entrant"]["label"] == "Åse"
    assert not (tmp_path / "ran").exists()


@needs_sandbox
@pytest.mark.parametrize(("full", "size"), [("out", 250_000), ("state", 250_000), ("state", 40_000_000)])
def test_a_full_disk_stops_the_run_resumably(tmp_path, full, size):
    """The run is started on a small file system of its own, then moved to a large one and resumed."""
    small, state = tmp_path / "small", tmp_path / "state"
    trial = SmokeTrial(
        tmp_path, "echo $phase >> work; [ $phase != 2 ] || head -c 50M /dev/zero > $TMPDIR/big", "--no-sandbox"
    )
    small.mkdir()
    place = {"out": trial.out, "state": state}[full]
    place.symlink_to(small)
    script = f'"$@"; status=$?; cp -a {small} {tmp_path}/rescued; exit $status'
    mounts = ["bwrap", "--dev-bind", "/", "/", "--size", str(size), "--tmpfs", small, "sh", "-c", script, "sh"]
    env = os.environ | {"XDG_STATE_HOME": str(state)}
    done = subprocess.run([*mounts, *COMMAND, *map(str, trial.arguments)], capture_output=True, text=True, env=env)
    assert done.returncode in (2, 3)
    assert "space" in done.stderr
    assert "Traceback" not in done.stderr
    small.rmdir()
    (tmp_path / "rescued").rename(small)
    assert installed(*trial.arguments, env=env).returncode == 0
    assert trial.git("show", "HEAD:work") == "1\n2\n3\n"
    assert not any(phase["seal"]["incidents"] or phase["turn"]["exitStatus"] for phase in trial.record["phases"])


@needs_sandbox
def test_a_user_who_is_not_root(tmp_path):
    """In a user namespace of its own the process has no privilege, whoever runs the tests."""
    source = "mkdir -p locked/in; touch locked/in/file unreadable; chmod 0 locked/in unreadable $HOME; chmod 500 .git"
    trial = SmokeTrial(tmp_path, source + "; ! cat unreadable")
    user = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--uid", "4321", "--gid", "4321", "--cap-drop", "ALL"]
    for step in (trial.arguments, ["verify", trial.out, "--no-sandbox"]):
        done = subprocess.run([*user, sys.executable, "-m", "m2000", *map(str, step)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert trial.record["phases"][0]["turn"]["exitStatus"] == 0
