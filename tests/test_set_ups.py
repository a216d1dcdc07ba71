"""A change to a set-up: how it arrives, whether it loaded, and what follows if it did not."""

import json
import shlex
import sys

import pytest
from entrants import Trial, contents
from sprints import SprintTrial
from support import FLAGS, read
from tiny import COPYING, TINY

from m2000.agents.loading import RequestWatch, SetUpParts
from m2000.agents.recipe import Agent, find_recipe
from m2000.conductor.entrant.meter_choice import why_unmetered
from m2000.conductor.entrant.spec import Entrant, Isolation, RunSpec
from m2000.system.files import write_texts

ADVICE = "Always wax your skis before you answer."

# A tool that sends its prompt with the text of one file, and the names of the workspace's files.
TOOL = """
import json, os, sys, time, urllib.request
text = open(sys.argv[1]).read() if os.path.exists(sys.argv[1]) else ""
words = [text, f"It is {time.time()} in {os.getcwd()}", *os.listdir(), sys.stdin.read()]
body = json.dumps({"model": "gpt-4o", "messages": words}).encode()
key = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
urllib.request.urlopen(urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, key))
"""

# A tool that offers tools, and at once tries again with more words when it is refused. They differ each time.
RETRYING = """
import contextlib, json, os, random, sys, urllib.request
prompt, key = sys.stdin.read(), {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
for more in ("", "".join(random.choices("abcdefgh", k=40))):
    body = json.dumps({"model": "gpt-4o", "tools": [{}], "messages": [prompt, more]}).encode()
    with contextlib.suppress(OSError):
        urllib.request.urlopen(urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, key))
"""


@pytest.fixture
def tool(tmp_path, upstream):
    def options(reads, source=TOOL):
        command = f"{shlex.quote(sys.executable)} -S -c {shlex.quote(source)} {reads}"
        recipe = {
            "name": "own",
            "program": "sh",
            "version": "echo 1.0",
            "command": command,
            "metered": True,
            "secrets": ["OPENAI_API_KEY"],
        }
        (tmp_path / "own.toml").write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in recipe.items()))
        return ["--agent", tmp_path / "own.toml", *FLAGS]

    options.upstream = upstream
    return options


def folder(place, **files):
    write_texts(place, {name.replace("_", "."): text for name, text in files.items()})
    return place


def test_the_doctor_says_for_free_whether_a_change_loads(cli, tool, tmp_path):
    (file := tmp_path / "My rules.txt").write_text(ADVICE, encoding="utf-16")
    loaded, unread = (cli("doctor", *tool(name), "--with", file) for name in ("AGENTS.md", "GEMINI.md"))
    assert (loaded.code, "the change: it changes what the model is sent; AGENTS.md reached" in loaded.out) == (0, True)
    assert (unread.code, "the same as without it; AGENTS.md never reached the model" in unread.out) == (1, True)
    assert tool.upstream.seen == []


def test_a_change_that_is_the_baseline_is_refused_whatever_the_tool_tries_next(cli, tool, tmp_path):
    lanes = ["--baseline", "builtin:notes", "--with", "builtin:notes", "--pairs", 1, "--no-capture"]
    done = cli("compare", TINY, *tool("", RETRYING), *lanes, "--out", tmp_path / "trial")
    assert (done.code, "Its files are the same as the baseline's" in done.err) == (2, True), done.err


def test_compare_refuses_a_change_that_is_not_read_and_takes_it_when_it_is_mended(cli, tool, tmp_path):
    lane, out = folder(tmp_path / "lane", advice_md=ADVICE), tmp_path / "trial"
    arguments = ["compare", TINY, *tool("AGENTS.md"), "--with", lane, "--pairs", 1, "--no-capture", "--out", out]
    done = cli(*arguments)
    assert (done.code, "is sent the same with and without the change" in done.err, tool.upstream.seen) == (2, True, [])
    (lane / "advice.md").rename(lane / "AGENTS.md")
    done = cli(*arguments)
    assert (done.code, "In 1 paired run" in done.out, "In lane B, AGENTS.md reached the model" in done.out) == (
        0,
        True,
        True,
    )
    assert "In lane B, AGENTS.md reached the model" in (out / "report.html").read_text()


