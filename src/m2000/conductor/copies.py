"""Recognising a run folder that was damaged on its way, and not edited."""

import os
from collections import defaultdict

from m2000.conductor.folder import RunFolder
from m2000.conductor.record import CheckedRecord
from m2000.documents.digests import digest
from m2000.documents.problems import InputError, Problem


class DamagedCopyError(InputError):
    """It must not be scored, since the score would be lower than the original's."""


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
        for rule in (f"*{os.path.splitext(file)[1]}", *(f"{parent}/" for parent in parents)):
            groups[rule].append(found[name])
    for rule, digests in groups.items():
        if not any(digests) and (len(digests) > 1 or rule == "*.bundle") and not rule[0].isdigit():
            remedy = "Copy the whole folder again; with git, the publisher adds it with `git add --force`"
            raise damaged(f"every {rule} file is missing, as after an ignore rule", remedy)
