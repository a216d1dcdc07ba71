"""The specification of a run: its entrant, set-up, limits and isolation. It is built once, and passed on whole."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from m2000.agents.providers import CLOUDS, PROVIDERS, cloud_in_use
from m2000.agents.recipe import Agent
from m2000.documents.base import ProcessType
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.documents.text import quoted
from m2000.system.sandbox.network import Server

RETRIES = 4

_KEPT = (
    *("USER", "LOGNAME", "SHELL", "TERM"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
    *("CARGO_HTTP_CAINFO", "no_proxy", "NO_PROXY"),
    *("http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"),
)
_RESERVED = re.compile(r"HOME|TMPDIR|TMP|TEMP|XDG_\w+|M2000_(CONTEXT|LANE|ARTIFACTS|OUTPUT|MODEL|RESUME)")


@dataclass(frozen=True)
class Entrant:
    """A shell `command`, or an `agent` tool. With neither, the run is played by hand."""

    label: str = ""
    process_type: ProcessType = "other"
    command: str | None = None
    agent: Agent | None = None
    agent_version: str | None = None
    scripted: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)
    pass_env: Sequence[str] = ()
    """The names of secrets. Each machine supplies its own values."""
    wants_meter: bool = True
    known_as: str | None = None
    """What the record knows it by, if that is not its command."""

    @property
    def shell_command(self) -> str:
        return self.agent.command if self.agent else self.command or ""

    @property
    def identity(self) -> str | None:
        return self.known_as or (self.agent.identity if self.agent else self.command)

    @property
    def cloud(self) -> str | None:
        """The cloud through which its tool reaches the model, if any."""
        exported = {name: os.environ.get(name, "") for name in self.agent.recipe.settings} if self.agent else {}
        return cloud_in_use({**exported, **self.settings}, self.agent.model) if self.agent else None

    @property
    def passed(self) -> dict[str, str]:
        """The secrets that were named, and those of the agent's recipe that are set."""
        problems = []
        for name in self.pass_env:
            if "=" in name:
                problems.append((f"{name.partition('=')[0]} comes with a value", "Export it, and pass only its name"))
            elif _RESERVED.fullmatch(name):
                problems.append((f"{name} would outlive a wipe", "Use --home-from for files that the entrant needs"))
            elif name not in os.environ:
                problems.append((f"{name} is not set", "Export it first"))
        if problems:
            raise InputError(Problem("", "--pass-env", *problem) for problem in problems)
        usual = (
            *(self.agent.recipe.secrets if self.agent else ()),
            *(CLOUDS[self.cloud].secrets if self.cloud else ()),
        )
        own = [name for name in usual if os.environ.get(name)]
        return {name: os.environ[name] for name in (*self.pass_env, *own)}

    @property
    def variables(self) -> dict[str, str]:
        """All that it gets from the operator's environment and flags."""
        names = (*_KEPT, *(self.agent.recipe.settings if self.agent else ()))
        names += CLOUDS[self.cloud].settings if self.cloud else ()
        found = {**{name: os.environ[name] for name in names if name in os.environ}, **self.settings, **self.passed}
        for provider in PROVIDERS:  # a key never travels without its base URL
            address = provider.own_address({**self.settings, **self.passed}) or provider.own_address(os.environ)
            if address and not found.keys().isdisjoint((*provider.keys, *provider.addresses)):
                found |= provider.address_variables(address)
        return found


@dataclass(frozen=True)
class SetUp:
    """The folders that an entrant is given: for its workspace, for its HOME, and to read at $M2000_LANE."""

    starting_files: Path | None = None
    home_from: Path | None = None
    lane_files: Path | None = None
    private_files: Sequence[str] = ()
    """Those of the starting files that are never committed."""
    home_files: Path | None = None
    """They come on top of `home_from`, which is for logins, and are part of what is tested."""
    command: str | None = None
    """It runs in each new machine, before the first phase there."""
    known_as: str | None = None
    """What the record knows the command by, if that is not its text."""

    @property
    def folders(self) -> list[Path]:
        return [folder for folder in (self.starting_files, self.home_from, self.home_files, self.lane_files) if folder]


@dataclass(frozen=True)
class RunLimits:
    phase_timeout: float | None = None
    """In place of the scenario's own."""
    retries: int = RETRIES
    max_cost: float | None = None


@dataclass(frozen=True)
class Isolation:
    sandboxed: bool
    hidden: Sequence[Path] = ()
    shown: Sequence[Path] = ()
    servers: Sequence[Server] = ()


@dataclass(frozen=True, kw_only=True)
class RunSpec:
    entrant: Entrant = field(default_factory=Entrant)
    set_up: SetUp = field(default_factory=SetUp)
    limits: RunLimits = field(default_factory=RunLimits)
    isolation: Isolation

    @property
    def commands(self) -> str:
        """All that the shell is given."""
        return "\n".join(filter(None, [self.entrant.shell_command, self.set_up.command]))

    def hiding(self, paths: Iterable[Path]) -> "RunSpec":
        return replace(self, isolation=replace(self.isolation, hidden=[*self.isolation.hidden, *paths]))


def read_settings(pairs: Iterable[str]) -> dict[str, str]:
    settings = {}
    for name, equals, value in (pair.partition("=") for pair in pairs):
        if not equals or not re.fullmatch(r"[A-Za-z_]\w*", name) or "\0" in value:
            raise bad_input("", f"is {quoted(name)}", "Write NAME=VALUE, or use --pass-env for a secret", "--env")
        if _RESERVED.fullmatch(name):
            raise bad_input("", f"sets {name}, which m2000 sets itself", "Leave it out", "--env")
        settings[name] = value
    return settings
