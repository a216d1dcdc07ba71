"""What an entrant's command is given: its variables, and its view of the machine."""

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from m2000.agents.recipe import Agent
from m2000.conductor.command import paths_in
from m2000.conductor.context import Context
from m2000.conductor.setup import Host
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.documents.text import quoted
from m2000.system.digests import files_in
from m2000.system.files import read_plain
from m2000.system.logins import MAX_FILE_BYTES, is_login_file, secrets_in
from m2000.system.places import plain_environment
from m2000.system.processes import Launch
from m2000.system.sandbox import confine_entrant
from m2000.system.scrub import Scrubber

_ALSO_KEPT = (
    *("USER", "LOGNAME", "SHELL", "TERM"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
    *("CARGO_HTTP_CAINFO", "no_proxy", "NO_PROXY"),
)
_PROXIES = ("http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
_XDG = {"CONFIG": ".config", "CACHE": ".cache", "DATA": ".local/share", "STATE": ".local/state"}
_RESERVED = re.compile(r"HOME|TMPDIR|TMP|TEMP|XDG_\w+|M2000_(CONTEXT|LANE|ARTIFACTS|OUTPUT|MODEL|RESUME)")
_SECRET_NAME = re.compile(r"(?i)(^|_)(key|token|secret|password)$")

# Installers that find their programs through HOME, which the entrant gets anew.
_INSTALLERS = {
    "ASDF_DATA_DIR": ".asdf",
    "MISE_DATA_DIR": ".local/share/mise",
    "VOLTA_HOME": ".volta",
    "PYTHONUSERBASE": ".local",
}


def passed_values(names: Sequence[str], agent: Agent | None = None) -> dict[str, str]:
    """The secrets: those that were named, and those of the agent's recipe that are set."""
    problems = []
    for name in names:
        if "=" in name:
            problems.append((f"{name.partition('=')[0]} comes with a value", "Export the variable, and pass its name"))
        elif _RESERVED.fullmatch(name):
            problems.append((f"{name} would outlive a wipe", "Use --home-from for files that the entrant needs"))
        elif name not in os.environ:
            problems.append((f"{name} is not set", "Export it first"))
    if problems:
        raise InputError(Problem("", "--pass-env", *problem) for problem in problems)
    own = [name for name in (agent.recipe.secrets if agent else ()) if os.environ.get(name)]
    return {name: os.environ[name] for name in (*names, *own)}


def read_settings(pairs: Iterable[str]) -> dict[str, str]:
    settings = {}
    for name, equals, value in (pair.partition("=") for pair in pairs):
        if not equals or not re.fullmatch(r"[A-Za-z_]\w*", name) or "\0" in value:
            raise bad_input("", f"is {quoted(name)}", "Write NAME=VALUE, or use --pass-env for a secret", "--env")
        if _RESERVED.fullmatch(name):
            raise bad_input("", f"sets {name}, which m2000 sets itself", "Leave it out", "--env")
        settings[name] = value
    return settings


def _secrets(host: Host) -> dict[str, str]:
    """Also a setting that is named like a secret, and a proxy's password."""
    proxies = {name: found[1] for name in _PROXIES if (found := re.search(r":([^/@]+)@", os.environ.get(name, "")))}
    return {**proxies, **{k: v for k, v in host.settings.items() if _SECRET_NAME.search(k)}, **host.passed}


def entrant_launch(command: str, context: Context, host: Host, agent: Agent | None = None, **more: str) -> Launch:
    kept = (*_ALSO_KEPT, *_PROXIES, *(agent.recipe.settings if agent else ()))
    env = {
        **plain_environment(),
        **_installers(),
        **{name: os.environ[name] for name in kept if name in os.environ},
        **host.settings,
        **host.passed,
        **{f"XDG_{name}_HOME": str(context.home / folder) for name, folder in _XDG.items()},
        **dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(context.temp)),
        "HOME": str(context.home),
        "M2000_CONTEXT": context.id,
        "M2000_ARTIFACTS": str(context.artifacts),
        **({"M2000_LANE": str(host.lane_files)} if host.lane_files else {}),
        **({"M2000_OUTPUT": str(context.output), "M2000_MODEL": agent.model or ""} if agent else {}),
        **more,
    }
    # Entrants give way to the judge of another run, whose checks are timed.
    launch = Launch(["nice", "/bin/sh", "-c", command], context.workspace, env)
    if not host.sandboxed:
        return launch
    given = [value for value in env.values() if not value.startswith(str(context.folder))]
    needed = [*host.named, *paths_in(" ".join(given)), *map(Path, filter(os.path.exists, ":".join(given).split(":")))]
    needed = [path for path in needed if path.is_absolute()]
    program = shutil.which(agent.recipe.program, path=env["PATH"]) if agent else None
    needed += [Path(program).resolve()] if program else []
    return confine_entrant(launch, context.own, needed, host.hidden, filter(None, [host.lane_files]))


def _installers() -> dict[str, str]:
    homes = {name: os.environ.get(name) or str(Path.home() / folder) for name, folder in _INSTALLERS.items()}
    if not any(Path(homes["PYTHONUSERBASE"]).glob("lib/python*")):
        del homes["PYTHONUSERBASE"]
    return {name: home for name, home in homes.items() if os.path.isdir(home)}


def context_scrubber(context: Context, host: Host, packet: Iterable[bytes] = (), run: Path | None = None) -> Scrubber:
    places: dict[Path, str] = {
        **dict.fromkeys([*host.named, *(path.parent for path in host.named if path.is_file())], "$ENTRANT"),
        **({run: "$RUN"} if run else {}),
        context.workspace: "$WORKSPACE",
        context.home: "$ENTRANT_HOME",
        context.temp: "$ENTRANT_TEMP",
        context.artifacts: "$M2000_ARTIFACTS",
    }
    secrets = _secrets(host)
    if host.home_from:
        given = files_in(host.home_from)
        # A tool replaces a token that has expired. Where it has not, the name below wins.
        renewed = secrets_in(filter(is_login_file, given), partial(read_plain, context.home, limit=MAX_FILE_BYTES))
        secrets |= {f"renewed {name}": value for name, value in renewed.items()}
        small = (name for name, path in given.items() if path.stat().st_size <= MAX_FILE_BYTES)
        secrets |= secrets_in(small, lambda name: given[name].read_bytes())
    # A value that the packet itself spells out, such as `accepted`, is no secret.
    public = b"".join(packet) if secrets else b""
    return Scrubber(places, {name: text for name, text in secrets.items() if os.fsencode(text) not in public})
