"""The manual comes with the wheel, its examples are valid, and its rehearsal runs as it is written."""

import re
import tomllib

import pytest
from manual import blocks, shell
from support import FLAGS, ROOT, read

import m2000


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("readme", "m2000"),
        ("gate", "Gate a change in CI"),
        ("docs/EXPERIMENT_PROTOCOL.md#the-test", "The experiment protocol"),
        ("../results/agents-md/README.md", "Claude with and without an AGENTS.md"),
    ],
)
def test_a_page_is_found_by_its_name_or_by_a_link_to_it(cli, name, title):
    assert cli("manual", name).out.startswith(f"# {title}\n")
    assert re.search(rf"(?m)^  [a-z-]+ +{re.escape(title)}$", cli("manual").out)


def test_a_page_that_does_not_exist_gets_the_list(cli):
    done = cli("manual", "../pyproject.toml")
    assert (done.code, "instruction-file" in done.err) == (2, True)


def test_no_link_leaves_what_the_wheel_holds():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert all(place == f"m2000_manual/{source}" for source, place in wheel["force-include"].items())
    sources = [ROOT / source for source in wheel["force-include"]]
    shipped = {path.resolve() for source in sources for path in [source, *source.rglob("*")]}
    for page in (path for path in shipped if path.suffix == ".md" and path.name != "report.md"):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).resolve() in shipped, (page, target)


@pytest.mark.long
def test_the_rehearsal(tmp_path):
    rehearsal, _, viewing = blocks("docs/comparing.md", "sh")[-1].rstrip().rpartition("\n")
    shell(" ".join([rehearsal, *FLAGS]), tmp_path)  # the flags go to its last command, the replay
    report = read(tmp_path / viewing.split()[-1] / "report.json")
    assert (report["rung"], report["tracks"][0]["mean"] > 30) == ("calibration only", True)


def test_the_examples_are_valid(tmp_path):
    examples = {
        "agent.toml": blocks("docs/extending.md", "toml"),
        "usage.json": blocks("docs/agents.md", "json"),
        "bank.json": blocks("docs/scenarios.md", "json"),
    }
    for name, [text] in examples.items():
        (tmp_path / name).write_text(text)
        assert m2000.validate(tmp_path / name) == name.partition(".")[0]
    assert shell(f"python3 - <<'END'\n{blocks('docs/files-and-api.md', 'python')[0]}END", ROOT).startswith("True 97.")
