"""The wrappers in examples/entrants, with stand-ins for the tools, and mini-swe-agent itself with a scripted model."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest
from support import EXAMPLES, installed, needs, read, write

from m2000.system.sandbox import why_missing

RECIPES = EXAMPLES / "entrants"
PROMPT = "# Phase $HOME\n\n$(touch evaluated) `touch evaluated`; 'it' \"is\" \\n * %s\n--help é"
EXTRA = ["--model", "a model; $(touch evaluated)"]

# For each wrapper: its tool, and a word that only a resuming call has.
TOOLS = {
    "claude-code": ("claude", "--continue"),
    "codex": ("codex", "--last"),
    "gemini": ("gemini", "--resume"),
    "aider": ("aider", "--restore-chat-history"),
    "mini-swe-agent": ("mini", "earlier phase is saved in"),
}

STAND_IN = """
import json, os, pathlib, sys
for flag, value in zip(sys.argv, sys.argv[1:]):
    if flag in ("--chat-history-file", "--input-history-file", "--output"):
        pathlib.Path(value).touch()
pathlib.Path(os.environ["CALL"]).write_text(json.dumps([sys.argv[1:], sys.stdin.read()]))
sys.exit(3)
"""


@pytest.fixture
def phase(recipe, tmp_path):
    """Run the wrapper in `tmp_path / "game"`, and return the arguments and stdin that the tool got."""
    game, home, tools, call = (tmp_path / name for name in ("game", "my home", "bin", "call.json"))
    for folder in (game / ".git/info", game / ".m2000/inputs", home, tools):
        folder.mkdir(parents=True)
    (game / ".m2000/inputs/checks.md").touch()
    tool = tools / TOOLS[recipe][0]
    tool.write_text(f"#!/usr/bin/env python3{STAND_IN}")
    tool.chmod(0o755)

    def run(context):
        env = {"PATH": f"{tools}:{os.environ['PATH']}", "HOME": home, "M2000_CONTEXT": context, "CALL": call}
        done = subprocess.run([RECIPES / f"{recipe}.sh", *EXTRA], input=PROMPT.encode(), cwd=game, env=env, timeout=20)
        assert done.returncode == 3
        return read(call)

    return run


@pytest.mark.parametrize("recipe", TOOLS)
def test_a_chat_goes_on_until_the_context_changes(recipe, phase):
    calls = [phase(context)[0] for context in ("one", "one", "one", "two", "two")]
    assert [TOOLS[recipe][1] in " ".join(call) for call in calls] == [False, True, True, False, True]


@pytest.mark.parametrize("recipe", TOOLS)
def test_the_prompt_and_the_arguments_arrive_as_text(recipe, phase, tmp_path):
    for arguments, stdin in (phase("one"), phase("one")):
        assert stdin == PROMPT or arguments[arguments.index("--task") + 1].startswith(PROMPT)
        assert arguments[arguments.index("--model") :][:2] == EXTRA
    assert sorted(os.listdir(tmp_path / "game")) == [".git", ".m2000"]


@pytest.mark.parametrize("recipe", ["aider"])
def test_aider_is_given_the_packet_and_its_cache_is_not_committed(phase, tmp_path):
    for arguments, _ in (phase("one"), phase("one")):
        assert "--file .m2000/answer.json --add-gitignore-files" in " ".join(arguments)
        assert "--read .m2000/inputs/checks.md" in " ".join(arguments)
    assert (tmp_path / "game/.git/info/exclude").read_text() == ".aider*\n"


@needs("bubblewrap", not why_missing())
@pytest.mark.skipif(not shutil.which("mini"), reason="needs `mini` on PATH")
def test_mini_swe_agent_plays_a_whole_run(tmp_path):
    """Its deterministic model has the oracle script write the game and the answer, so this is calibration."""
    commands = [
        shlex.join([sys.executable, "-m", "m2000", "script", "oracle"]),
        "m2000 validate .m2000/answer.json",
        "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT",
    ]
    outputs = [{"role": "assistant", "content": "", "extra": {"actions": [{"command": line}]}} for line in commands]
    model = {"model_class": "deterministic", "model_name": "scripted", "outputs": outputs}
    config = write(tmp_path / "scripted.yaml", {"model": model})
    wrapper = shlex.join([str(RECIPES / "mini-swe-agent.sh"), "--config", str(config)])
    run, entrant = tmp_path / "run", f"LITELLM_LOCAL_MODEL_COST_MAP=True {wrapper}"

    done = installed("run", "smoke", "--entrant", entrant, "--label", "scripted", "--variant", "a", "--out", run)

    assert done.returncode == 0, done.stderr
    logs = [" ".join(log.read_text().split()) for log in sorted(run.glob("phases/*/stdout.log"))]
    assert all(f"2000m: phase {number} of 3" in log for number, log in enumerate(logs, 1))
    assert [TOOLS["mini-swe-agent"][1] in log for log in logs] == [False, True, False]
    result = read(run / "result.json")
    game, *workflow = (part["score"] for part in result["components"].values())
    assert result["ranked"] and game > 70 and workflow == [100] * 4
