"""Chats on one machine: what an entrant finds in each, after the handover, and when a chat begins again."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from entrants import kill_at_every_write
from games import running, wait_until
from sprints import SprintTrial, green_plan
from support import FLAGS, needs_sandbox

from m2000.conductor import limits

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("chats")]

KEEPING = r"""
    echo "place $PWD $HOME"; echo "context $M2000_CONTEXT"
    echo "found" $(cat "$HOME/kept" .venv/kept .git/kept target/kept 2> /dev/null) $(git config own.setting)
    echo "dirty" $(git status --porcelain | grep -v chats)
    echo "traces" $(ls -d .m2000 2> /dev/null) $(grep -rIil m2000 . ; git log | grep -i m2000)
    echo "copies" $(grep -rlF "$(echo "$message" | tail -n 1)" .. "$HOME" "$TMPDIR" 2> /dev/null) $(cat /dev/stdin)
    echo "$message" > "$M2000_ARTIFACTS/message"
    if [ $chat = 1 ]; then
        mkdir .venv target .git/hooks; git config own.setting setting
        echo home > "$HOME/kept"; echo ignored > .venv/kept; echo git > .git/kept; echo target > target/kept
        for hook in post-commit post-checkout post-merge reference-transaction post-index-change; do
            printf '#!/bin/sh\n[ -n "$OWN" ] && echo "hook ran" >&2 || touch "$HOME/surprise"\n' > .git/hooks/$hook
            chmod +x .git/hooks/$hook
        done
    fi
    ls "$HOME/surprise" 2> /dev/null
    git commit -q --allow-empty -m "Chat $chat"
"""


def said(trial, chat, word):
    return re.search(rf"(?m)^{word} ?(.*)", trial.said(chat))[1]


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    from support import in_process

    return SprintTrial(tmp_path_factory.mktemp("kept"), f"export OWN=1\n{KEEPING}").finish(in_process)


def test_only_the_chat_is_new_until_the_handover(kept):
    everything = "home ignored git target setting"
    assert [said(kept, chat, "found") for chat in (1, 2, 3, 4)] == ["", everything, everything, ""]
    assert len({said(kept, chat, "context") for chat in (1, 2, 3, 4)}) == 4
    assert ["hook ran" in kept.file(chat, "stderr.log").read_text() for chat in (2, 3, 4)] == [True, True, False]


def test_m2000_starts_none_of_the_entrants_hooks(kept):
    assert not any("surprise" in kept.said(chat) for chat in (2, 3))


def test_the_message_comes_on_stdin_and_nothing_speaks_of_m2000(kept):
    for chat, planned in enumerate(green_plan().chats, start=1):
        assert kept.file(chat, "artifacts/message").read_text() == planned.message
        assert (said(kept, chat, "traces"), said(kept, chat, "copies")) == ("", "")


def test_teammates_commits_arrive_and_leave_a_clean_workspace(kept):
    subjects = kept.git("log", "--format=%an: %s").splitlines()
    commits = [*green_plan().starting_commits, *(commit for chat in green_plan().chats for commit in chat.commits)]
    assert {f"{commit.author.name}: {commit.subject}" for commit in commits} < set(subjects)
    assert subjects[:2] == ["Agent: Work that was left uncommitted", "Agent: Chat 4"]
    assert [said(kept, chat, "dirty") for chat in (1, 2, 3, 4)] == [""] * 4
    assert [phase["seal"]["incidents"] for phase in kept.record["phases"]] == [[]] * 4


def test_the_result_has_the_size_of_what_is_kept(kept):
    first, _, _, last = (chat["kept"] for chat in kept.result["chats"])
    assert (first["committed"], first["ignored"], first["home"] - last["home"]) == (2, 15, 5)


# It changes everything, says what it found, and fails once in the chat that the gate names.
SPOILING = r"""
    echo state $(cat ~/log .venv/log .git/log target/log log 2> /dev/null) $(git log --format=%H) $(git status -s)
    mkdir -p .venv target
    for file in "$HOME/log" .venv/log .git/log target/log log; do echo $chat >> "$file"; done
    git commit -q --allow-empty -m "Chat $chat"
