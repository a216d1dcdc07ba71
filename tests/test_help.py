"""Every command's help, and every command line that the docs show."""

import re
import shlex

import pytest
import typer
from manual import blocks
from support import ROOT

from m2000.cli import build_app

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/README.md")]


def commands(command=None, path=()):
    command = command or typer.main.get_command(build_app([]))
    yield path, command
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, name))


COMMANDS = dict(commands())


def assert_fits(line):
    """The line names a command, and only options that it has."""
    words = shlex.split(line.replace("\\\n", " ").partition(" | ")[0], comments=True)[1:]
    path = max((path for path in COMMANDS if tuple(words[: len(path)]) == path), key=len)
    known = {name for option in COMMANDS[path].params for name in (*option.opts, *option.secondary_opts)}
    assert path, line
    assert {word for word in words if re.fullmatch(r"--[\w-]+", word)} <= {*known, "--help"}, line


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_each_help_has_an_example(cli, path):
    done = cli(*path, "--help")
    assert (done.code, "Example: m2000" in done.out) == (0, True)
    assert_fits(re.search("Example: (.*)", COMMANDS[path].help)[1])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_docs_name_real_commands_and_files(page):
    text = page.read_text(encoding="utf-8")
    for block in blocks(page, "sh"):
        for line in re.findall(r"^m2000 (?:.*\\\n)*.*", block, re.MULTILINE):
            assert_fits(line)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_help_leads_with_what_a_newcomer_needs(cli):
    listed = cli("--help").out.partition("Start here:")[2]
    names = re.findall(r"(?m)^  ([a-z]+)  ", listed)
    assert (names[:3], sorted(names)) == (["demo", "doctor", "compare"], sorted(COMMANDS[()].commands))
    assert names[-4:] == re.findall(r"(?m)^  ([a-z]+)  ", listed.partition("The 28-check task:")[2])