@pytest.mark.parametrize(("declared", "rung"), [(False, "calibration only"), (True, "no support")])
def test_a_change_that_never_loaded_supports_no_sentence_unless_it_acts_later(cli, tool, tmp_path, declared, rung):
    """A command is not checked beforehand, so only the meter's findings can tell."""
    command = find_recipe(str(tool("GEMINI.md")[1])).command
    options = [
        "--entrant",
        command,
        "--pass-env",
        "OPENAI_API_KEY",
        "--with",
        folder(tmp_path / "lane", AGENTS_md=ADVICE),
        *FLAGS,
    ]
    done = cli(
        "compare", TINY, *options, *(["--acts-later"] if declared else []), "--pairs", 1, "--out", tmp_path / "trial"
    )
    assert read(tmp_path / "trial/report.json")["rung"] == rung
    assert ("AGENTS.md never reached the model" in done.out, "its change never reached" in done.out) == (
        True,
        not declared,
    )


def test_the_set_up_prepares_each_new_machine_once(cli, tmp_path):
    logins, home = folder(tmp_path / "logins", a="login", b="login"), folder(tmp_path / "home", b="own")
    flags = [
        "--home-from",
        logins,
        "--with-home",
        home,
        "--with-setup",
        'echo " $PWD" >> ~/installed; echo Ours. >> README.md',
    ]
    trial = SprintTrial(
        tmp_path, 'echo $(cat ~/a ~/b) $(grep -cx " $PWD" ~/installed) $(grep -c Ours README.md)', *flags
    ).finish(cli)
    assert [trial.said(chat).strip() for chat in (1, 2, 3, 4)] == ["loginown 1 1"] * 3 + ["loginown 1 2"]


def test_a_set_up_that_fails_stops_the_run_and_may_be_mended(cli, tmp_path):
    trial = Trial(tmp_path, f"[ -e ~/whole ] && [ ! -e ~/half ] && {COPYING}")
    done = cli(*trial.arguments, "--with-setup", "touch ~/half; echo no such plug-in >&2; exit 4")
    assert (done.code, "failed (exit status 4): no such plug-in" in done.err, trial.record["phases"]) == (3, True, [])
    assert cli(*trial.arguments, "--with-setup", "touch ~/whole").code == 0
    assert trial.result["compositeScore"] == 100
    assert "another --with-setup" in cli(*trial.arguments).err


def test_all_three_parts_of_a_change_are_frozen_without_their_secrets(cli, tmp_path):
    secret = "tok-0123456789abcdef"
    home = folder(tmp_path / "home", skill="skill", _env=f"SERVICE_TOKEN={secret}\n")
    has_all = "cat AGENTS.md ~/skill ~/plug-in ~/.env | grep -q 'adviceskilltok-.*TOKEN=tok-'"
    (tmp_path / "go.sh").write_text(f"{has_all} && {COPYING}; true")
    (file := tmp_path / "advice.md").write_text("advice")
    change = [
        "--with",
        file,
        "--with-home",
        home,
        "--with-setup",
        f"SERVICE_TOKEN={secret}; printf $SERVICE_TOKEN > ~/plug-in",
    ]
    arguments = [
        "compare",
        TINY,
        "--entrant",
        f"sh {tmp_path}/go.sh",
        *change,
        "--pairs",
        1,
        *FLAGS,
        "--out",
        out := tmp_path / "trial",
    ]
    assert (cli(*arguments).code, cli(*arguments).code) == (0, 0)
    assert read(out / "report.json")["tracks"][0]["mean"] == 100
    assert [name for name, content in contents(out).items() if secret.encode() in content] == []
    (home / "skill").write_text("another")
    assert f"differs in {home}" in cli(*arguments).err


