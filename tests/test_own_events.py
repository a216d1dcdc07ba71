"""What a tool's own events are taken for, where no meter sees its requests."""

import pytest
from support import FLAGS
from tiny import TINY

from m2000.agents.reading import Reading
from m2000.agents.recipe import find_recipe
from m2000.documents.scores.usage import Usage


def reading_of(agent, *events, before=None, model=None):
    reading = Reading(find_recipe(agent), "The prompt.", before or Usage(), model)
    reading.take(events, 1)
    return reading


def claude_call(name, tokens, **more):
    usage = {"input_tokens": tokens, "output_tokens": 1, **more}
    return {"type": "assistant", "message": {"id": name, "model": "claude-sonnet-4-6", "usage": usage}}


def claude_result(chat, phase, models=("claude-sonnet-4-6",)):
    totals = {model: {"inputTokens": chat // len(models), "outputTokens": 50} for model in models}
    return {"type": "result", "modelUsage": totals, "usage": {"input_tokens": phase, "output_tokens": 50}}


def test_a_phase_without_its_last_line_says_at_least_and_prices_its_cache_writes():
    call = claude_call("a", 0, cache_creation_input_tokens=90_000, cache_creation={"ephemeral_1h_input_tokens": 90_000})
    usage = reading_of("claude-code", call, call).tally.usage()
    assert (usage.input_tokens, usage.partial, round(usage.cost_usd, 2)) == (90_000, True, 0.54)


@pytest.mark.parametrize(("chat", "own"), [(5000, 4000), (4000, 4000)])
def test_a_count_that_began_anew_is_not_taken_for_the_whole_chats(chat, own):
    before = Usage(input_tokens=1000, output_tokens=10)
    usage = reading_of("claude-code", claude_call("a", own), claude_result(chat, own), before=before).tally.usage()
    assert (usage.input_tokens, usage.partial) == (own, False)


def test_thinking_counts_and_each_model_of_the_totals_has_its_own_price():
    stats = {"total_tokens": 60_000, "input_tokens": 10_000, "output_tokens": 2000, "cached": 0}
    models = {"gemini-3.1-pro-preview": stats, "gemini-2.5-flash-lite": {**stats, "total_tokens": 10_000}}
    usage = reading_of(
        "gemini", {"type": "init", "model": "auto"}, {"type": "result", "stats": {"models": models}}
    ).tally.usage()
    assert (usage.output_tokens, usage.model, 0.62 < usage.cost_usd < 0.63) == (50_000, ", ".join(models), True)


def test_a_model_that_only_the_totals_name_is_known():
    assert (
        reading_of("claude-code", claude_result(100, 100, ["claude-haiku-4-5"])).tally.usage().model
        == "claude-haiku-4-5"
    )


def mini_exit(status):
    return {"messages": [{"role": "exit", "content": status, "extra": {"exit_status": status}}]}


WORKED = {
    "codex": {"type": "item.completed", "item": {"type": "agent_message", "text": "429: out of credits"}},
    "claude-code": claude_call("a", 1),
    "opencode": {"type": "text", "part": {"text": "ok"}},
    "mini-swe-agent": {"line": "mini-swe-agent (step 1, $0.01):"},
    "aider": {"line": "Tokens: 1k sent, 5 received."},
    "gemini": {"type": "message", "role": "assistant", "content": "ok"},
}
CLAUDE_ERROR = {"type": "result", "is_error": True, "api_error_status": 400, "terminal_reason": "api_error"}


@pytest.mark.parametrize(
    ("agent", "events", "status", "cause", "overflowed"),
    [
        (
            "codex",
            [{"type": "turn.failed", "error": {"message": "Your workspace is out of credits."}}],
            1,
            "credit",
            False,
        ),
        ("codex", [{"type": "turn.failed", "error": {"message": "The prompt has 131,584 tokens."}}], 1, None, True),
        ("codex", [{"type": "turn.failed", "error": {"message": "Line 502 of the schema is wrong."}}], 1, None, False),
        ("codex", [], 0, None, False),
        (
            "claude-code",
            [CLAUDE_ERROR | {"result": "You have reached your specified API usage limits."}],
            1,
            "credit",
            False,
        ),
        ("claude-code", [CLAUDE_ERROR | {"result": "Prompt is too long"}], 1, None, True),
        (
            "opencode",
            [{"type": "error", "error": {"data": {"message": "Your credit balance is too low."}}}],
            1,
            "credit",
            False,
        ),
        (
            "gemini",
            [
                {
                    "type": "result",
                    "status": "error",
                    "error": {"message": "The input token count (1,500,429) exceeds it"},
                }
            ],
            144,
            None,
            True,
        ),
        (
            "mini-swe-agent",
            [{"line": "Retrying x in 4 seconds: context_length_exceeded"}, mini_exit("BadRequestError")],
            1,
            None,
            True,
        ),
        ("mini-swe-agent", [{"line": "Retrying the build in 4 seconds"}, mini_exit("Submitted")], 0, None, False),
        ("aider", [{"line": "litellm.RateLimitError is what you would see"}, WORKED["aider"]], 0, None, False),
    ],
)
def test_who_is_blamed(agent, events, status, cause, overflowed):
    reading = reading_of(agent, WORKED[agent], *events)
    assert (reading.failure(status, 2, resumed=False), reading.has_overflowed) == (cause, overflowed)


@pytest.mark.parametrize("agent", WORKED)
def test_a_timeout_before_the_models_first_word_is_not_the_entrants(agent):
    assert [reading_of(agent, *events).failure(None, 9, resumed=False) for events in ([], [WORKED[agent]])] == [
        "provider",
        None,
    ]


_USE, _RESULT = (
    {"type": "tool_use", "id": "t", "name": "Skill"},
    {"type": "tool_result", "tool_use_id": "t", "is_error": True},
)


@pytest.mark.parametrize(
    ("agent", "events"),
    [
        ("claude-code", [{"message": {"content": [_USE, _RESULT | {"content": "Denied"}]}}]),
        (
            "codex",
            [{"type": "item.completed", "item": {"id": "t", "type": "mcp_tool_call", "error": {"message": "Denied"}}}],
        ),
        (
            "gemini",
            [
                {"type": "tool_use", "tool_id": "t", "tool_name": "read_file"},
                {"type": "tool_result", "tool_id": "t", "status": "error", "error": {"message": "Denied"}},
            ],
        ),
        (
            "opencode",
            [
                {
                    "type": "tool_use",
                    "part": {"callID": "t", "tool": "read", "state": {"status": "error", "error": "Denied"}},
                }
            ],
        ),
    ],
)
def test_a_tools_error_is_in_the_transcript_and_counts_as_a_failed_call(agent, events):
    transcript = reading_of(agent, *events).transcript
    assert transcript.steps[-1]["observation"]["results"][0]["content"] == "Denied"
    assert [call.has_failed for call in transcript.calls()] == [True]


def test_a_limit_that_cannot_be_kept_is_refused_before_the_tool_starts(cli, tmp_path, monkeypatch):
    for name in find_recipe("codex").secrets:
        monkeypatch.delenv(name, raising=False)
    done = cli("run", TINY, "--agent", "codex", "--max-cost", 1, "--out", tmp_path / "run", *FLAGS)
    assert (done.code, "Name a --model that has a list price" in done.err, (tmp_path / "run").exists()) == (
        2,
        True,
        False,
    )


def test_a_failed_tool_call_is_not_taken_for_a_providers_error():
    failed = {"type": "tool_result", "tool_id": "t", "status": "error", "error": {"message": "quota.py: line 503"}}
    assert reading_of("gemini", WORKED["gemini"], failed).failure(0, 1, resumed=False) is None
