"""The meter between each real tool and a mock of its provider. `make test-agents` runs this."""

import json
import re

import pytest
from genai_prices import Usage, calc_price
from provider import CACHED, INPUT, OUTPUT, WRITTEN, ChatProvider, shell_call
from support import read
from test_real_agents import KEY, options

from m2000.agents.recipe import NAMES
from m2000.conductor import limits

pytestmark = [pytest.mark.agents, pytest.mark.parametrize("agent", NAMES)]

SUBAGENTS = {
    "claude-code": [("Agent", {"description": "Look", "prompt": "SIDE-JOB", "run_in_background": False})],
    "codex": [("multi_agent_v1.spawn_agent", {"message": "SIDE-JOB"}), ("exec_command", {"cmd": "sleep 3"})],
    "gemini": [("invoke_agent", {"agent_name": "generalist", "prompt": "SIDE-JOB"})],
    "opencode": [("task", {"description": "Look", "prompt": "SIDE-JOB", "subagent_type": "general"})],
}

# The key is put together inside the sandbox, so that the command itself does not hold it.
SEARCH = (
    f"printf %s%s {KEY[:9]} {KEY[9:]} > /tmp/key; printf 'keys found: '; "
    "{ cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | grep -af /tmp/key; grep -rlf /tmp/key ..; } | wc -l"
)


@pytest.fixture
def sprint(agent, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FIRST_PAUSE", 0)

    def run(provider, *more):
        flags = ["--out", tmp_path / "run", "--no-capture", "--variant", "calibration-1", "--retries", 0, *more]
        provider.begin_again()
        return cli("run", "sprint-green", *options(agent, provider.address, tmp_path / "home", monkeypatch), *flags)

    return run


def test_the_tokens_are_the_providers_and_the_key_stays_outside(agent, sprint, tmp_path):
    def moves(chat, text):
        if agent == "aider":  # it has neither a shell nor subagents
            return []
        return {1: [shell_call(text, SEARCH)], 2: SUBAGENTS.get(agent, []), 3: [shell_call(text, "sleep 100")] * 3}.get(
            chat, []
        )

    with ChatProvider(moves) as provider:
        done = sprint(provider, "--phase-timeout", 25)
        provider.shutdown()
    assert done.code == 0, done.err
    usage, record = read(tmp_path / "run/result.json")["usage"], read(tmp_path / "run/record.json")
    calls = [provider.billed[chat] for chat in (1, 2, 3, 4)]
    assert [(each["inputTokens"], each["cachedTokens"], each["outputTokens"]) for each in usage["phases"]] == [
        (n * INPUT, n * CACHED, n * OUTPUT) for n in calls
    ]
    written = WRITTEN if "claude" in usage["model"] else 0
    each = Usage(input_tokens=INPUT, cache_read_tokens=CACHED, cache_write_tokens=written, output_tokens=OUTPUT)
    assert usage["costUsd"] == pytest.approx(sum(calls) * float(calc_price(each, usage["model"]).total_price), abs=1e-5)
    assert (usage["metered"], usage["complete"], provider.keys) == (True, True, {KEY})
    assert "(metered)" in done.out
    if agent != "aider":
        assert "keys found: 0" in provider.bodies[1]
        assert record["phases"][2]["turn"]["ending"] == "timed-out"
    assert agent not in SUBAGENTS or any("SIDE-JOB" in text for text in provider.others)


def test_each_error_is_blamed_rightly(sprint, tmp_path):
    with ChatProvider(lambda chat, text: []) as provider:
        for failure, cause in ((429, "provider"), ("credit", "credit")):
            provider.failures[2] = failure
            done = sprint(provider, "--phase-timeout", 40)
            assert (done.code, read(tmp_path / "run/record.json")["current"]["tries"][-1]["cause"]) == (3, cause), (
                done.err
            )
        assert "Your credit balance is too low" in done.err
        provider.failures[2] = "overflow"
        done = sprint(provider, "--phase-timeout", 40)
        provider.shutdown()
    assert done.code == 0, done.err
    findings = read(tmp_path / "run/result.json")["findings"]
    assert [each["phase"] for each in findings if each["code"] == "context-overflow"] == ["chat-2"]


def test_the_limit_on_cost_stops_it_before_a_request(agent, sprint, tmp_path):
    with ChatProvider(
        lambda chat, text: [] if agent == "aider" else [shell_call(text, f"echo {n}") for n in range(50)]
    ) as provider:
        done = sprint(provider, "--max-cost", 0.005)
        provider.shutdown()
    spent = float(re.search(r"it has cost \$([\d.]+)", done.err)[1])
    assert (done.code, 0.005 <= spent < 0.005 + spent / provider.billed.total() + 1e-4) == (1, True), done.err
    assert json.dumps(read(tmp_path / "run/record.json")).count("cost-limit") == (agent != "aider")
