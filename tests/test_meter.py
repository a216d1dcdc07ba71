"""The meter, between scripts and a mock of a provider: what it counts, hides, blames and stops."""

import json
import shlex
import sys
import threading
import time
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest
from entrants import Trial, contents
from games import wait_until
from support import FLAGS, needs_sandbox
from tiny import COPYING, TINY
from upstreams import KEY, REPLY, error

from m2000.agents.blame import blame_for, limit_ends
from m2000.agents.meter.proxy import Meter, Route
from m2000.agents.meter.replies import ReplyReader, interface_of
from m2000.agents.meter.tally import Call, MeterTally

TOKEN = "sk-run-0123456789"


@contextmanager
def metered(upstream):
    """A function that posts through the meter, and the meter's tally."""
    routes = {
        "openai": Route(upstream.address, {TOKEN: KEY}),
        "google": Route(upstream.address, {"sk-other-token": "x"}),
    }
    with Meter(routes, tally := MeterTally(), lambda model: None, lambda request: None).serving() as port:

        def post(path="/openai/chat/completions", key=TOKEN):
            request = urllib.request.Request(
                f"http://127.0.0.1:{port}{path}",
                b'{"model":  "gpt-4o"}',
                {"Authorization": f"Bearer {key}", "X-Own": "1"},
            )
            try:
                return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=20)
            except urllib.error.HTTPError as refused:
                return refused

        yield post, tally


def test_a_request_passes_unchanged_but_for_its_key(upstream):
    with metered(upstream) as (post, tally):
        assert json.load(post(f"/openai/chat/completions?a=%2F&key={TOKEN}")) == REPLY
    [(path, headers, body)] = upstream.seen
    assert (path, body) == (f"/v1/chat/completions?a=%2F&key={KEY}", b'{"model":  "gpt-4o"}')
    assert (headers["Authorization"], headers["X-Own"], tally.usage().cost_usd) == (f"Bearer {KEY}", "1", 0.05)


@pytest.mark.parametrize(
    ("path", "key"),
    [
        ("/openai/chat/completions", "sk-guessed"),
        ("/google/models", TOKEN),
        ("/anthropic/v1/messages", TOKEN),
        ("/openai/%2e%2e/admin", TOKEN),
    ],
)
def test_only_the_runs_token_opens_it_and_only_to_its_provider(upstream, path, key):
    with metered(upstream) as (post, _):
        assert (post(path, key).status in (400, 401), upstream.seen) == (True, [])


def test_a_key_that_the_provider_quotes_does_not_come_back(upstream):
    upstream.replies = [error(401, f"Incorrect API key: {KEY}", **{"X-Echo": KEY})]
    with metered(upstream) as (post, tally):
        reply = post()
        assert (reply.status, KEY in f"{reply.read()} {reply.headers} {tally.calls}") == (401, False)


def test_no_chunk_is_held_back_and_a_reply_that_is_cut_short_is_partial(upstream):
    first, has_arrived = (
        {"type": "message_start", "message": {"usage": {"input_tokens": 9, "output_tokens": 1}}},
        threading.Event(),
    )

    def slowly(handler):
        handler.start(200, {"Content-Type": "text/event-stream"}).write(f"data: {json.dumps(first)}\n\n".encode())
        has_arrived.wait(20)

    upstream.replies = [slowly]
    with metered(upstream) as (post, tally), post("/openai/messages") as reply:
        assert b"message_start" in reply.readline()
    has_arrived.set()
    assert (tally.usage().input_tokens, tally.usage().partial) == (9, True)


def events(*objects):
    return "".join(f"event: x\r\ndata: {json.dumps(each)}\r\n\r\n" for each in objects)


_WRITTEN = {
    "input_tokens": 0,
    "cache_creation_input_tokens": 90_000,
    "cache_creation": {"ephemeral_1h_input_tokens": 90_000},
    "output_tokens": 1,
}
_THOUGHT = {"usageMetadata": {"promptTokenCount": 10_000, "candidatesTokenCount": 2000, "thoughtsTokenCount": 48_000}}


