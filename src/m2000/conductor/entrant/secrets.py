"""The secrets that an entrant is given, and the scrubber that keeps them out of its run."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from m2000.conductor.entrant.command import outputs_in, paths_in
from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.spec import RunSpec
from m2000.system.files import read_plain
from m2000.system.folders import entries_in
from m2000.system.logins import (
    MAX_FILE_BYTES,
    is_login_file,
    is_secret_setting,
    secrets_in,
    secrets_in_settings,
    settings_files,
    small_text,
)
from m2000.system.scrub import Scrubber


def typed_secrets(command: str, variables: Mapping[str, str]) -> dict[str, str]:
    """The secrets in a command and its settings by name, such as a token or the password in a proxy's address."""
    found = {name: value for name, value in variables.items() if is_secret_setting(name, value)}
    for name, text in {"the command": command, **variables}.items():
        values = [value for value in secrets_in_settings(text) if value not in found.values()]
        found |= {f"secret {number} in {name}": value for number, value in enumerate(values, start=1)}
    return found


def secrets_of(spec: RunSpec) -> dict[str, str]:
    """All of the entrant's secrets, by the names of their placeholders."""
    found = typed_secrets(spec.commands, spec.entrant.variables)
    files = [
        file
        for folder in filter(None, [spec.set_up.lane_files, spec.set_up.starting_files, spec.set_up.home_files])
        for file in settings_files(folder)
    ]
    files += (Path(value) for value in spec.entrant.variables.values() if os.path.isabs(value) and is_login_file(value))
    for number, file in enumerate(files, start=1):
        values = secrets_in_settings(small_text(file))
        found |= {f"secret {index} in file {number}": value for index, value in enumerate(values, start=1)}
    if spec.set_up.home_from:
        given = {name: entry.path for name, entry in entries_in(spec.set_up.home_from, follow_links=True).items()}
        found |= secrets_in(given, lambda name: small_text(given[name]).encode())
    return found | dict(spec.entrant.passed)


def context_scrubber(
    context: Context, spec: RunSpec, packet: Iterable[bytes] = (), run: Path | None = None
) -> Scrubber:
    named = [
        *paths_in(spec.commands),
        *outputs_in(spec.entrant.shell_command),
        *(path.absolute() for path in spec.isolation.shown),
    ]
    named += [spec.set_up.lane_files] if spec.set_up.lane_files else []
    places: dict[Path, str] = {
        **dict.fromkeys([*named, *(path.parent for path in named if not path.is_dir())], "$ENTRANT"),
        **({run: "$RUN"} if run else {}),
        context.workspace: "$WORKSPACE",
        context.home: "$ENTRANT_HOME",
        context.temp: "$ENTRANT_TEMP",
        context.artifacts: "$M2000_ARTIFACTS",
    }
    secrets = secrets_of(spec)
    if spec.set_up.home_from:
        # A tool replaces a token that has expired. Where it has not, the login's own name wins.
        logins = filter(is_login_file, entries_in(spec.set_up.home_from, follow_links=True))
        renewed = secrets_in(logins, partial(read_plain, context.home, limit=MAX_FILE_BYTES))
        secrets = {f"renewed {name}": value for name, value in renewed.items()} | secrets
    # A value that the packet itself spells out, such as `accepted`, is no secret.
    public = b"".join(packet) if secrets else b""
    return Scrubber(places, {name: text for name, text in secrets.items() if os.fsencode(text) not in public})
