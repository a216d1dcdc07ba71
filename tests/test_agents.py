"""Recipes, on recordings of the real tools (see test_real_agents.py) and with a stand-in tool."""

import shlex
import subprocess
import time

import pytest
from entrants import Trial
from provider import CACHED, INPUT, OUTPUT
from support import COMMAND, FLAGS, ROOT, needs_sandbox, read
from tiny import COPYING, TINY

from m2000.agents.events import file_events
from m2000.agents.prices import priced
from m2000.agents.reading import Reading
from m2000.agents.recipe import NAMES, RECIPES, UsageRule, find_recipe
from m2000.agents.tally import UsageCount
from m2000.conductor import limits
from m2000.documents.scores.usage import Usage

KEY = "sk-made-up-0123456789abcdef"


def replayed(agent, name, before=None):
    taped = read(ROOT / f"tests/recordings/{agent}/{name}.json")
    reading = Reading(find_recipe(agent), "The prompt.", before or Usage(), "openai/gpt-4o")
    for stream, line in taped["output"]:
        for half in (line[:20], line[20:] + "\n"):
            reading.feed(stream, half.encode(), 1)
    for text in taped["files"].values():
        reading.take(file_events(text.encode()), 45)
    return reading, reading.failure(taped["status"], 45, resumed=bool(before))


@pytest.mark.parametrize("agent", NAMES)
def test_each_phase_of_a_chat_has_the_tokens_that_the_mock_billed(agent):
    before, calls = None, 1 if agent == "aider" else 3
    for name in ("first", "resumed"):
        reading, failure = replayed(agent, name, before)
        before = usage = reading.tally.usage()
        assert (failure, usage.input_tokens, usage.output_tokens) == (None, calls * INPUT, calls * OUTPUT)
        assert usage.cached_tokens == (None if agent == "aider" else calls * CACHED)
        assert 0 < priced(usage).cost_usd < 0.015
        assert "answer.json" in str(reading.transcript.steps)
        assert agent == "aider" or any("observation" in step for step in reading.transcript.steps)


@pytest.mark.parametrize("agent", NAMES)
def test_a_providers_error_is_not_the_entrants(agent):
    assert [replayed(agent, status)[1] for status in ("401", "429", "503")] == ["login", "provider", "provider"]


@pytest.mark.parametrize(("recovered_at", "cause"), [(20, None), (80, "provider")])
def test_a_timeout_is_the_providers_if_most_of_it_was_waiting(recovered_at, cause):
    reading = Reading(find_recipe("claude-code"), "", Usage(), None)
    reading.take([{"type": "system", "subtype": "api_retry", "error_status": 529}], 1)
    reading.take([{"type": "assistant"}], recovered_at)
    assert reading.failure(None, 100, resumed=False) == cause


def test_the_users_own_limit_is_the_entrants_result():
    reading = Reading(find_recipe("claude-code"), "", Usage(), None)
    reading.take([{"type": "result", "subtype": "error_max_budget_usd", "is_error": True}], 1)
    assert reading.failure(1, 2, resumed=False) is None


def test_an_event_without_amounts_leaves_the_count_alone():
    rule = UsageRule.model_validate({"when": {}, "covers": "phase", "costUsd": ["cost"]})
    count = UsageCount([rule], Usage(), None)
    for event in ({"cost": 0.25}, {"cost": 0.5}, {"exitStatus": 0}):
        count.take(event)
    assert count.usage().cost_usd == 0.5


def test_an_unknown_model_has_no_price_and_a_long_phase_no_surcharge():
    assert priced(Usage(input_tokens=5, output_tokens=5, model="no such model")).cost_usd is None
    small, large = (priced(Usage(input_tokens=n, output_tokens=0, model="gemini-2.5-pro")) for n in (10**4, 10**7))
    assert large.cost_usd == pytest.approx(1000 * small.cost_usd, rel=0.01)


OWN_RECIPE = f"""
name = "own"
program = "sh"
version = "echo own 1.2.3"
secrets = ["OWN_KEY"]
command = '''
{COPYING}
echo "{{\\"said\\": \\"$M2000_MODEL $M2000_RESUME $1 $COLOUR $OWN_KEY\\", \\"in\\": 7, \\"out\\": 2}}"
'''
[[usage]]
when = {{ said = "" }}
covers = "call"
inputTokens = ["in"]
outputTokens = ["out"]
[[steps]]
when = {{ said = "." }}
message = "said"
"""


