"""What a try left beside its answer: its logs, its artifacts and its usage, ready to be stored."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from m2000.agents.prices import priced
from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.pulse import read_pulse
from m2000.conductor.stored.folder import ARTIFACTS, TRAJECTORY, USAGE
from m2000.documents.loader import load_bytes
from m2000.documents.problems import InputError
from m2000.documents.scores.usage import Usage, read_usage
from m2000.documents.text import printable
from m2000.system.files import read_plain
from m2000.system.scrub import Scrubber

LOG_BYTES = 2**20
MAX_ARTIFACTS = 200
MAX_ARTIFACT_BYTES = 64 * 2**20
MAX_DEPTH = 6

LEFT_OUT = "LEFT-OUT.txt"


class Outputs(NamedTuple):
    """`seconds` is how long the try was seen at work, for one that was killed."""

    files: Mapping[str, bytes] = {}
    usage: Usage | None = None
    seconds: float = 0


def collect_outputs(context: Context, scrubber: Scrubber) -> Outputs:
    logs = {path.name: scrubber.log(path.read_bytes()).encode() for path in sorted(context.logs.glob("*.log"))}
    if reply := read_plain(context.folder, context.reply.name, LOG_BYTES):
        logs["stdout.log"] = scrubber.log(reply).encode()
    artifacts, notes = _artifacts(context.artifacts)
    artifacts |= {name: path.read_bytes() for name in (USAGE, TRAJECTORY) if (path := context.logs / name).is_file()}
    artifacts = {name: scrubber.file(content) for name, content in artifacts.items()}
    usage = None
    try:
        if (context.logs / USAGE).is_file():
            usage = priced(load_bytes(artifacts[USAGE], USAGE, Usage))
        elif USAGE in artifacts:
            reported, problems = read_usage(artifacts[USAGE], USAGE)
            usage = priced(reported)
            notes += map(str, problems)
    except InputError as error:
        notes += map(str, error.problems[:5])
    notes += (f"{name} has a secret in its name" for name in artifacts if scrubber.finds_secret(name.encode()))
    artifacts = {name: content for name, content in artifacts.items() if not scrubber.finds_secret(name.encode())}
    if notes:
        artifacts[LEFT_OUT] = scrubber.file("\n".join([*notes[:50], ""]).encode(errors="replace"))
    pulse = read_pulse(context)
    files = logs | {f"{ARTIFACTS}/{name}": content for name, content in artifacts.items()}
    return Outputs(files, usage, pulse.seconds if pulse else 0)


def _artifacts(folder: Path) -> tuple[dict[str, bytes], list[str]]:
    """The artifacts, and why some were left out. Their names are made safe for every file system and for git."""
    kept, notes, taken, room = dict[str, bytes](), list[str](), {LEFT_OUT.lower()}, MAX_ARTIFACT_BYTES
    names = [] if folder.is_symlink() else list(islice(_names(folder), 10 * MAX_ARTIFACTS))
    for name in sorted(names, key=lambda name: (name not in (USAGE, TRAJECTORY), name)):
        parts = [re.sub(r"^[.-]|[^A-Za-z0-9_.-]", "_", part)[:100] for part in name.split("/")]
        plain, parents = "/".join(parts), {"/".join(parts[:n]).lower() for n in range(1, len(parts))}
        clashes = taken & {plain.lower(), f"{plain.lower()}/", *parents}
        content = None if clashes or len(kept) == MAX_ARTIFACTS else read_plain(folder, name, room)
        if content is None or len(content) > room:
            limits = f"{MAX_ARTIFACTS} plain files with distinct names, {MAX_ARTIFACT_BYTES // 2**20} MiB in all"
            notes.append(f"{printable(name)} was left out: a phase keeps up to {limits}")
        else:
            kept[plain], room = content, room - len(content)
            taken |= {plain.lower(), *(f"{parent}/" for parent in parents)}
    return kept, notes


def _names(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        place = Path(parent).relative_to(folder)
        if len(place.parts) == MAX_DEPTH - 1:
            names, folders[:] = [*names, *folders], []
        yield from ((place / name).as_posix() for name in names)
