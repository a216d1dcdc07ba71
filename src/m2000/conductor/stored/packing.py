"""Replacing a run's folder with one file. Nothing is deleted before the file has been read back."""

from pathlib import Path

from m2000.conductor.stored.folder import CAPTURE, PAGE, RECORD, RunFolder
from m2000.conductor.stored.integrity import altered_files
from m2000.documents.problems import bad_input
from m2000.system.archives import archive_of, pack_files, unpack
from m2000.system.digests import file_digest
from m2000.system.locks import locked
from m2000.system.trees import remove


def pack_run(run: Path, evidence_only: bool) -> Path:
    """Pack the run, and return the archive. Whatever a kill leaves of this, calling it again finishes."""
    if archive := archive_of(run):
        RunFolder.at(run).finished_record()
        remove(_workbench(archive.with_name(archive.name.rpartition(".tar.")[0])))
        return archive
    target, workbench = Path(f"{run}.tar.xz"), _workbench(run)
    if not target.exists():
        RunFolder(run).finished_record()
    with locked(run, wait=False):
        files = _files(run, evidence_only)
        remove(workbench)
        try:
            if target.exists():
                _read_back(target, files, workbench, run, "Move one of the two away")
            else:
                pack_files(files, draft := workbench / target.name)
                _read_back(draft, files, workbench, run, "Restore the run's files, and pack it again")
                draft.rename(target)
            run.rename(workbench / "packed")  # in one step, since half a folder would hide the archive
        finally:
            remove(workbench)
    return target


def _workbench(run: Path) -> Path:
    return run.with_name(f".{run.name}.packing")


def _files(run: Path, evidence_only: bool) -> dict[str, Path]:
    files = {}
    for path in sorted(run.rglob("*")):
        if path.is_symlink() or path.name == ".git":
            raise bad_input(path, "is a link or a repository, which would be lost", "Move it out of the run folder")
        is_left_out = evidence_only and path.relative_to(run).parts[0] in (CAPTURE, PAGE)
        if path.is_file() and not is_left_out:
            files[path.relative_to(run).as_posix()] = path
    return files


def _read_back(archive: Path, files: dict[str, Path], workbench: Path, run: Path, remedy: str) -> None:
    """The archive must hold each of the `files`, and all the evidence that its record names."""
    unpack(archive, workbench / "unpacked")
    copy = RunFolder(workbench / "unpacked")
    lacking = [name for name, path in files.items() if copy.digest_of(name) != file_digest(path)]
    if lacking or not copy.digest_of(RECORD):
        raise bad_input(run, f"differs from {archive.name} in {(lacking or [RECORD])[0]}, so it was kept", remedy)
    if fault := next(altered_files(copy, copy.finished_record()), None):
        raise bad_input(run, f"does not match its record ({fault}), so it was kept", remedy)