def test_a_user_adds_a_recipe_without_python(cli, tmp_path, monkeypatch):
    (recipe := tmp_path / "own.toml").write_text(OWN_RECIPE.replace("\n", "\r\n"), encoding="utf-8-sig")
    monkeypatch.setenv("OWN_KEY", KEY)
    flags = ["--agent", recipe, "--model", "gpt-4o", "--agent-arg", "it's", "--env", "COLOUR=red", "--no-capture"]
    done = cli("run", TINY, *flags, "--out", out := tmp_path / "run", *FLAGS)
    assert "own gpt-4o on tiny" in done.out and "27 tokens, $" in done.out
    assert read(out / "record.json")["entrant"]["agent"] == {"name": "own", "version": "1.2.3", "model": "gpt-4o"}
    said = [read(path)["steps"][1]["message"] for path in sorted(out.glob("phases/*/artifacts/trajectory.json"))]
    assert said == [f"gpt-4o {resumes} it's red [value of OWN_KEY]" for resumes in ("", "1", "")]
    assert read(out / "result.json")["compositeScore"] == 100


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('name = "codex"', "name = codex", "not valid TOML"), ("^turn.failed$", "(", "no regular expression")],
)
def test_a_faulty_recipe_is_named(cli, tmp_path, old, new, message):
    (recipe := tmp_path / "own.toml").write_text((RECIPES / "codex.toml").read_text().replace(old, new))
    assert (done := cli("validate", recipe)).code == 2 and message in done.err


def test_a_missing_tool_uses_up_nothing(cli, tmp_path):
    (recipe := tmp_path / "own.toml").write_text('name="x"\nprogram="absent"\ninstall="get absent"\ncommand="absent"')
    done = cli("run", TINY, "--agent", recipe, "--out", tmp_path / "run", *FLAGS)
    assert (done.code, (tmp_path / "run").exists()) == (3, False) and "`get absent`" in done.err
    done = cli("doctor", "--agent", recipe)
    assert done.code == 1 and "FAIL  x: absent is not on the PATH" in done.out and "ok    git" in done.out


REPORTING = f"""{COPYING}
echo '{{"inputTokens": 100, "outputTokens": 10, "costUsd": 0.5}}' > "$M2000_ARTIFACTS/usage.json"
"""


@pytest.fixture
def no_pause(monkeypatch):
    monkeypatch.setattr(limits, "FIRST_PAUSE", 0)


@pytest.mark.usefixtures("no_pause")
def test_an_outage_restarts_the_phase_from_its_workspace_and_home(cli, tmp_path, monkeypatch):
    source = f"""{REPORTING}
    echo $phase >> ~/chat; echo $phase >> notes; echo $(cat ~/chat notes; ls -A "$M2000_ARTIFACTS")
    touch "$M2000_ARTIFACTS/of-phase-$phase"
    [ $phase = 2 ] && [ -n "$DOWN" ] && exit 75
    exit 0"""
    done = cli(*(trial := Trial(tmp_path, source)).arguments, "--env", "DOWN=1", "--retries", 1)
    assert done.code == 3 and "failed 2 times in a row" in done.err
    trial.finish(cli)
    assert trial.said(2) == trial.file(2, "tries/2/stdout.log").read_text() == "1 2 1 2 usage.json\n"
    usage = trial.result["usage"]
    assert (usage["costUsd"], usage["restarted"]["costUsd"], usage["providerRestarts"]) == (2.5, 1, 2)
    assert [phase["inputTokens"] for phase in usage["phases"]] == [100, 300, 100]
    assert (trial.result["compositeScore"], trial.codes()) == (100, set())
    assert "2 restarts (2 put down to the provider)" in trial.done.out
    assert cli("verify", trial.out, "--no-sandbox").code == 0


def test_a_command_that_cannot_start_stops_at_once_and_may_be_mended(cli, tmp_path):
    trial = Trial(tmp_path, "no-such-tool")
    assert (done := cli(*trial.arguments)).code == 3 and "no-such-tool: not found" in done.err
    trial.arguments[3] = COPYING
    assert trial.finish(cli).result["compositeScore"] == 100
    assert [each["cause"] for each in trial.record["phases"][0]["tries"]] == ["set-up"]


def test_the_cost_limit_stops_at_a_boundary_and_a_higher_one_goes_on(cli, tmp_path):
    done = cli(*(trial := Trial(tmp_path, REPORTING)).arguments, "--max-cost", 0.7)
    assert (done.code, len(trial.record["phases"]), trial.record["current"]) == (1, 2, None) and "$1.00" in done.err
    assert trial.finish(cli).result["usage"]["restarts"] == 0