@pytest.mark.parametrize(
    ("path", "model", "body", "expected"),
    [
        (
            "/v1/messages",
            "claude-sonnet-4-6",
            events({"message": {"usage": _WRITTEN}}, {"usage": {"output_tokens": 1000, "input_tokens": None}}),
            (90_000, 1000, 0.555),
        ),
        (
            "/models/x:streamGenerateContent",
            "gemini-3.1-pro-preview",
            events({"candidates": []}, _THOUGHT),
            (10_000, 50_000, 0.62),
        ),
        (
            "/models/x:streamGenerateContent",
            "gemini-3.1-pro-preview",
            json.dumps([{}, _THOUGHT], indent=1),
            (10_000, 50_000, 0.62),
        ),
        (
            "/responses",
            "gpt-4o",
            events({"response": {"model": "alias", "usage": {"input_tokens": 16_000, "output_tokens": 1000}}}),
            (16_000, 1000, 0.05),
        ),
        ("/chat/completions", "smol", json.dumps(REPLY | {"model": "smol"}), (16_000, 1000, None)),
        ("/chat/completions", "gpt-4o", events({"choices": []}), None),
        ("/chat/completions", "gpt-4o", json.dumps({"usage": {"prompt_tokens": "many"}}), None),
        ("/chat/completions", "gpt-4o", "<html>", None),
    ],
)
def test_usage_is_read_however_the_reply_is_cut_up(path, model, body, expected):
    reader = ReplyReader(interface_of(path), model, is_stream=body.startswith("event"))
    for start in range(0, len(body), 7):
        reader.feed(body[start : start + 7].encode())
    reader.end()
    usage = reader.usage(model)
    assert (
        usage and (usage.input_tokens, usage.output_tokens, usage.cost_usd and round(usage.cost_usd, 6))
    ) == expected


@pytest.mark.parametrize(
    ("status", "words", "blame"),
    [
        (429, "Request too large for gpt-4o: too many tokens per minute", "outage"),
        (429, "insufficient_quota", "credit"),
        (400, "You have reached your specified API usage limits.", "credit"),
        (400, "prompt is too long: 250000 tokens > 200000 maximum", "overflow"),
        (500, "the request exceeds the available context size", "overflow"),
        (400, "The input token count (1200000) exceeds the maximum", "overflow"),
        (529, "Overloaded", "outage"),
        (403, "No", "login"),
        (404, "No such model", "refusal"),
    ],
)
def test_blame(status, words, blame):
    assert blame_for(status, words) == blame


@pytest.mark.parametrize(
    ("headers", "words"),
    [
        ({"retry-after": "90"}, ""),
        ({}, '{"retryDelay": "90s"}'),
        ({"retry-after": "soon"}, "Please try again in 90.2s."),
    ],
)
def test_the_end_of_a_limit_is_read(headers, words):
    assert limit_ends(headers, words) - time.time() == pytest.approx(90, abs=5)


@pytest.mark.parametrize(
    ("calls", "timed_out", "blame"),
    [
        ([(0, None)], True, "outage"),
        ([(0, "ok"), (70, None)], True, None),
        ([(0, "outage"), (30, "outage"), (60, "ok")], True, "outage"),
        ([(0, "outage"), (10, "ok"), (90, "outage")], True, None),
        ([(0, "outage"), (10, "ok")], False, None),
        ([(0, "ok"), (10, "outage")], False, "outage"),
    ],
)
def test_a_try_of_100_seconds_is_the_providers_if_it_ended_on_a_failure_or_mostly_waited(calls, timed_out, blame):
    tally, began = MeterTally(), time.monotonic() - 100
    tally.calls = [
        Call(began + at, True, is_answered=end == "ok", blame=None if end == "ok" else end) for at, end in calls
    ]
    trouble = tally.trouble(100, timed_out)
    assert (trouble and trouble.blame) == blame


def asking(times=1, model="gpt-4o"):
    """A command that asks a model as the providers' own libraries do, and ends with 0 whatever it is told."""
    source = f"""
import os, urllib.request
for _ in range({times}):
    key = {{"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}}
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    urllib.request.urlopen(urllib.request.Request(url, b'{{"model": "{model}"}}', key)).read()
"""
    return f"{shlex.quote(sys.executable)} -S -c {shlex.quote(source)}; true"


def trial_of(folder, source, *flags):
    trial = Trial(folder, "", "--pass-env", "OPENAI_API_KEY", *flags)
    (folder / "entrant.sh").write_text(f"{COPYING}\n{source}")
    return trial


def test_a_command_is_metered_and_cannot_say_otherwise(cli, upstream, tmp_path):
    lying = """echo '{"costUsd": 0}' > $M2000_ARTIFACTS/usage.json; echo "$OPENAI_API_KEY" | rev"""
    trial = trial_of(tmp_path, f"{asking(2)}; {lying}").finish(cli)
    usage = trial.result["usage"]
    assert (usage["inputTokens"], usage["costUsd"], usage["metered"], usage["complete"]) == (96_000, 0.3, True, True)
    assert ({headers["Authorization"] for _, headers, _ in upstream.seen}, trial.said(1)[::-1].strip()[:7]) == (
        {f"Bearer {KEY}"},
        "sk-run-",
    )
    assert not any(KEY.encode() in content for content in contents(trial.out).values())


def test_without_the_meter_it_gets_the_key_with_its_base_url_and_cannot_claim_to_be_metered(cli, upstream, tmp_path):
    claiming = """echo '{"costUsd": 1, "metered": true}' > $M2000_ARTIFACTS/usage.json"""
    trial = trial_of(tmp_path, f'{asking()}; {claiming}; echo "$OPENAI_API_BASE"', "--no-meter").finish(cli)
    assert (len(upstream.seen), trial.said(1).strip(), trial.result["usage"]["metered"]) == (3, upstream.address, False)
    assert "not metered, as --no-meter is given" in trial.done.err


