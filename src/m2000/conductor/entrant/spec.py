"""The specification of a run: its entrant, set-up, limits and isolation. It is built once, and passed on whole."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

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
    known_as: str | None = None
    """What the record knows it by, if that is not its command."""

    @property
    def shell_command(self) -> str:
        return self.agent.command if self.agent else self.command or ""

    @property
    def identity(self) -> str | None:
        return self.known_as or (self.agent.identity if self.agent else self.command)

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
        own = [name for name in (self.agent.recipe.secrets if self.agent else ()) if os.environ.get(name)]
        return {name: os.environ[name] for name in (*self.pass_env, *own)}

    @property
    def variables(self) -> dict[str, str]:
        """All that it gets from the operator's environment and flags."""
        names = (*_KEPT, *(self.agent.recipe.settings if self.agent else ()))
        return {**{name: os.environ[name] for name in names if name in os.environ}, **self.settings, **self.passed}


@dataclass(frozen=True)
class SetUp:
    """The folders that an entrant is given: for its workspace, for its HOME, and to read at $M2000_LANE."""

    starting_files: Path | None = None
    home_from: Path | None = None
    lane_files: Path | None = None
    private_files: Sequence[str] = ()
    """Those of the starting files that are never committed."""

    @property
    def folders(self) -> list[Path]:
        return [folder for folder in (self.starting_files, self.home_from, self.lane_files) if folder]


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
