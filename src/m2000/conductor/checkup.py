"""Trying what a run will need, before anything is spent. Each check raises `BenchmarkFault`, with the remedy."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from m2000.agents.prices import has_price
from m2000.agents.recipe import Agent
from m2000.conductor.entrant.command import require_program, require_writable_outputs
from m2000.conductor.entrant.context import PACKET_FOLDER, Context, new_home
from m2000.conductor.entrant.environment import entrant_launch
from m2000.conductor.entrant.meter_choice import why_unmetered
from m2000.conductor.entrant.missing import failed_for_want_of, named_but_not_shown
from m2000.conductor.entrant.outputs import collect_outputs
from m2000.conductor.entrant.process import CommandEntrant
from m2000.conductor.entrant.spec import Isolation, RunSpec
from m2000.conductor.entrant.turn import OpenTurn
from m2000.conductor.opening import Assignment
from m2000.conductor.stored.folder import ANSWER_NAME
from m2000.conductor.task.parts import PROMPT, Task
from m2000.conductor.task.scenario import ConductedScenario
from m2000.conductor.workspace.history import EXCLUDED
from m2000.documents.problems import InputError, bad_input
from m2000.documents.scores.usage import Usage, dollars
from m2000.games.build import require_visible, run_build, rust_version
from m2000.games.errors import BuildError
from m2000.games.source import GameSource
from m2000.system.faults import BenchmarkFault
from m2000.system.files import read_plain, require_space, write_texts
from m2000.system.git import LEAST_GIT, Git
from m2000.system.places import plain_environment, scratch_folder
from m2000.system.processes import Finished, exit_words, new_job, run_bounded
from m2000.system.scrub import Scrubber
from m2000.system.trees import scratch

VERSION_SECONDS = 120.0

_PROBE = "m2000-doctor"
_PROMPT = f"This is a test of your tools. Copy the one line of .m2000/inputs/{_PROBE}.md into .m2000/answer.json.\n"


def check_git() -> str:
    with scratch(scratch_folder()) as folder:
        require_space(folder)
        version = Git.create(folder / "git").text("--version")
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < LEAST_GIT:
        raise BenchmarkFault(f"{version} is too old; install {'.'.join(map(str, LEAST_GIT))} or later")
    return version


def check_game_program(program: str, sandboxed: bool) -> str:
    """The program's version, as a judged game gets it."""
    with GameSource(Path.mkdir, sandboxed, scratch_folder()).checkout() as game:
        if program == "cargo":
            return rust_version(game)
        if not shutil.which(program, path=game.env["PATH"]):
            raise BenchmarkFault(f"{program} is not on the PATH, and games need it; install it")
        require_visible(program, game)
        return _first_line(
            run_bounded(game.playing([program, "--version"]), VERSION_SECONDS, 4000),
            program,
            RunSpec(isolation=Isolation(sandboxed=False)),
        )


def check_rust_build(sandboxed: bool) -> str:
    """Build a small program, since a compiler is of no use without a linker."""
    files = {"Cargo.toml": '[package]\nname = "probe"\nversion = "0.1.0"\n', "src/main.rs": "fn main() {}\n"}
    with GameSource(partial(write_texts, files=files), sandboxed, scratch_folder()).checkout() as game:
        try:
            run_build(game, ["cargo", "build", "--quiet"])
        except BuildError as error:
            raise BenchmarkFault(f"{' '.join(str(error).split())[:300]}; install a C linker, such as gcc") from None
        return max(game.compilers)


@contextmanager
def _trial_context(spec: RunSpec) -> Iterator[Context]:
    with scratch(scratch_folder()) as folder:
        new_home((context := Context(folder)).home, spec.set_up)
        context.begin_try()
        yield context


def check_shell(spec: RunSpec) -> str:
    """A login shell must find what the entrant's own does."""
    with _trial_context(spec) as context:
        launch = entrant_launch("sh -lc 'command -v git && command -v python3'", context, spec)
        _first_line(
            run_bounded(launch, VERSION_SECONDS, 4000), "the entrant's shell, looking for git and python3,", spec
        )
    return "finds git and python3"


def check_command(spec: RunSpec) -> str:
    """The command is not started, since that could cost money. It is read, with the scripts that it names."""
    try:
        require_program(spec.entrant.shell_command, None, "")
        if spec.isolation.sandboxed:
            require_writable_outputs(spec.entrant.shell_command, "")
    except InputError as error:
        raise BenchmarkFault(f"it {error}") from None
    if missing := list(named_but_not_shown(spec)):
        raise BenchmarkFault(". ".join(missing))
    return "the paths that it names are there"


