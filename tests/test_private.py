"""A change arrives whole, and none of its secrets or the operator's paths is published."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from campaigns import Experiment
from entrants import Trial, contents
from support import FLAGS, edit, read
from tiny import COPYING, TINY

from m2000.system.logins import is_secret_setting, secrets_in_settings
from m2000.system.places import state_folder

pytestmark = pytest.mark.long

KEY, TOKEN, OTHER = "sk-made-up-0123456789", "made-up-token", "m0-9f8e7d6c5b4a3210"


def files(folder, texts):
    for name, text in texts.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return Path(folder)


def git(*arguments, folder="."):
    identity = ["-c", "user.name=a", "-c", "user.email=a@a.invalid"]
    return subprocess.check_output(["git", *identity, *map(str, arguments)], cwd=folder, text=True)


def published(folder):
    """Every byte of the folder, with what its bundles hold."""
    found = b"".join(contents(folder).values())
    for number, bundle in enumerate(Path(folder).rglob("game.bundle")):
        git("clone", "-q", bundle, clone := Path(f"{folder}-clone-{number}"))
        found += git("log", "-p", "--all", folder=clone).encode()
        shutil.rmtree(clone)
    return found.decode(errors="replace")


def said(side, phase="03-recovery"):
    return Path(f"trial/runs/pair-1/{side}/phases/{phase}/stdout.log").read_text()


@pytest.fixture
def compare(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MY_KEY", KEY)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    files("notes", {"AGENTS.md": "Take care."})

    def call(*flags, entrant=("--entrant", "sh ./agent.sh")):
        options = ["--with", "notes", "--pairs", 1, "--out", "trial", "--no-capture", "--pass-env", "MY_KEY"]
        return cli("compare", TINY, *entrant, *options, *flags, *FLAGS)

    return call


def test_secrets_reach_the_entrant_and_nothing_that_is_published(compare, cli, tmp_path):
    server = f'{{"env": {{"MEMORY_API_KEY": "{OTHER}"}}}}'
    files("notes", {".env": f"MY_KEY={KEY}\n", ".mcp.json": server, "hint.md": f"Use {KEY}.", "mine.md": "personal"})
    source = f"""{COPYING}; cat .env .mcp.json hint.md; echo "$SERVICE_TOKEN $1 $DATABASE"; cp .mcp.json copy
    cat .env .mcp.json hint.md mine.md | wc -c; echo ${{#SERVICE_TOKEN}} ${{#1}}"""
    files(".", {"agent.sh": source, ".gitignore": "state/\nnotes/mine.md\n.env\n*.log\n"})
    git("init", "-q")
    settings = ["--env", f"SERVICE_TOKEN={TOKEN}", "--env", "DATABASE=postgres://me:pa55-w0rd@db.invalid/x"]
    done = compare(*settings, entrant=["--entrant", f"sh ./agent.sh --api-key={OTHER}x"])
    assert (done.code, ".env, .mcp.json, hint.md, mine.md" in done.err) == (0, True), done.err
    size = sum(len(Path("notes", name).read_bytes()) for name in (".env", ".mcp.json", "hint.md", "mine.md"))
    assert said("B").split()[-3:] == [str(size), str(len(TOKEN)), str(len(OTHER) + 11)]
    text = published("trial")
    assert [each for each in (KEY, TOKEN, OTHER, "pa55-w0rd", "personal", str(tmp_path)) if each in text] == []
    assert read("trial/report.json")["pairs"][0]["status"] == "valid"

    files("trial", {".env": "the operator's own"})
    git("add", "trial")
    git("commit", "-qm", "all")
    assert "trial/.env" not in git("ls-files")
    git("clone", "-q", ".", "clone")
    shutil.rmtree(state_folder())
    assert "follow from the campaign" in cli("verify", "clone/trial", *FLAGS).out


def test_a_recipes_secrets_and_paths_are_not_published(compare, tmp_path):
    files(".", {"tool.sh": 'echo "${#OWN_TOKEN}"'})
    recipe = f'name = "x"\nprogram = "sh"\nversion = "true"\ncommand = "OWN_TOKEN={TOKEN} sh {tmp_path}/tool.sh"'
    files(".", {"tool.toml": recipe})
    for _ in range(2):
        assert (done := compare(entrant=["--agent", "tool.toml"])).code == 0, done.err
    assert (said("A"), TOKEN in (text := published("trial")), str(tmp_path) in text) == ("13\n", False, False)


def test_the_same_command_goes_on_with_a_new_key_or_a_new_machine(compare, cli):
    files(".", {"agent.sh": '[ "$SERVICE_TOKEN" = renewed-token ] || exit 75; ls .env; true', "notes/.env": "A=1"})
    assert compare("--env", f"SERVICE_TOKEN={TOKEN}", "--retries", 0).code == 3
    shutil.rmtree(state_folder() / "private")
    done = cli("campaign", "run", "trial", *FLAGS)
    assert (done.code, "Export it as M2000_PRIVATE_2" in done.err, "lacks .env" in done.err) == (2, True, True)
    assert (done := compare("--env", "SERVICE_TOKEN=renewed-token")).code == 0, done.err
    assert (read("trial/report.json")["pairs"][0]["status"], said("B")) == ("valid", ".env\n")
    files("notes", {".env": "A=2"})
    assert "differs in notes" in compare("--env", "SERVICE_TOKEN=renewed-token").err
    assert "differs in env" in compare("--env", "OTHER_TOKEN=renewed-token").err


def test_a_campaign_that_was_written_by_hand_is_frozen_without_its_secrets(cli, tmp_path, monkeypatch):
    script = files(tmp_path / "my tools", {"agent.sh": 'echo "${#SERVICE_TOKEN}"'}) / "agent.sh"
    changes = {"lanes.1.entrant": f"sh '{script}'", "lanes.1.env": {"SERVICE_TOKEN": TOKEN, "COLOUR": "red"}}
    trial = Experiment(tmp_path / "campaign", pairs=1, scenario=TINY, changes=changes)
    cli("campaign", "freeze", trial.file)
    lane = read(trial.file)["lanes"][1]
    assert lane["entrant"] == "sh '${M2000_PRIVATE_2}/agent.sh'"
    assert lane["env"] == {"SERVICE_TOKEN": "${M2000_PRIVATE_1}", "COLOUR": "red"}
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another machine"))
    monkeypatch.setenv("M2000_PRIVATE_1", "1234")
    monkeypatch.setenv("M2000_PRIVATE_2", str(script.parent.rename(tmp_path / "moved")))
    assert trial.run().report().pairs[0].status == "valid"
    assert (trial.lane(1, "B") / "phases/03-recovery/stdout.log").read_text() == "4\n"
    assert [each for each in (TOKEN, str(tmp_path)) if each in published(trial.folder)] == []


def test_a_lanes_ignored_files_need_not_be_published_with_it(tmp_path):
    trial = Experiment(tmp_path, b="cat $M2000_LANE/local.md", pairs=1, scenario=TINY)
    files(tmp_path / "B", {".gitignore": "local.md", "local.md": "mine"})
    report = trial.run().report()
    (tmp_path / "B/local.md").unlink()
    assert (trial.report(), (trial.lane(1, "B") / "phases/03-recovery/stdout.log").read_text()) == (report, "mine")


def whole_change(folder):
    texts = {".gitignore": "CLAUDE.local.md\nmemory/\n", "CLAUDE.local.md": "local", "memory/seed": "seed"}
    files(folder, {**texts, ".agents/skills/careful/SKILL.md": "skill", "target/release/server": "echo built"})
    (folder / "target/release/server").chmod(0o755)
    (folder / "inbox").mkdir()
    (folder / ".claude").mkdir()
    (folder / ".claude/skills").symlink_to(folder.absolute() / ".agents/skills")
    return folder


LOOKING = "echo $(cat CLAUDE.local.md memory/seed .claude/skills/careful/SKILL.md; target/release/server; ls -d inbox)"
WHOLE = "localseedskillbuilt inbox\n"


def test_a_change_arrives_whole_and_again_after_a_wipe(compare):
    whole_change(Path("notes"))
    files(".", {"agent.sh": f"{LOOKING} 2> /dev/null; ls memory/grown 2> /dev/null; touch memory/grown; true"})
    assert compare().code == 0
    assert [said("B", phase) for phase in ("01-first-build", "02-feedback", "03-recovery")] == [
        WHOLE,
        f"{WHOLE}memory/grown\n",
        WHOLE,
    ]
    assert (said("A").strip(), read("trial/runs/pair-1/B/result.json")["findings"]) == ("", [])
    assert os.readlink("trial/lanes/B/.claude/skills") == "../.agents/skills"


def test_starting_files_arrive_whole_also_in_a_phase_that_begins_again(cli, tmp_path):
    source = f'{LOOKING}; [ $phase != 2 ] || [ -z "$DOWN" ] || {{ rm -r target CLAUDE.local.md; exit 75; }}'
    trial = Trial(tmp_path, source, "--start-from", whole_change(tmp_path / "start"), "--retries", 0)
    assert cli(*trial.arguments, "--env", "DOWN=1").code == 3
    assert [trial.finish(cli).said(phase) for phase in (1, 2, 3)] == [WHOLE] * 3
    assert trial.git("ls-files").split() == [".agents/skills/careful/SKILL.md", ".claude/skills", ".gitignore"]


def test_a_folder_that_git_ignores_whole_is_still_committed(cli, tmp_path):
    git("init", "-q", folder=files(tmp_path, {".gitignore": "start/", "start/game.py": "x", "start/.env": "A=1"}))
    assert Trial(tmp_path, "true", "--start-from", tmp_path / "start").finish(cli).git("ls-files") == "game.py\n"


def test_a_link_out_of_the_change_is_refused_by_name(compare, tmp_path):
    files(".", {"agent.sh": "true", "elsewhere/SKILL.md": "skill"})
    Path("notes/skills").symlink_to("../elsewhere")
    done = compare()
    assert (done.code, "notes/skills: is a link that leaves" in done.err, Path("trial").exists()) == (2, True, False)


def test_links_in_the_files_for_home_are_followed(cli, tmp_path):
    files(tmp_path, {"dotfiles/tool/settings": "mine", "home/.keep": ""})
    (tmp_path / "home/.tool").symlink_to("../dotfiles/tool")
    assert Trial(tmp_path, "cat ~/.tool/settings", "--home-from", tmp_path / "home").finish(cli).said(3) == "mine"


def test_a_stored_campaign_with_a_linked_folder_stays_valid(tmp_path):
    trial = Experiment(tmp_path, pairs=1, scenario=TINY).run()
    edit(tmp_path / "trial.lock.json", {"privateFiles": ...})
    (tmp_path / "B/linked").symlink_to("../A")
    assert trial.report().pairs[0].status == "valid"


def test_a_results_folder_obeys_the_users_ignore_rules(cli, tmp_path):
    old = "# m2000 checks these files byte for byte.\n!*\n.DS_Store\n"
    files(tmp_path, {".gitignore": ".env\n*.json\n", "results/.env": KEY, "results/.gitignore": old})
    cli("results", "add", Trial(tmp_path / "own", "true").finish(cli).out, "--root", tmp_path, "--no-verify")
    git("init", "-q", folder=tmp_path)
    listed = git("ls-files", "--others", "--exclude-standard", "results", folder=tmp_path).split()
    assert listed == ["results/.gitattributes", "results/.gitignore", "results/results.json"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('{"apiKey": "k1k2k3k4k5k6", "model": "big-model-20260101"}', ["k1k2k3k4k5k6"]),
        ("tool --api-key abcdef123456 --model big-model-20260101", ["abcdef123456"]),
        ("Authorization: Bearer abcdef123456", ["abcdef123456"]),
        ("DB_PASSWORD='correcthorse' NOTES=docs/decisions-2026.md", ["correcthorse"]),
        ('{"key": "level_12_forest", "apiKey": "{env:OPENAI_API_KEY}", "token": "${TOKEN_2026_A}"}', []),
        ("OPENAI_API_KEY=$MY_KEY MAX_TOKENS=100000000 env_key=CODEX_API_KEY", []),
    ],
)
def test_what_counts_as_a_secret_in_settings(text, found):
    assert secrets_in_settings(text) == found


def test_what_counts_as_a_secret_setting():
    names = ["SERVICE_TOKEN", "apikey", "AWS_SECRET_ACCESS_KEY", "GH_PAT", "MAX_TOKENS", "MONKEY", "PATH"]
    assert [is_secret_setting(name, "value") for name in names] == [True] * 4 + [False] * 3
