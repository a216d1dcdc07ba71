"""Whether a run's files are those that its record names."""

import os
from collections import defaultdict
from collections.abc import Iterator

from m2000.conductor.stored.folder import (
    ARTIFACTS,
    RunFolder,
)
from m2000.conductor.stored.record import SECOND_WRITER, CheckedRecord
from m2000.documents.compare import Difference
from m2000.documents.digests import digest
from m2000.documents.problems import InputError, Problem
from m2000.games.variant import commitment


def altered_files(folder: RunFolder, record: CheckedRecord) -> Iterator[Difference]:
    for name, recorded in record.evidence.items():
        found = folder.digest_of(name)
        if found != recorded and not (found is None and _was_lost_in_packing(name, record)):
            phase = name.split("/")[1].partition("-")[2] if name.startswith("phases/") else None
            yield Difference(phase=phase, subject=name, recorded=recorded[:19], replayed=(found or "no file")[:19])
    variant = record.variant
    if record.finished and (sealed := commitment(variant.salt or "", variant.text or "")) != variant.commitment:
        yield Difference(subject="the variant's commitment", recorded=variant.commitment[:19], replayed=sealed[:19])


def _was_lost_in_packing(name: str, record: CheckedRecord) -> bool:
    """Release 0.2.0 packed runs without these artifacts. No score rests on them."""
    return record.scorer == SECOND_WRITER and f"/{ARTIFACTS}/" in name and "__pycache__" in name.split("/")


class DamagedCopyError(InputError):
    """A run that was damaged in copying. It is not scored, since it would score lower than the original."""


def refuse_damaged_copy(folder: RunFolder, record: CheckedRecord) -> None:
    def damaged(cause: str, remedy: str) -> DamagedCopyError:
        return DamagedCopyError([Problem(str(folder.path), "", f"is a damaged copy: {cause}", remedy)])

    found = {name: folder.digest_of(name) for name in record.evidence}
    for name in (name for name, known in record.evidence.items() if found[name] not in (known, None)):
        content = folder.file(name).read_bytes()
        unix = content.replace(b"\r\n", b"\n")
        if record.evidence[name] in (digest(unix), digest(unix.replace(b"\n", b"\r\n"))):
            remedy = "Copy it again byte for byte; with git, clone with `-c core.autocrlf=false`"
            raise damaged(f"the line ends of {name} were converted, as git's core.autocrlf does", remedy)
        if content.startswith(b"version https://git-lfs"):
            raise damaged(f"{name} is a Git LFS pointer", "Run `git lfs pull`")
    groups = defaultdict(list)
    for name in found:
        *parents, file = name.split("/")
        if parents[:1] == ["phases"]:
            del parents[1:2]  # no ignore rule names one phase's folder
        for rule in (f"*{os.path.splitext(file)[1]}", *(f"{parent}/" for parent in parents if not parent.isdecimal())):
            groups[rule].append(found[name])
    for rule, digests in groups.items():
        if not any(digests) and (len(digests) > 1 or rule == "*.bundle"):
            remedy = "Copy the whole folder again; with git, the publisher adds it with `git add --force`"
            raise damaged(f"every {rule} file is missing, as after an ignore rule", remedy)