def check_agent(agent: Agent, spec: RunSpec) -> str | None:
    """The tool's version, as it starts for an entrant."""
    recipe = agent.recipe
    if not shutil.which(recipe.program, path=plain_environment()["PATH"]):
        remedy = f"install it with `{recipe.install}`" if recipe.install else "install it"
        raise BenchmarkFault(f"{recipe.program} is not on the PATH; {remedy}")
    with _trial_context(spec) as context:
        done = run_bounded(entrant_launch(agent.version_command, context, spec), VERSION_SECONDS, 20_000)
    _first_line(done, f"`{agent.version_command}`", spec)
    return (
        found[0]
        if (found := re.search(r"\d+\.\d+[\w.+-]{0,40}(?<!\.)", done.stdout.decode(errors="replace")))
        else None
    )


def check_model(agent: Agent, spec: RunSpec) -> str:
    """One short task, which costs a few tokens: the model must read from the packet, and write an answer."""
    with _trial_context(spec) as context:
        Git.create(context.workspace / ".git", context.workspace)
        files = {PROMPT: _PROMPT, f"inputs/{_PROBE}.md": f'"{(word := new_job())}"\n'}
        write_texts(context.workspace, {".git/info/exclude": EXCLUDED})
        write_texts(context.packet, files)
        outcome = CommandEntrant(spec)(OpenTurn(context, new_job(), 300, 1, _PROMPT))
        answer = read_plain(context.folder, f"game/{PACKET_FOLDER}/{ANSWER_NAME}", 1000) or b""
        usage = collect_outputs(context, Scrubber({})).usage or Usage()
    remedies = {
        "login": f"the login was refused; set {' or '.join(agent.recipe.secrets[:2]) or 'a key'}, or use --home-from",
        "credit": "the credit at the provider is used up",
        "provider": "the provider failed; try again later",
        "set-up": "the tool failed before its model answered; check --model and --agent-arg",
    }
    if outcome.failure or word.encode() not in answer:
        problem = remedies.get(outcome.failure or "", "the model could not copy a line from the packet to its answer")
        raise BenchmarkFault(f"{problem} ({outcome.words})")
    return f"reads the packet and answers; that took {usage.tokens or 'unknown'} tokens, cost {dollars(usage.cost_usd)}"


def check_machine(task: Task, scenario: ConductedScenario, sandboxed: bool) -> None:
    check_git()
    for program in task.needs(scenario):
        check_game_program(program, sandboxed)


def check_entrant(spec: RunSpec) -> str | None:
    """Returns the version of its agent tool, if it has one."""
    if spec.isolation.sandboxed:
        require_writable_outputs(spec.entrant.shell_command, "the entrant")
    _check_limit_on_cost(spec)
    return check_agent(spec.entrant.agent, spec) if spec.entrant.agent else None


def _check_limit_on_cost(spec: RunSpec) -> None:
    """Refuse a limit that cannot be kept, before anything is spent. The meter checks each request by itself."""
    agent, reason = spec.entrant.agent, why_unmetered(spec)
    if (
        spec.limits.max_cost is None
        or not agent
        or not reason
        or any(rule.cost_usd or rule.model for rule in agent.recipe.usage)
    ):
        return
    if not (agent.recipe.usage and agent.model and has_price(agent.model)):
        message = f"cannot be kept: {agent.recipe.name} reports no cost, and it is not metered, as {reason}"
        raise bad_input("", message, "Name a --model that has a list price, or leave the limit out", "--max-cost")


def checked(assignment: Assignment, spec: RunSpec) -> RunSpec:
    """Do the checks that cost nothing. Returns the specification with the agent's version."""
    check_machine(assignment.task, assignment.scenario, spec.isolation.sandboxed)
    spec = spec.hiding(assignment.task.hidden)
    return replace(spec, entrant=replace(spec.entrant, agent_version=check_entrant(spec)))


def _first_line(done: Finished, subject: str, spec: RunSpec) -> str:
    words = (done.stderr or done.stdout if done.status != 0 else done.stdout).decode(errors="replace").strip()
    if done.status != 0:
        ending = "ran out of time" if done.status is None else f"failed ({exit_words(done.status)})"
        remedy = (
            "It must start with a new HOME, and sees few of your files; give it more with --show, --env or --home-from"
        )
        if lacking := failed_for_want_of(spec, words, any_path=True):
            remedy = lacking[0].upper() + lacking[1:]
        raise BenchmarkFault(f"{subject} {ending}: {' '.join(words.split())[-300:]}. {remedy}")
    return words.partition("\n")[0]