def test_a_command_that_passes_the_meter_by_is_not_scored(cli, upstream, tmp_path):
    trial = trial_of(tmp_path, "true")
    done = cli(*trial.arguments)
    assert (done.code, "pass --no-meter" in done.err, trial.record["phases"]) == (3, True, [])
    assert cli(*trial.arguments, "--no-meter").code == 0


def test_a_script_with_a_base_url_of_its_own_keeps_its_key(cli, upstream, tmp_path):
    trial = trial_of(tmp_path, f'base_url="{upstream.address}"; {asking()}').finish(cli)
    assert ("entrant.sh names a base URL of its own" in trial.done.err, len(upstream.seen)) == (True, 3)


def test_the_limit_is_checked_before_each_request_and_a_higher_one_goes_on(cli, upstream, tmp_path):
    trial = trial_of(tmp_path, asking(5))
    done = cli(*trial.arguments, "--max-cost", 0.10)
    assert (done.code, len(upstream.seen), "$0.10" in done.err) == (1, 2, True)
    assert cli(*trial.arguments, "--max-cost", 1).code == 0
    assert (trial.result["compositeScore"], trial.result["usage"]["costUsd"]) == (100, 0.85)


def test_a_limit_on_a_model_without_a_price_is_refused_before_anything_is_spent(cli, upstream, tmp_path):
    done = cli(*trial_of(tmp_path, asking(model="smol")).arguments, "--max-cost", 1)
    assert (done.code, "no price is known for the model smol" in done.err, upstream.seen) == (1, True, [])


def test_the_limit_holds_across_the_jobs_of_a_comparison(cli, upstream, tmp_path):
    def slowly(handler):
        time.sleep(0.4)
        handler.start(200, {}).write(json.dumps(REPLY).encode())

    upstream.replies = [slowly] * 100
    (tmp_path / "advice.md").write_text("Be careful.")
    (script := tmp_path / "go.sh").write_text(asking(30))
    options = ["--entrant", f"sh {script}", "--pass-env", "OPENAI_API_KEY", "--with", tmp_path / "advice.md", *FLAGS]
    done = cli("compare", TINY, *options, "--max-cost", 0.5, "--jobs", 2, "--out", tmp_path / "trial")
    assert (done.code, 10 <= len(upstream.seen) <= 14) == (1, True), done.err


@pytest.mark.parametrize(
    ("reply", "cause", "words"),
    [
        (error(503, "Busy"), "provider", "provider failed 1 time in a row (HTTP 503: Busy)"),
        (error(400, "Your credit balance is too low"), "credit", "credit at the provider is used up"),
        (error(401, "No"), "login", "refused the agent's login"),
        (error(404, "No such model"), "set-up", "No such model"),
        (error(400, "It exceeds the available context size"), "set-up", "very first request is too long for its model"),
        (lambda handler: time.sleep(3), "provider", "no reply was finished in time"),
    ],
)
def test_the_provider_is_blamed_although_the_command_ends_well(cli, upstream, tmp_path, reply, cause, words):
    upstream.replies = [reply]
    done = cli(*(trial := trial_of(tmp_path, asking(), "--retries", 0, "--phase-timeout", 2)).arguments)
    assert (done.code, trial.record["current"]["tries"][0]["cause"], words in done.err) == (3, cause, True), done.err


def test_a_later_chat_that_is_too_long_is_the_entrants(cli, upstream, tmp_path):
    upstream.replies = [(200, REPLY, {}), error(400, "prompt is too long")]
    trial = trial_of(tmp_path, asking()).finish(cli)
    assert [each["phase"] for each in trial.result["findings"]] == ["feedback"]
    assert "the chat grew too long for the model" in trial.done.err


def test_it_waits_for_the_end_of_a_limit_and_says_so(cli, upstream, tmp_path, monkeypatch):
    upstream.replies, pauses = [error(429, "Slow down", **{"Retry-After": "3000"})], []
    monkeypatch.setattr("m2000.conductor.conduct.sleep", pauses.append)
    trial = trial_of(tmp_path, asking()).finish(cli)
    assert (
        pauses == [pytest.approx(3000, abs=30)],
        "end of its limit; the phase starts again in 50 min" in trial.done.err,
    ) == (True, True)


@needs_sandbox
def test_what_a_killed_run_had_spent_is_counted(cli, upstream, tmp_path):
    (gate := tmp_path / "gate").write_text("60")
    trial = trial_of(tmp_path, f"{asking(3)}; echo asked; sleep $(cat '{gate}')", "--show", gate)
    with trial.spawn() as process:
        wait_until(lambda: (trial.out / "record.json").exists() and "asked" in cli("status", trial.out).out)
        process.kill()
    gate.write_text("0")
    assert trial.finish(cli).result["usage"]["costUsd"] == 0.6 == round(0.05 * len(upstream.seen), 2)
