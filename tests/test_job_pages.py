"""The page for each job is run as it is written, on one pair of the shortest sprint.

`make test-agents` runs each with the real tool against a mock of its provider, and `make test-long` with a stand-in.
"""

import re

import pytest
from manual import blocks, shell
from provider import Provider
from support import needs_sandbox, read

pytestmark = needs_sandbox

# It passes the doctor's test of the model, and otherwise leaves the game as it finds it.
STAND_IN = """
name = "stand-in"
program = "sh"
version = "echo 1.0"
command = '''
grep -q 'test of your tools' && cat .m2000/inputs/*.md > .m2000/answer.json
echo '{"cost": 0.25}'
'''
[[usage]]
when = { cost = "" }
covers = "phase"
costUsd = ["cost"]
"""


class Obliging(Provider):
    """It passes the doctor's test of the model, and ends every other chat at once."""

    def next_move(self, body, text):
        is_doctor = "test of your tools" in text
        return super().next_move(body, text) if is_doctor else "Done."


class Reader:
    """`changes` holds the words that stand in for those of the page."""

    def __init__(self, folder, changes, has_real_tools):
        self.folder, self.changes, self.has_real_tools = folder, changes, has_real_tools

    def follows(self, *steps):
        script = re.sub(r"(?m)^m2000 compare sprint-blue", "m2000 compare sprint-green --pairs 1", "".join(steps))
        script = re.sub(r"(?m)^m2000 (compare|run) ", r"\g<0>--no-capture ", script)
        for words, others in self.changes.items():
            script = script.replace(words, others)
        return shell(script, self.folder)

    def was_offered(self, trial):
        """What reached the candidate's model."""
        parts = read(self.folder / trial / "runs/pair-1/B/result.json")["loading"]["parts"]
        return {part["name"] for part in parts if part["reached"]}


@pytest.fixture(
    params=[pytest.param("stand-in", marks=pytest.mark.long), pytest.param("real", marks=pytest.mark.agents)]
)
def reader(request, tmp_path, monkeypatch):
    if request.param == "stand-in":
        (tmp_path / "stand-in.toml").write_text(STAND_IN)
        changes = {f"--agent {name}": "--agent stand-in.toml" for name in ("claude-code", "aider")}
        changes |= {"claude plugin": "echo", "m2000 doctor --agent stand-in.toml --with": ": it has no model to reach"}
        yield Reader(tmp_path, changes, has_real_tools=False)
        return
    with Obliging() as provider:
        settings = {"ANTHROPIC_API_KEY": "made-up-key", "ANTHROPIC_BASE_URL": provider.address}
        for name, value in (settings | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}).items():
            monkeypatch.setenv(name, value)
        yield Reader(tmp_path, {"http://127.0.0.1:8080": provider.address}, has_real_tools=True)
        provider.shutdown()


def test_an_instruction_file_and_publishing_its_comparison(reader):
    said = reader.follows(*blocks("docs/instruction-file.md", "sh"), *blocks("docs/results.md", "sh"))
    assert said.count("You may publish: In 1 paired run") == 2
    assert (reader.folder / "results/leaderboard.md").read_text().count("| replayed |") == 2
    assert len(list(reader.folder.glob("site/*/*/index.html"))) == 3
    assert len((reader.folder / "runs.csv").read_text().splitlines()) == 9
    if reader.has_real_tools:
        assert reader.was_offered("against-notes") == {"AGENTS.md"}


def test_a_skill_and_a_plug_in(reader):
    reader.changes["--out skill-trial"] = "--out skill-trial --summary summary.md"
    said = reader.follows(*blocks("docs/skill.md", "sh"))
    assert said.count("You may publish: In 1 paired run") == 2
    if reader.has_real_tools:
        assert reader.was_offered("skill-trial") == reader.was_offered("plug-in-trial") == {"keep-notes"}
        assert "keep-notes was offered, and used 0 times" in (reader.folder / "summary.md").read_text()


def test_a_memory_server(reader):
    said = reader.follows(*blocks("docs/memory-server.md", "sh"))
    assert ("You may publish: In 1 paired run" in said, "360 chats" in said) == (True, True), said
    if reader.has_real_tools:
        assert reader.was_offered("memory-trial") == {"AGENTS.md", "memory"}


def test_a_gate(reader):
    [step] = blocks("docs/gate.md", "sh")
    said = reader.follows(
        "echo Be brief. > old.md; echo Be careful. > new.md\n", step.rstrip(), " 2>&1 || echo exit $?"
    )
    assert ("Lane B fails the gate" in said, said.endswith("exit 1\n")) == (True, True)


def test_a_local_model(reader):
    server, *steps = blocks("docs/local-model.md", "sh")
    assert "--host 127.0.0.1 --port 8080" in server
    assert "You may publish: In 1 paired run" in reader.follows(*steps)