@pytest.mark.parametrize(("name", "words"), [("settings.json", "is no instruction file"), (None, "nothing to compare")])
def test_what_is_no_change_is_refused(cli, tmp_path, name, words):
    change = ["--with", folder(tmp_path, settings_json="{}") / name] if name else []
    done = cli("compare", TINY, "--entrant", "true", *change, *FLAGS, "--out", tmp_path / "trial")
    assert (done.code, words in done.err) == (2, True)


def test_calls_are_counted_once_and_a_denial_is_named():
    def used(name, call, arguments, is_error=False):
        return [
            {"type": "tool_use", "id": call, "name": name, "input": arguments},
            {"type": "tool_result", "tool_use_id": call, "is_error": is_error},
        ]

    parts = SetUpParts(
        {"CLAUDE.md": "# Title\n\nThe longest\t line"},
        {"careful": "Takes care", "idle": "Unseen"},
        ["my-memory", "broken"],
    )
    watch, tools, turns = (
        RequestWatch(parts),
        [{"name": "mcp__my-memory__read"}, {"name": "mcp__found__read"}],
        used("mcp__found__read", "0", {}),
    )
    for new in ([], used("Skill", "1", {"skill": "careful"}), used("mcp__my-memory__read", "2", {}, True), []):
        watch.take({"system": "<The longest line> Takes care", "tools": tools, "messages": (turns := turns + new)})
    assert watch.loading().lines() == [
        "CLAUDE.md reached the model",
        "the skill careful was offered, and used 1 time",
        "the skill idle never reached the model",
        "the MCP server broken never reached the model",
        "the MCP server found was offered, and used 0 times",
        "the MCP server my-memory was offered, and used 1 time",
        "1 call of mcp__my-memory__read failed or was denied",
    ]


def test_without_a_meter_it_is_unknown(cli, tmp_path):
    trial = Trial(tmp_path, "true", "--start-from", folder(tmp_path / "lane", AGENTS_md=ADVICE)).finish(cli)
    assert "whether AGENTS.md loaded is unknown" in trial.done.out


EXPORTED = {"AWS_SECRET_ACCESS_KEY": "aws", "AWS_REGION": "eu", "AZURE_API_KEY": "azure", "VERTEXAI_PROJECT": "ours"}


@pytest.mark.parametrize(
    ("agent", "model", "switch", "passed"),
    [
        ("claude-code", None, None, []),
        ("claude-code", None, "CLAUDE_CODE_USE_BEDROCK", ["AWS_SECRET_ACCESS_KEY", "AWS_REGION"]),
        ("opencode", "amazon-bedrock/x", None, ["AWS_SECRET_ACCESS_KEY", "AWS_REGION"]),
        ("aider", "azure/x", None, ["AZURE_API_KEY"]),
        ("mini-swe-agent", "vertex_ai/x", None, ["VERTEXAI_PROJECT"]),
    ],
)
def test_a_clouds_login_reaches_only_a_tool_that_uses_it(monkeypatch, agent, model, switch, passed):
    for name, value in {**EXPORTED, "ANTHROPIC_API_KEY": "key", **({switch: "1"} if switch else {})}.items():
        monkeypatch.setenv(name, value)
    spec = RunSpec(entrant=Entrant(agent=Agent(find_recipe(agent), model)), isolation=Isolation(False))
    assert [name for name in EXPORTED if name in spec.entrant.variables] == passed
    assert bool(why_unmetered(spec)) == bool(passed)


@pytest.mark.parametrize("agent", ["opencode", "aider", "mini-swe-agent"])
def test_a_gateways_key_never_travels_without_its_base_url(monkeypatch, agent):
    for name, value in {"ANTHROPIC_API_KEY": "a", "GEMINI_API_KEY": "g", "GOOGLE_GENERATIVE_AI_API_KEY": "g"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://gateway.example/")
    entrant = Entrant(agent=Agent(find_recipe(agent)), settings={"GOOGLE_GEMINI_BASE_URL": "https://other.example"})
    found = [entrant.variables[name] for name in ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "GEMINI_API_BASE")]
    assert found == ["https://gateway.example", "https://gateway.example", "https://other.example/v1beta"]
