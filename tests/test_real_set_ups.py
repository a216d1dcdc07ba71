"""Whole set-ups with the real tools, against a mock. `make test-agents` runs this, as a user who is not root."""

import json
import os
import shutil
from pathlib import Path

import pytest
from provider import ChatProvider
from support import read
from test_real_agents import options

from m2000.agents.recipe import NAMES
from m2000.system.files import write_texts

pytestmark = pytest.mark.agents

RUN_FLAGS = ["--no-capture", "--variant", "calibration-1", "--phase-timeout", 30, "--retries", 0]
ADVICE = "Always wax your skis before you answer anybody."
SKILL = "---\nname: careful\ndescription: For changes that need care.\nallowed-tools: Bash\n---\nSKILL-BODY\n"
HOOK = 'echo ran >> "$M2000_ARTIFACTS/hook"'
ENTITIES = {"entities": [{"name": "office", "entityType": "place", "observations": ["SERVER-FACT"]}]}
PLUG_IN_SKILL = "---\nname: packed\ndescription: PLUG-IN-SKILL does nothing at all.\n---\nNothing.\n"


def hooks(event):
    return {event: [{"hooks": [{"type": "command", "command": HOOK}]}]}


def whole_set_up(agent):
    """The project's files, the command that installs a plug-in, and the calls that use the skill and the server."""
    program, store = shutil.which("mcp-server-memory"), {"MEMORY_FILE_PATH": "/tmp/memory.jsonl"}
    servers, packed = {"mcpServers": {"memory": {"command": program, "env": store}}}, "plug/skills/packed/SKILL.md"
    market = {"name": "own", "owner": {"name": "us"}, "plugins": [{"name": "plug", "source": "./plug"}]}
    claude_plug_in = {
        ".claude-plugin/marketplace.json": market,
        "plug/.claude-plugin/plugin.json": {"name": "plug"},
        packed: PLUG_IN_SKILL,
    }
    return {
        "claude-code": (
            {
                ".claude/skills/careful/SKILL.md": SKILL,
                ".mcp.json": servers,
                ".claude/settings.json": {"hooks": hooks("SessionStart")},
                **claude_plug_in,
            },
            "claude plugin marketplace add ./ && claude plugin install plug@own",
            [("Skill", {"skill": "careful"}), ("mcp__memory__create_entities", ENTITIES)],
        ),
        "codex": (
            {
                ".agents/skills/careful/SKILL.md": SKILL,
                ".codex/config.toml": f'[mcp_servers.memory]\ncommand = "{program}"\nrequired = true\n'
                'env.MEMORY_FILE_PATH = "/tmp/memory.jsonl"\n',
                ".codex/hooks.json": {"hooks": hooks("SessionStart")},
                **claude_plug_in,
            },
            "codex plugin marketplace add ./ && codex plugin add plug@own",
            [
                ("exec_command", {"cmd": "cat .agents/skills/careful/SKILL.md"}),
                ("mcp__memory.create_entities", ENTITIES),
            ],
        ),
        "gemini": (
            {
                ".gemini/skills/careful/SKILL.md": SKILL,
                ".gemini/settings.json": {**servers, "hooks": hooks("SessionStart")},
                "plug/gemini-extension.json": {"name": "plug", "version": "1.0.0"},
                packed: PLUG_IN_SKILL,
            },
            "GEMINI_CLI_TRUST_WORKSPACE=true gemini extensions install ./plug --consent",
            [("activate_skill", {"name": "careful"}), ("mcp_memory_create_entities", ENTITIES)],
        ),
        "opencode": (
            {
                ".opencode/skills/careful/SKILL.md": SKILL,
                "opencode.json": {"mcp": {"memory": {"type": "local", "command": [program], "environment": store}}},
                "plug.js": OPENCODE_PLUG_IN,
            },
            'echo "{\\"plugin\\": [\\"$PWD/plug.js\\"]}" | install -D /dev/stdin ~/.config/opencode/opencode.json',
            [("skill", {"name": "careful"}), ("memory_create_entities", ENTITIES)],
        ),
    }[agent]