def test_unknown_usage_is_never_zero(cli, tmp_path):
    source = f"""[ $phase = 1 ] && {{ {REPORTING} }}
    [ $phase = 2 ] && echo '{{"costUsd": -1}}' > $M2000_ARTIFACTS/usage.json"""
    trial = Trial(tmp_path / "some", source, "--max-cost", 5).finish(cli)
    assert "at least $0.50" in trial.done.out and "--max-cost counts it as the dearest" in trial.done.err
    assert "costUsd" in trial.file(2, "artifacts/LEFT-OUT.txt").read_text()
    silent = Trial(tmp_path / "none", "true").finish(cli)
    assert silent.result["usage"]["costUsd"] is None and "tokens unknown, cost unknown" in silent.done.out


def test_artifacts_are_kept_within_limits_and_lead_nowhere(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("m2000.conductor.entrant.outputs.MAX_ARTIFACT_BYTES", 1000)
    source = """cd "$M2000_ARTIFACTS"; mkdir 'My Logs'; echo a > 'My Logs/ø.txt'; echo '*' > .gitignore
    printf '\\0~/\\377' > data.bin; head -c 2000 /dev/zero > large; ln -s /etc/passwd link; mkfifo pipe"""
    folder = (trial := Trial(tmp_path, source).finish(cli)).file(1, "artifacts")
    kept = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert [line.split()[0] for line in kept.pop("LEFT-OUT.txt").decode().splitlines()] == ["large", "link", "pipe"]
    assert kept == {"My_Logs/_.txt": b"a\n", "_gitignore": b"*\n", "data.bin": b"\0~/\xff"}
    assert cli("verify", trial.out, "--no-sandbox").code == 0


def test_status_shows_a_phase_at_work_and_a_kill_keeps_its_log(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("K", KEY)
    trial = Trial(tmp_path, 'echo "thinking with $K"; [ -z "$HANG" ] || sleep 60', "--pass-env", "K")
    with subprocess.Popen([*COMMAND, *map(str, trial.arguments), "--env", "HANG=1"]) as process:
        deadline = time.monotonic() + 60
        while "thinking" not in (seen := cli("status", trial.out).out) and time.monotonic() < deadline:
            time.sleep(0.2)
        process.kill()
    assert seen.startswith("Phase 1 of 3: first-build, 0:0") and seen.endswith("thinking with [value of K]\n")
    [killed] = trial.finish(cli).record["phases"][0]["tries"]
    assert killed["cause"] == "interrupted" and killed["seconds"] >= 1
    assert trial.file(1, "tries/1/stdout.log").read_text() == "thinking with [value of K]\n"


@needs_sandbox
def test_tools_start_however_they_were_installed(cli, tmp_path, monkeypatch):
    """One from `pip install --user`, and one behind a link in another temporary folder, as fnm makes them."""
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    python = subprocess.getoutput("python3 -c 'import sys; print(sys._base_executable)'")
    site = subprocess.getoutput(f"{shlex.quote(python)} -m site --user-site")
    source = f"""mkdir -p {site} {home}/node/bin {home}/node/lib; echo 'print("user tool")' > {site}/user_tool.py
    printf '#!/bin/sh\\necho node tool' > {home}/node/lib/tool; chmod +x {home}/node/lib/tool
    ln -s ../lib/tool {home}/node/bin/node-tool; ln -s {home}/node {tmp_path}/shell; echo certificate > {home}/ca.pem"""
    subprocess.run(source, shell=True, check=True)
    monkeypatch.setenv("PATH", f"{tmp_path}/shell/bin", prepend=":")
    for name in ("NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE"):
        monkeypatch.setenv(name, str(home / "ca.pem"))
    source = f"{python} -m user_tool; bash -lc node-tool; cat $NODE_EXTRA_CA_CERTS $REQUESTS_CA_BUNDLE"
    assert Trial(tmp_path, source).finish(cli).said(3) == "user tool\nnode tool\ncertificate\ncertificate\n"


def test_the_example_of_an_own_entrant_resumes_its_chat_and_reports_its_usage(cli, tmp_path):
    (tool := tmp_path / "tool.sh").write_text("""echo $1; for last; do :; done; echo '{"costUsd": 1}' > $last""")
    command = f"{shlex.quote(str(ROOT / 'examples/entrants/own-tool.sh'))} sh {tool}"
    done = cli("run", TINY, "--entrant", command, "--label", "x", "--out", tmp_path / "run", "--no-capture", *FLAGS)
    said = [log.read_text() for log in sorted(tmp_path.glob("run/phases/*/stdout.log"))]
    assert (said, "$3.00" in done.out) == (["--usage-file\n", "--continue\n", "--usage-file\n"], True)
