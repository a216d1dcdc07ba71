"""The real agent tools, each through a whole season against a mock of its provider. `make test-agents` runs this.

The meter is off here, so that the tools' own events are read.

It runs in a network namespace that has only loopback. With M2000_RECORD set, it renews the recordings that
test_agents.py replays.
"""

import json
import os
import re
import subprocess
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import pytest
from provider import CACHED, FINAL, INPUT, OUTPUT, Provider
from support import ROOT, read, write

from m2000.agents.reading import Reading
from m2000.agents.recipe import NAMES
from m2000.conductor import limits
from m2000.conductor.entrant.process import CommandEntrant
from m2000.conductor.entrant.secrets import context_scrubber

pytestmark = [pytest.mark.agents, pytest.mark.parametrize("agent", NAMES)]

KEY = "sk-made-up-0123456789abcdef"
RECORDINGS = ROOT / "tests/recordings"


def options(agent, address, folder, monkeypatch):
    """What a user would give, with the tool's own retries cut short."""
    openai = {"OPENAI_API_BASE": f"{address}/v1", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    few = [f"-cmodel_providers.own.{name}_max_retries=1" for name in ("request", "stream")]
    write(
        folder / ".gemini/settings.json", {"general": {"maxAttempts": 2}, "privacy": {"usageStatisticsEnabled": False}}
    )
    model, key, settings, more = {
        "claude-code": (
            *("claude-sonnet-4-5", "ANTHROPIC_API_KEY"),
            {"ANTHROPIC_BASE_URL": address, "CLAUDE_CODE_MAX_RETRIES": 1},
            ["--env=CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"],
        ),
        "codex": ("gpt-5", "OPENAI_API_KEY", {"OPENAI_BASE_URL": f"{address}/v1"}, [f"--agent-arg={a}" for a in few]),
        "gemini": ("gemini-2.5-pro", "GEMINI_API_KEY", {"GOOGLE_GEMINI_BASE_URL": address}, ["--home-from", folder]),
        "opencode": (
            *("anthropic/claude-sonnet-4-5", "ANTHROPIC_API_KEY"),
            {"OPENCODE_DISABLE_MODELS_FETCH": 1, "ANTHROPIC_BASE_URL": address},
            ["--env=npm_config_fetch_retries=0"],
        ),
        "aider": ("openai/gpt-4o", "OPENAI_API_KEY", openai, []),
        "mini-swe-agent": ("openai/gpt-4o", "OPENAI_API_KEY", openai | {"MSWEA_MODEL_RETRY_STOP_AFTER_ATTEMPT": 2}, []),
    }[agent]
    monkeypatch.setenv(key, KEY)
    return ["--agent", agent, "--model", model, *(f"--env={name}={value}" for name, value in settings.items()), *more]


@pytest.fixture
def provider():
    with Provider() as server:
        yield server
        server.shutdown()


@pytest.fixture
def chosen(agent, provider, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FIRST_PAUSE", 0)
    return [*options(agent, provider.address, tmp_path / "home", monkeypatch), "--no-meter"]


@pytest.fixture
def tape(agent, monkeypatch):
    """Returns a function that saves what the tool gave in each try so far, under the given names."""
    tries, feed, finish = [], Reading.feed, CommandEntrant.__call__

    def feeding(self, stream, chunk, seconds):
        tries[-1]["output"].append((stream, chunk.decode(errors="replace")))
        feed(self, stream, chunk, seconds)

    def calling(self, turn):
        tries.append({"output": []})
        outcome, scrub = finish(self, turn), context_scrubber(turn.place, self.spec).file
        files = {
            name: path.read_text()
            for name in self.spec.entrant.agent.recipe.files
            if (path := turn.place.output / name).exists()
        }
        tries[-1] |= {"status": outcome.turn.exit_status, "files": files}
        tries[-1] = json.loads(scrub(json.dumps(shortened(tries[-1])).encode()))
        return outcome

    def save(*names):
        for name, each in zip(names, tries, strict=False) if os.environ.get("M2000_RECORD") else ():
            if name:
                write(RECORDINGS / agent / f"{name}.json", each)

    monkeypatch.setattr(Reading, "feed", feeding)
    monkeypatch.setattr(CommandEntrant, "__call__", calling)
    return save


def shortened(taped):
    """Without the tools' own prompts, stack traces and banners."""

    def value(item):
        if isinstance(item, dict):
            return {key: value(child) for key, child in item.items() if key not in ("config", "traceback")}
        return (
            [value(child) for child in item[:12]]
            if isinstance(item, list)
            else item[:300]
            if isinstance(item, str)
            else item
        )

    def line(text):
        return json.dumps(value(json.loads(text))) if text.startswith("{") and text.endswith("}") else text[:200]

    runs = ((stream, "".join(text for _, text in chunks)) for stream, chunks in groupby(taped["output"], itemgetter(0)))
    lines = [[stream, line(text)] for stream, run in runs for text in run.splitlines()]
    noise = r'\s|[│╭╰]|$|.*("subtype": "init"|HTTPSConnectionPool)'
    lines = [each for each in lines if not re.match(noise, each[1])]
    wanted = [each for each in lines if re.search(r"^\{|E[Rr][Rr]|Retrying|Attempt|step|Tokens|answer.json", each[1])]
    files = {
        name: "\n".join(
            line(each) for each in ([text] if name.endswith(".json") else text.splitlines()) if "message" in each
        )
        for name, text in taped["files"].items()
    }
    return {**taped, "output": wanted[-14:], "files": files}


@pytest.fixture
def run(cli, chosen, tmp_path):
    return lambda scenario, *more: cli("run", scenario, *chosen, "--out", tmp_path / "run", "--no-capture", *more)


def assert_billed(agent, result, provider):
    phases = result["usage"]["phases"]
    calls = [provider.billed[number] for number in range(1, len(phases) + 1)]
    assert all(calls) and sum(calls) == provider.billed.total()
    assert [(phase["inputTokens"], phase["outputTokens"]) for phase in phases] == [
        (n * INPUT, n * OUTPUT) for n in calls
    ]
    assert result["usage"]["cachedTokens"] == (None if agent == "aider" else sum(calls) * CACHED)
    assert result["usage"]["complete"] and all(phase["costUsd"] > 0 for phase in phases)


def test_a_season_with_outages(agent, provider, run, tape, tmp_path):
    out, limit = tmp_path / "run", ["--phase-timeout", 45]
    for status, cause in ((401, "login"), (429, "provider"), (503, "provider")):
        provider.failures[2] = status
        done = run("season-green", "--retries", 0, *limit)
        tries = read(out / "record.json")["current"]["tries"]
        assert (done.code, tries[-1]["cause"]) == (3, cause), done.err
    provider.failures.clear()
    tape(None, "401", "429", "503")
    assert (done := run("season-green", *limit)).code == 0, done.err

    result, record = read(out / "result.json"), read(out / "record.json")
    assert_billed(agent, result, provider)
    assert (result["usage"]["restarts"], result["usage"]["providerRestarts"]) == (3, 2)
    assert {"entrant-failed", "entrant-timed-out", "no-claims"}.isdisjoint(each["code"] for each in result["findings"])
    assert re.match(r"\d+\.\d+", record["entrant"]["agent"]["version"])
    for body in provider.bodies.values():
        assert "The starting rules" in body
        assert agent == "aider" or (re.search(r"cargo \d", body) and "m2000 is at /" in body)  # aider has no shell
    assert not any(KEY.encode() in path.read_bytes() for path in out.rglob("*") if path.is_file())

    trajectories = sorted(out.glob("phases/*/artifacts/trajectory.json"))
    assert len(trajectories) == 3
    assert ("SEARCH" if agent == "aider" else "cargo --version") in trajectories[1].read_text()
    validate = [Path(os.environ["M2000_FORMATS"], "bin/python"), "-m", "harbor.utils.trajectory_validator"]
    for path in trajectories:
        subprocess.run([*validate, path], check=True, capture_output=True)


def test_a_resumed_chat_is_counted_once(agent, provider, run, tape, tmp_path):
    assert (done := run("smoke")).code == 0, done.err
    assert_billed(agent, read(tmp_path / "run/result.json"), provider)
    tape("first", "resumed")
    earlier = "earlier phases are saved" if agent == "mini-swe-agent" else "phase 1 of 3"
    assert earlier in provider.bodies[2] and earlier not in provider.bodies[3]
    assert agent in ("aider", "mini-swe-agent") or FINAL in provider.bodies[2]


def test_the_doctor_names_a_refused_login(agent, provider, chosen, cli):
    assert (done := cli("doctor", *chosen)).code == 0, done.out
    provider.failures[0] = 401
    assert "FAIL  its model: the login was refused" in cli("doctor", *chosen).out
