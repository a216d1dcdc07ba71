"""The tutorial and the README's rehearsal are run as they are written, and the manual's examples are valid."""

import re
import subprocess

import pytest
from support import FLAGS, ROOT, needs_sandbox, read

import m2000

# It passes the doctor's test of the model, and otherwise leaves the game as it finds it.
STAND_IN = """
name = "stand-in"
program = "sh"
version = "echo 1.0"
command = '''
grep -q 'test of your tools' && cat .m2000/inputs/*.md > .m2000/answer.json
echo '{"cost": 0.25}'
'''
[[usage]]
when = { cost = "" }
covers = "phase"
costUsd = ["cost"]
"""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def shell(source, folder):
    done = subprocess.run(["sh", "-ec", source], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.long
@needs_sandbox
def test_the_tutorial(tmp_path):
    choices, *steps = blocks("docs/tutorial.md", "sh")
    assert re.findall(r"(\w+)=", choices) == ["AGENT", "SCENARIO", "PAIRS"]
    (tmp_path / "stand-in.toml").write_text(STAND_IN)
    said = shell("".join(["AGENT=stand-in.toml SCENARIO=sprint-green PAIRS=1\n", *steps]), tmp_path)
    assert ("You may publish: In 1 paired run" in said, "2 of 2 runs, cost $2.00" in said) == (True, True)
    assert (tmp_path / "results/leaderboard.md").read_text().count("| replayed |") == 2
    assert len(list(tmp_path.glob("site/*/*/index.html"))) == 3
    assert len((tmp_path / "runs.csv").read_text().splitlines()) == 9


@pytest.mark.long
def test_the_readmes_rehearsal(tmp_path):
    rehearsal, _, viewing = blocks("README.md", "sh")[-1].rstrip().rpartition("\n")
    shell(" ".join([rehearsal, *FLAGS]), tmp_path)  # the flags go to its last command, the replay
    report = read(tmp_path / viewing.split()[-1] / "report.json")
    assert (report["rung"], report["tracks"][0]["mean"] > 30) == ("calibration only", True)


def test_the_examples_are_valid(tmp_path):
    examples = {
        "agent.toml": blocks("docs/extending.md", "toml"),
        "usage.json": blocks("docs/agents.md", "json"),
        "bank.json": blocks("docs/scenarios.md", "json"),
    }
    for name, [text] in examples.items():
        (tmp_path / name).write_text(text)
        assert m2000.validate(tmp_path / name) == name.partition(".")[0]
    assert shell(f"python3 - <<'END'\n{blocks('docs/files-and-api.md', 'python')[0]}END", ROOT).startswith("True 97.")
