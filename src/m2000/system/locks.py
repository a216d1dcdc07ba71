"""Locks between m2000 processes. The system releases them when their holder dies."""

import fcntl
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic

from m2000.documents.problems import InputError, bad_input

_held: set[int] = set()


def _let_go() -> None:
    """A forked worker must not keep its parent's locks alive."""
    while _held:
        os.close(_held.pop())


os.register_at_fork(after_in_child=_let_go)


@contextmanager
def locked(folder: Path, wait: bool = True, shared: bool = False) -> Iterator[None]:
    """Hold `folder`, which is made if need be, against other m2000 processes."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    _held.add(descriptor)
    try:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            raise bad_input(folder, "is in use by another m2000 process", "Wait for it, or stop it") from None
        yield
    finally:
        _held.discard(descriptor)
        os.close(descriptor)


def is_locked(folder: Path) -> bool:
    try:
        with locked(folder, wait=False, shared=True):
            return False
    except InputError:
        return True


_waited = 0.0
WAIT_LISTENERS: list[Callable[[str], None]] = []


def seconds_waited() -> float:
    return _waited


@contextmanager
def judging_lock(shared: bool = False) -> Iterator[None]:
    """Timed checks hold the machine alone, so that parallel runs cannot fail them. Other work shares it."""
    global _waited
    folder = Path(tempfile.gettempdir()) / f"m2000-judging-{os.getuid()}"

    def acquire(wait: bool) -> None:
        with locked(folder / "queue", wait, shared):  # so that a stream of shared holders cannot keep one out for ever
            stack.enter_context(locked(folder, wait, shared))

    with ExitStack() as stack:
        try:
            acquire(wait=False)
        except InputError:
            for listener in WAIT_LISTENERS:
                listener("waiting for other runs, since timed checks need a quiet machine")
            began = monotonic()
            acquire(wait=True)
            _waited += monotonic() - began
        yield
