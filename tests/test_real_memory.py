"""What real tools keep between the chats of a sprint, against a mock of the provider. `make test-agents` runs this."""

import json
import re
import shutil

import pytest
from provider import ChatProvider
from support import read, write
from test_real_agents import options

from m2000.agents.recipe import NAMES

pytestmark = pytest.mark.agents

FACT = "the-cupboard-key-is-in-the-fruit-bowl"


@pytest.fixture
def sprint(cli, tmp_path, monkeypatch):
    def run(agent, moves, *more):
        with ChatProvider(moves) as provider:
            chosen = options(agent, provider.address, tmp_path / "home", monkeypatch)
            flags = ["--out", tmp_path / "run", "--no-capture", "--variant", "calibration-1", "--phase-timeout", 60]
            done = cli("run", "sprint-green", *chosen, *flags, *more)
            provider.shutdown()
        assert done.code == 0, done.err
        assert not any(phase["turn"]["exitStatus"] for phase in read(tmp_path / "run/record.json")["phases"])
        return provider

    return run


def test_claude_codes_own_memory_lasts_until_the_handover(sprint):
    def moves(chat, text):
        folder = re.search(r"/[\w./-]*/\.claude/projects/[\w.-]+/memory/", text)[0]
        return [("Write", {"file_path": f"{folder}MEMORY.md", "content": FACT})] if chat == 1 else []

    provider = sprint("claude-code", moves)
    assert [FACT in provider.bodies[chat] for chat in (2, 3, 4)] == [True, True, False]


def test_the_mcp_memory_server_keeps_its_graph_until_the_handover(sprint, tmp_path):
    server = {"command": shutil.which("mcp-server-memory"), "env": {"MEMORY_FILE_PATH": "${HOME}/memory.jsonl"}}
    settings = write(tmp_path / "servers.json", {"mcpServers": {"memory": server}})
    entities = [{"name": "office", "entityType": "place", "observations": [FACT]}]

    def moves(chat, text):
        return [
            ("mcp__memory__create_entities", {"entities": entities}) if chat == 1 else ("mcp__memory__read_graph", {})
        ]

    arguments = [f"--agent-arg=--mcp-config={settings}"]
    provider = sprint("claude-code", moves, *arguments)
    assert [FACT in provider.bodies[chat] for chat in (2, 3, 4)] == [True, True, False]
    assert "relations" in json.dumps(json.loads(provider.bodies[4])["messages"])


@pytest.mark.parametrize("agent", NAMES)
def test_each_chat_is_new_and_the_tool_is_told_nothing_of_m2000(sprint, agent):
    provider = sprint(agent, lambda chat, text: [])
    assert provider.chats_seen == {chat: [chat] for chat in (1, 2, 3, 4)}
    assert not any(re.search(r"\.m2000|earlier phases", body) for body in provider.bodies.values())