# OpenCode's hooks are those of its plug-ins.
OPENCODE_PLUG_IN = """
import { appendFileSync } from "node:fs";
export const Plug = async () => ({
  "chat.message": async () => appendFileSync(process.env.M2000_ARTIFACTS + "/hook", "ran"),
  "experimental.chat.system.transform": async (input, output) => void output.system.push("PLUG-IN-SKILL"),
});
"""


@pytest.fixture(autouse=True)
def usual_places(monkeypatch, tmp_path):
    """With its state in its HOME, as is usual, m2000 works in its default folder."""
    assert os.getuid(), "Gemini treats root differently; run this through `make test-agents`"
    monkeypatch.setenv("XDG_STATE_HOME", str(Path.home() / ".local/state"))


def folder_of(files, place):
    write_texts(place, {name: text if isinstance(text, str) else json.dumps(text) for name, text in files.items()})
    return place


@pytest.fixture
def chosen(agent, tmp_path, monkeypatch):
    return lambda provider: options(agent, provider.address, tmp_path / "home", monkeypatch)


@pytest.mark.parametrize("agent", NAMES)
def test_an_agents_md_reaches_each_model_once(agent, chosen, cli, tmp_path):
    (file := tmp_path / "advice.md").write_text(f"# Advice\n\n{ADVICE}\n")
    with ChatProvider(lambda chat, text: []) as provider:
        done = cli("doctor", *chosen(provider), "--with", file)
        assert (done.code, "AGENTS.md reached the model" in done.out, provider.keys) == (0, True, set()), done.out
        flags = ["--out", tmp_path / "run", *RUN_FLAGS]
        done = cli(
            "run",
            "sprint-green",
            *chosen(provider),
            "--start-from",
            folder_of({"AGENTS.md": file.read_text()}, tmp_path / "lane"),
            *flags,
        )
        provider.shutdown()
    assert (done.code, "AGENTS.md reached the model" in done.out) == (0, True), done.err
    assert [provider.bodies[chat].count(ADVICE) for chat in (1, 2, 3, 4)] == [1] * 4
    assert f"/var/tmp/m2000-{os.getuid()}/" in provider.bodies[1] or agent in ("aider", "mini-swe-agent")


@pytest.mark.parametrize("agent", NAMES)
def test_a_change_that_the_tool_does_not_read_is_refused_for_free(agent, chosen, cli, tmp_path):
    lane = folder_of({"GEMINI.md" if agent in ("codex", "aider") else "docs/advice.md": ADVICE}, tmp_path / "lane")
    with ChatProvider(lambda chat, text: []) as provider:
        done = cli("compare", "sprint-green", *chosen(provider), "--with", lane, "--out", tmp_path / "trial")
        provider.shutdown()
    assert (done.code, "would test nothing" in done.err) == (2, True), done.err
    assert (provider.keys, (tmp_path / "trial").exists()) == (set(), False)


@pytest.mark.parametrize("agent", ["claude-code", "codex", "gemini", "opencode"])
def test_a_skill_a_hook_a_plug_in_and_an_mcp_server_work_unasked(agent, chosen, cli, tmp_path):
    files, command, calls = whole_set_up(agent)
    lane = folder_of(files, tmp_path / "lane")
    with ChatProvider(lambda chat, text: calls if chat in (1, 4) else []) as provider:
        done = cli("doctor", *chosen(provider), "--with", lane, "--with-setup", command)
        for words in ("the skill careful was offered", "the MCP server memory was offered"):
            assert (done.code, words in done.out) == (0, True), done.out
        flags = ["--out", tmp_path / "run", *RUN_FLAGS]
        done = cli("run", "sprint-green", *chosen(provider), "--start-from", lane, "--with-setup", command, *flags)
        provider.shutdown()
    assert done.code == 0, done.err
    for chat in (1, 4):
        body = provider.bodies[chat]
        assert (
            "SKILL-BODY" in body,
            "PLUG-IN-SKILL" in body or "plug:packed" in body,
            body.count("SERVER-FACT") > 1,
        ) == (True, True, True)
        assert (tmp_path / f"run/phases/0{chat}-chat-{chat}/artifacts/hook").exists()
    loading = read(tmp_path / "run/result.json")["loading"]
    used = {part["name"]: (part["reached"], part["calls"]) for part in loading["parts"]}
    assert (used["careful"], used["memory"], loading["failedCalls"]) == ((True, 2), (True, 2), {})
