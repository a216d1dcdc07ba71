"""What a team gets from `compare`: old against new, a gate, a reused baseline, an estimate, and what to try."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from contextlib import chdir
from pathlib import Path

import pytest
from support import FLAGS, ROOT, edit, in_process, needs_sandbox, read
from tiny import COPYING, TINY

from m2000.campaigns.analysis.answers import gate
from m2000.campaigns.formats.report import CampaignReport
from m2000.campaigns.running.back_off import CALM_SECONDS, BackOff
from m2000.cli.set_up_options import CONTROLS
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.lessons import summed
from m2000.conductor.task.registry import load_run
from m2000.documents.loader import load
from m2000.tasks.sprint.grading.patterns import sprint_lessons

pytestmark = pytest.mark.xdist_group("team")

# Its instructions say in how many of the three phases it does the work, and what a phase costs.
AGENT = f"""
phase=$(sed -n '1s/.*phase \\([0-9]*\\) of.*/\\1/p' .m2000/prompt.md)
read skill cost < AGENTS.md
echo '{{"inputTokens": 100, "outputTokens": 10, "costUsd": '$cost'}}' > "$M2000_ARTIFACTS/usage.json"
[ $phase -gt $skill ] || {COPYING}
"""
INSTRUCTIONS = {"old.md": "3 0.5\n", "cheap.md": "3 0.2\n", "poor.md": "1 0.5\n"}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """Calls `compare` in a folder that holds a finished comparison of old.md with cheap.md."""
    folder = tmp_path_factory.mktemp("team")
    for name, text in {**INSTRUCTIONS, "agent.sh": AGENT}.items():
        (folder / name).write_text(text)

    def compare(change, out, *flags, baseline="old.md"):
        lanes = ["--entrant", "sh ./agent.sh", "--label", "it", "--baseline", baseline, "--with", change]
        with chdir(folder):
            return in_process("compare", TINY, *lanes, "--out", out, "--no-capture", *flags, *FLAGS)

    compare.folder, compare.first = folder, compare("cheap.md", "first", "--fail-if-worse", 3, "--summary", "pr.md")
    return compare


def test_a_change_that_is_as_good_and_cheaper_passes_the_gate_and_is_called_so(team):
    out, summary = team.first.out, (team.folder / "pr.md").read_text()
    assert team.first.code == 0, team.first.err
    assert "“it with cheap.md” was as good as “it with old.md”, and cheaper." in out
    assert ("no support" in out, "no support" in (team.folder / "first/report.html").read_text()) == (False, False)
    assert re.search(r"A: it with old.md +\| +6 \| +100.0 \| +\$1.50 \| +330 \|", out.split("\n\n")[1])
    assert ("| 6 | 100.0 | \\$0.60 | 330 |" in summary, "Lane B passes the gate" in summary) == (True, True)
    assert "a run took $0.90 less" in read(team.folder / "first/report.json")["sentence"]


@pytest.mark.long
def test_a_reused_baseline_is_not_played_or_paid_again_and_a_worse_change_fails_the_gate(team, cli):
    done = team("poor.md", "second", "--reuse", "first", "--fail-if-worse", 3, "--max-cost", 9.5)
    assert (done.code, "lane A began" in done.err, "12 of 12 runs, cost $9.00" in done.err) == (1, False, True)
    assert "fails the gate: the change is worse" in done.err
    assert ("Answer: worse." in done.out, "no support" in done.out) == (True, False)
    assert "6 runs of the baseline came from an earlier comparison, so those variants were known" in done.out
    assert "Its game fell short: 66.7 of 100 points lost" in done.out
    first, second = (read(team.folder / name / "runs/pair-6/A/record.json") for name in ("first", "second"))
    assert (first == second, (replay := cli("verify", team.folder / "second", *FLAGS)).code) == (True, 0)
    assert re.search(r"Frozen as (\S+)", done.err)[1] in replay.out
    assert cli("campaign", "report", team.folder / "second", "--fail-if-worse", 70).code == 0


@pytest.mark.parametrize(
    ("baseline", "flags", "words"),
    [
        ("poor.md", [], "the baseline's files"),
        ("old.md", ["--env", "A=1"], "the baseline's command or settings"),
        ("old.md", ["--phase-timeout", 77], "the time limit"),
    ],
)
def test_another_baseline_is_not_reused(team, baseline, flags, words):
    done = team("cheap.md", "refused", "--reuse", "first", *flags, baseline=baseline)
    assert (done.code, f"differs in {words}" in done.err, (team.folder / "refused").exists()) == (2, True, False)


@pytest.mark.long
def test_runs_of_another_model_or_version_of_the_tool_are_not_reused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    (tool := tmp_path / "bin/own-tool").parent.mkdir()
    Path("own.toml").write_text('name = "own"\nprogram = "own-tool"\ninstall = "by hand"\ncommand = "own-tool"\n')

    def compare(version, model, out, *flags):
        tool.write_text(f"#!/bin/sh\necho {version}\n")
        tool.chmod(0o755)
        lanes = ["--agent", "own.toml", "--model", model, "--with", "builtin:notes", "--pairs", 1, "--no-capture"]
        return in_process("compare", TINY, *lanes, "--out", out, *flags, *FLAGS)

    assert (done := compare("1.0", "one", "first")).code == 0, done.err
    assert "differs in the model." in compare("1.0", "two", "second", "--reuse", "first").err
    assert "the tool's version (1.0 then, and 1.1 now)" in compare("1.1", "one", "second", "--reuse", "first").err
    assert in_process("pack", "first/runs/pair-1/A", "--evidence-only").code == 0
    assert "1 of 1 pair valid" in compare("1.0", "one", "second", "--reuse", "first").out


@needs_sandbox
def test_a_failed_check_removes_no_runs_whose_receipts_are_gone(team):
    flags = ["--pairs", 1, "--reuse", "first"]
    assert team("cheap.md", "kept", *flags).code == 0
    shutil.rmtree(team.folder / "kept/receipts")
    assert "differs in the sandbox" in team("cheap.md", "kept", *flags, "--no-sandbox").err
    assert (team.folder / "kept/runs/pair-1/B/record.json").is_file()


def test_an_edited_run_is_not_reused(team):
    shutil.copytree(team.folder / "first", team.folder / "edited")
    edit(team.folder / "edited/runs/pair-2/A/result.json", {"compositeScore": 1})
    assert "in pair-2 that is missing, edited" in team("poor.md", "refused", "--reuse", "edited").err


def test_a_dry_run_estimates_from_earlier_runs_and_writes_nothing(team):
    done = team("builtin:notes", "dry", "--dry-run", "--like", "first", "--pairs", 10)
    assert ("20 runs of tiny, with 60 phases" in done.out, "Cost: about $21.00" in done.out) == (True, True)
    assert "6 runs of tiny" in team("poor.md", "dry", "--dry-run", "--reuse", "first").out
    lanes = ["--entrant", "true", "--with", "builtin:notes", "--with", "builtin:journal"]
    blind = in_process("compare", "sprint-blue", *lanes, "--dry-run", "--out", team.folder / "dry", *FLAGS).out
    assert ("21 runs of sprint-blue, with 210 chats in all, 12 at once" in blind, "unknown" in blind) == (True, True)
    assert not (team.folder / "dry").exists()


def test_too_few_pairs_fail_the_gate_with_a_warning_beforehand(team):
    done = team("cheap.md", "few", "--fail-if-worse", 5, "--pairs", 1, "--reuse", "first")
    assert done.err.index("the gate will fail") < done.err.index("began") < done.err.index("the pairs were too few")
    assert done.code == 1


def test_an_unknown_control_is_refused(team):
    assert "builtin:journal" in team("builtin:diary", "refused").err


@pytest.mark.parametrize(
    ("interval", "changes", "passes", "words"),
    [
        ([-3, 9], {}, True, "rules out a loss of more than 3 points"),
        ([-2.9, -1], {}, True, "rules out"),
        ([-3.1, 9], {}, False, "the pairs were too few"),
        ([-9, -0.5], {}, False, "the change is worse"),
        (None, {}, False, "the pairs were too few"),
        ([0, 0], {"valid": 5}, False, "only 5 of the 6 pairs are valid"),
    ],
)
def test_the_gate_goes_by_the_interval(team, interval, changes, passes, words):
    report = load(team.folder / "first/report.json", CampaignReport)
    result = report.candidates[0]
    tracks = [result.primary.model_copy(update={"interval": interval})]
    found = gate(report, result.model_copy(update={"tracks": tracks, **changes}), 3)
    assert (found.passes, words in found.words) == (passes, True)


@pytest.mark.parametrize(("interval", "passes"), [([0, 0], False), ([-2, 40], False), ([1, 40], True)])
def test_a_baseline_with_too_little_to_lose_passes_only_a_change_that_is_ahead(team, interval, passes):
    report = load(team.folder / "first/report.json", CampaignReport)
    report.lanes["A"].means["composite"] = 3
    result = report.candidates[0]
    tracks = [result.primary.model_copy(update={"interval": interval})]
    found = gate(report, result.model_copy(update={"tracks": tracks}), 3)
    assert (found.passes, "the baseline scored only 3.0" in found.words) == (passes, not passes)


def test_a_comparison_that_stops_leaves_no_earlier_verdict_in_its_summary(team):
    shutil.copy(team.folder / "pr.md", summary := team.folder / "again.md")
    assert team("cheap.md", "refused", "--reuse", "first", "--summary", summary, baseline="poor.md").code == 2
    assert summary.read_text().startswith("The comparison stopped before it had an answer")


def test_the_summary_never_replaces_an_instruction_file(team):
    done = team("cheap.md", "refused", "--summary", "old.md")
    assert (done.code, (team.folder / "old.md").read_text()) == (2, INSTRUCTIONS["old.md"])


def test_a_folder_that_drops_the_baselines_instructions_gets_a_warning(team):
    (team.folder / "skills").mkdir()
    (team.folder / "skills/tool.txt").touch()
    warned = ["lacks the baseline's" in team(change, "dry", "--dry-run").err for change in ("skills", "cheap.md")]
    assert warned == [True, False]


def test_two_lanes_that_both_did_nothing_pass_no_gate(team):
    idle = {f"pairs.{index}.lanes.A.idlePhases": 3 for index in range(6)}
    report = load(edit(Path(shutil.copy(team.folder / "first/report.json", team.folder)), idle), CampaignReport)
    assert not gate(report, report.candidates[0], 3).passes


@pytest.mark.long
def test_the_manuals_job_for_ci(tmp_path):
    """Its steps run as they stand, but for the scenario and the agent."""
    page = (ROOT / "docs/gate.md").read_text()
    steps = [textwrap.dedent(step) for step in re.findall(r"run: \|\n((?: {10}.*\n)+)", page)[1:]]
    (tmp_path / "agent.sh").write_text(AGENT)
    mock = f"{TINY} --entrant 'sh {tmp_path}/agent.sh' --no-capture {' '.join(FLAGS)}"
    history = "git init -q && echo 3 0.5 > CLAUDE.md && git add . && git -c user.name=a -c user.email=a@b commit -qm a"
    env = {"BASE": "HEAD", "RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "shown.md")}
    env = os.environ | env | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    (checkout := tmp_path / "checkout").mkdir()
    scripts = [
        f"{history} && echo 1 0.5 > CLAUDE.md",
        *(s.replace("sprint-blue --agent claude-code", mock) for s in steps),
    ]
    assert [subprocess.run(["bash", "-ec", script], cwd=checkout, env=env).returncode for script in scripts] == [
        0,
        1,
        0,
    ]
    assert "Lane B fails the gate: the change is worse" in (tmp_path / "shown.md").read_text()


def test_the_manual_quotes_each_control_whole():
    page = (ROOT / "docs/comparing.md").read_text()
    assert sorted(CONTROLS) == ["builtin:journal", "builtin:notes", "builtin:placebo"]
    assert all(f"| `{name}` | {file.read_text().strip()} |" in page for name, file in CONTROLS.items())


def test_each_loss_of_a_models_sprint_is_in_one_pattern():
    marks = load_run(RunFolder.at(ROOT / "tests/recordings/sprint.tar.xz")).result.situations
    lessons = sprint_lessons(marks)
    assert sum(pattern.lost for pattern in lessons.patterns) == sum(mark.outcome != "right" for mark in marks)
    worst = lessons.main_patterns[0]
    example = next(mark for mark in marks if mark.id == worst.anchor)
    assert ("numbers of ideas" in worst.words, example.outcome, example.found in worst.example) == (
        True,
        "undone",
        True,
    )
    perfect = sprint_lessons([mark.model_copy(update={"outcome": "right"}) for mark in marks])
    both = summed([("pair-1", perfect), ("pair-2", lessons)]).main_patterns[0]
    assert (perfect.main_patterns, both.pair_id, both.lost, both.of) == ([], "pair-2", worst.lost, 2 * worst.of)


def test_notes_that_stay_behind_are_blamed_on_the_handover():
    marks = load_run(RunFolder.at(ROOT / "tests/recordings/sprint.tar.xz")).result.situations
    outcomes = ["undone" if mark.component == "recoveryHandoff" else "right" for mark in marks]
    lessons = sprint_lessons([m.model_copy(update={"outcome": o}) for m, o in zip(marks, outcomes, strict=True)])
    assert [pattern.headline for pattern in lessons.main_patterns] == [
        "It knew things until the handover, and not after it: 8 of 8 lost"
    ]


def test_after_a_limit_all_runs_wait_and_half_go_on_until_it_is_calm():
    back_off, calm = BackOff(), dict.fromkeys("abcdef", 0)

    def going(waits, now):
        return "".join(job for job, until in back_off.holds(waits, now).items() if until <= now)

    assert going(calm, 1000) == "abcdef"
    assert (going(calm | {"c": 1030}, 1001), going(calm | {"c": 1030, "d": 1032}, 1003)) == ("", "")
    assert (going(calm | {"c": 1030}, 1033), going(calm, 1033 + CALM_SECONDS)) == ("abc", "abcd")
    assert going(calm | {"a": 1200}, 1199) + going(calm, 1201) == "ab"


@pytest.mark.long
def test_after_a_rate_limit_two_runs_go_on_one_after_the_other(team):
    limited = '[ "$(cat AGENTS.md)" != "3 0.2" ] || [ -e "$MARK" ] || { touch "$MARK"; exit 75; }; sleep 1.5'
    (team.folder / "limited.sh").write_text(f"{limited}\n{AGENT}")
    lanes = ["--entrant", "sh ./limited.sh", "--baseline", "old.md", "--with", "cheap.md", "--pairs", 1, "--no-sandbox"]
    flags = ["--no-capture", "--max-cost", 100]
    with chdir(team.folder):
        done = in_process("compare", TINY, *lanes, "--env", f"MARK={team.folder}/mark", "--out", "held", *flags)
    assert (done.code, "waiting, since the provider" in done.err) == (0, True), done.err