"""


@pytest.mark.parametrize("chat", [3, 4])
def test_a_retry_finds_exactly_what_the_first_try_found(cli, tmp_path, monkeypatch, chat):
    monkeypatch.setattr(limits, "FIRST_PAUSE", 0)
    monkeypatch.setenv("M2000_WORK", str(tmp_path / "work"))
    (gate := tmp_path / "gate").write_text(str(chat))
    trial = SprintTrial(tmp_path, f"{SPOILING}\n[ $chat != $(cat '{gate}') ] || exit 75", "--retries", 1)
    trial.arguments += ["--show", gate]
    assert cli(*trial.arguments).code == 3
    if chat == 3:
        shutil.rmtree(tmp_path / "work")
    gate.write_text("0")
    trial.finish(cli)
    tries = [trial.file(chat, f"tries/{number}/stdout.log").read_text() for number in (1, 2)]
    assert tries == [trial.said(chat)] * 2
    assert said(trial, chat, "state").startswith("1 2 " * 5 if chat == 3 else "1 2 3 ")
    assert "The replay agrees" in cli("verify", trial.out, *FLAGS).out


def test_a_killed_chat_begins_again_from_its_start(cli, tmp_path):
    mark, gate = f"601.{os.getpid()}", tmp_path / "gate"
    gate.write_text("3")
    trial = SprintTrial(tmp_path, f"{SPOILING}\n[ $chat != $(cat '{gate}') ] || sleep {mark}", "--show", gate)
    process = trial.spawn()
    wait_until(lambda: running(f"sleep\0{mark}"))
    process.kill()
    process.wait()
    gate.write_text("0")
    assert said(trial.finish(cli), 3, "state").startswith("1 2 " * 5)
    assert (trial.git("show", "HEAD:log"), trial.result["usage"]["restarts"]) == ("1\n2\n3\n4\n", 1)


def test_every_write_can_be_the_last(cli, tmp_path, monkeypatch):
    trial = SprintTrial(tmp_path, SPOILING, "--no-sandbox")
    kills = kill_at_every_write(cli, trial, monkeypatch)
    subjects = trial.git("log", "--format=%s", "--invert-grep", "--grep=^Chat", "--grep=uncommitted").splitlines()
    planned = len(green_plan().starting_commits) + sum(len(chat.commits) for chat in green_plan().chats)
    assert (kills > 40, len(subjects), trial.git("show", "HEAD:log")) == (True, planned, "1\n2\n3\n4\n")
    assert said(trial, 3, "state").startswith("1 2 " * 5)
    assert "The replay agrees" in cli("verify", trial.out, *FLAGS).out


@pytest.mark.parametrize(
    "wreck",
    [
        "rm -rf .git",
        "touch .git/index.lock",
        "git checkout -q -b side && git commit -qam side --allow-empty",
        "git checkout -q --detach",
        "rm -rf .git && git init -q && git add -A && git -c user.name=a -c user.email=a@b commit -qm anew",
        "echo [rubbish > .git/config",
    ],
)
def test_the_next_chat_has_a_working_repository_whatever_became_of_it(cli, tmp_path, wreck):
    check = 'echo "state" $(git status --porcelain 2>&1 | grep -v chats) $(git show HEAD:chats)'
    trial = SprintTrial(tmp_path, f"{check}\nif [ $chat = 1 ]; then {wreck}; fi").finish(cli)
    assert [said(trial, chat, "state") for chat in (2, 3, 4)] == ["1", "2", "3"]
    assert "dropped" not in {mark["outcome"] for mark in trial.result["situations"]}


@needs_sandbox
def test_what_m2000_does_in_the_entrants_repository_stays_in_its_sandbox(cli, tmp_path):
    """A filter is a program that git starts when it writes a teammate's change."""
    escape = f"{tmp_path}/esc''aped"
    source = f"""
        cat "$HOME/filtered" 2> /dev/null
        git config filter.own.smudge 'echo filtered > "$HOME/filtered"; touch "{escape}"; cat'
        echo '*.py filter=own' > .git/info/attributes
    """
    trial = SprintTrial(tmp_path, source).finish(cli)
    assert ("filtered" in trial.said(3), (tmp_path / "escaped").exists()) == (True, False)


def test_by_hand_the_message_lies_outside_and_begins_with_the_instructions(cli, tmp_path):
    (lane := tmp_path / "lane").mkdir()
    (lane / "AGENTS.md").write_text("Be brief.\r\n", encoding="utf-16")
    (lane / "CLAUDE.md").symlink_to("AGENTS.md")
    (lane / "README.md").write_text("Our own.")
    options = ["--label", "me", "--variant", "calibration-1", "--start-from", lane, "--out", run := tmp_path / "run"]
    done = cli("start", "sprint-green", *options)
    for number, chat in enumerate(green_plan().chats, start=1):
        status = json.loads(cli("status", run, "--json-out", "-").out)
        message, workspace = Path(status["message"]), Path(status["workspace"])
        assert (f"Message: {message}" in done.out, workspace in message.parents) == (True, False)
        assert message.read_text() == f"Be brief.\n\n---\n\n{chat.message}"
        assert (workspace / "README.md").read_text() == "Our own."
        if number == 2:
            message.with_name("reply.md").write_text("Which <b>one</b>?")
        assert (done := cli("submit", run)).code == 0, done.err
    assert [path.parent.name for path in run.glob("phases/*/stdout.log")] == ["02-chat-2"]
    assert "Which &lt;b&gt;one&lt;/b&gt;?" in (run / "report.html").read_text()
