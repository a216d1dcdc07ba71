"""An agent recipe: a TOML file that says how to start a tool, and where its output has what."""

import json
import re
import shlex
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from m2000.documents.base import Document, Part, pattern
from m2000.documents.loader import load_data
from m2000.documents.parsing import read_bytes
from m2000.documents.problems import Fault, bad_input

RECIPES = Path(__file__).with_name("recipes")
NAMES = sorted(path.stem for path in RECIPES.glob("*.toml"))

Variable = Annotated[str, pattern(r"^[A-Za-z_]\w*$", "Write the name of an environment variable")]
Signal = Literal["working", "outage", "login", "refusal"]
"""The model answered; the provider failed; it refused the login; or it refused the request, as too long or wrong."""


class Rule(Part):
    """It applies to an event if each path of `when` leads to a value in which that regular expression is found.

    An event is a line of JSON from the tool, or `{"line": TEXT}` for any other line. The last is
    `{"exitStatus": N}`. A path is keys with dots between. `*` stands for every entry, and `parent` for the event whose
    list this one came from. `key` is the name of an entry of an object.
    """

    when: dict[str, str]


class SignalRule(Rule):
    means: Signal


class UsageRule(Rule):
    """Each amount is the sum of its paths, less those with a minus before them.

    For each amount, the first rule that finds it counts.
    """

    covers: Literal["call", "phase", "chat"] = Field(description="Calls are added up. Otherwise the last event counts.")
    id: str | None = Field(default=None, description="Where a call's id is, if the tool reports it more than once.")
    input_tokens: list[str] = []
    cached_tokens: list[str] = []
    cache_write_tokens: list[str] = Field(default=[], description="Of the input. They have a price of their own.")
    hour_cache_write_tokens: list[str] = Field(default=[], description="Those of them that are cached for an hour.")
    output_tokens: list[str] = []
    cost_usd: list[str] = []
    model: str | None = None
    per_request: bool = Field(default=False, description="Whether each report is of one request, and priced as one.")
    partial: bool = Field(default=False, description="Whether it is known to count too little.")


class StepRule(Rule):
    """Where an event has a part of the transcript."""

    message: str | None = None
    joins: bool = Field(default=False, description="Whether the message goes on from the one before.")
    reasoning: str | None = None
    call_id: str | None = None
    tool: str | None = None
    arguments: str | None = None
    result: str | None = None
    failed: bool = Field(default=False, description="Whether the result is that of a call which failed or was denied.")


class Recipe(Document):
    """`command` is a shell script. It gets the prompt on stdin, and the user's extra arguments as "$@".

    $M2000_MODEL is the model, if one was chosen. $M2000_RESUME is set if an earlier phase left a chat to go on with.
    """

    noun: ClassVar[str] = "agent recipe"

    name: Annotated[str, Field(pattern=r"^[\w.-]{1,60}$")]
    program: Annotated[str, Field(pattern=r"^[^\x00]+$", description="What must be installed.")]
    install: str = Field(default="", description="The command that installs it.")
    version: str | None = Field(default=None, description="A command that prints its version. Default: --version.")
    command: Annotated[str, Field(pattern=r"^[^\x00]+$", max_length=50_000)]
    secrets: list[Variable] = Field(default=[], description="Passed on when they are set, and kept out of the run.")
    settings: list[Variable] = Field(default=[], description="Passed on when they are set.")
    metered: bool = Field(default=False, description="Whether the tool follows base URLs such as OPENAI_BASE_URL.")
    files: list[str] = Field(default=[], description="Files in $M2000_OUTPUT that hold more events.")
    lists: list[str] = Field(default=[], description="Paths of lists or objects whose entries are events too.")
    signals: list[SignalRule] = Field(default=[], description="The first that applies counts.")
    usage: list[UsageRule] = []
    steps: list[StepRule] = []

    def faults(self) -> Iterator[Fault]:
        lists: dict[str, Sequence[Rule]] = {"signals": self.signals, "usage": self.usage, "steps": self.steps}
        for name, rules in lists.items():
            for index, (path, expression) in ((n, test) for n, rule in enumerate(rules) for test in rule.when.items()):
                try:
                    re.compile(expression)
                except re.error as error:
                    yield Fault((name, index, "when", path), f"is no regular expression ({error})", "Mend it")


def find_recipe(name: str, beside: Path = Path()) -> Recipe:
    """A built-in recipe by its name, or the user's file."""
    path = RECIPES / f"{name}.toml" if name in NAMES else beside / name
    if not path.is_file():
        raise bad_input(path, "is no agent recipe", f"Name a TOML file, or one of {', '.join(NAMES)}")
    content = read_bytes(path)
    try:
        data = tomllib.loads(content.decode(json.detect_encoding(content)))
    except (ValueError, RecursionError) as error:
        raise bad_input(path, f"is not valid TOML: {error}", "Mend it, and save it as UTF-8") from None
    return load_data(data, path, Recipe)


@dataclass(frozen=True)
class Agent:
    """A recipe, with the user's choices."""

    recipe: Recipe
    model: str | None = None
    arguments: Sequence[str] = ()

    @property
    def identity(self) -> str:
        """What stands for its command in a record. A release that mends the recipe can resume the run."""
        return shlex.join(["--agent", self.recipe.name, "--model", self.model or "", *self.arguments])

    @property
    def command(self) -> str:
        return f"set -- {shlex.join(self.arguments)}\n{self.recipe.command}"

    @property
    def version_command(self) -> str:
        return self.recipe.version or f"{shlex.quote(self.recipe.program)} --version"
