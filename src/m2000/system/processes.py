"""Starting untrusted processes, and making sure that none is left behind."""

import os
import re
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

JOB_PREFIX = "M2000_JOB_"
CUT = re.compile(rb"((?:\n|\\n)\[\d+ bytes left out\](?:\n|\\n))")

Watch = Callable[[str, bytes], None]
"""Gets what arrives on stdout or stderr, and an empty chunk at least once a second."""


@dataclass(frozen=True)
class Launch:
    """Everything needed to start a process."""

    argv: Sequence[str]
    cwd: Path
    env: Mapping[str, str]

    def start(self, stdin: int | IO[bytes], stderr: int = subprocess.PIPE) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            self.argv,
            cwd=self.cwd,
            env=self.env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            bufsize=0,
            start_new_session=True,
        )

    def in_job(self, job: str) -> "Launch":
        """The launch with the job's mark: a variable that descendants inherit, and by which `stop_job` finds them."""
        return replace(self, env={**self.env, JOB_PREFIX + job: "1"})


def stop(process: "subprocess.Popen[bytes]") -> None:
    """Kill a process that `Launch.start` made, and its process group."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    for pipe in (process.stdin, process.stdout, process.stderr):
        if pipe:
            pipe.close()


def new_job() -> str:
    return os.urandom(8).hex()


def stop_job(job: str) -> None:
    """Kill the processes that carry the job's mark, also those that left their group. Needs Linux's /proc."""
    mark = f"{JOB_PREFIX}{job}=".encode()
    for _ in range(100):
        found = False
        for environ in Path("/proc").glob("[0-9]*/environ"):
            with suppress(OSError):
                if mark in environ.read_bytes():
                    os.kill(int(environ.parent.name), signal.SIGKILL)
                    found = True
        if not found:
            return
        time.sleep(0.01)


@contextmanager
def job_scope(job: str | None = None) -> Iterator[str]:
    job = job or new_job()
    try:
        yield job
    finally:
        stop_job(job)


@contextmanager
def piped(content: bytes) -> Iterator[IO[bytes]]:
    """A stream for a process's stdin that is no file, and so can be read only once."""
    reading, writing = os.pipe()

    def feed() -> None:
        with suppress(BrokenPipeError), open(writing, "wb") as stream:
            stream.write(content)

    threading.Thread(target=feed, daemon=True).start()
    with open(reading, "rb") as stream:
        yield stream


def exit_words(status: int) -> str:
    return f"exit status {status}" if status >= 0 else f"killed by signal {-status}"


class Clip:
    """The start and the end of a stream of any length."""

    def __init__(self, limit: int) -> None:
        self._half, self._head, self._tail, self._dropped = limit // 2, b"", b"", 0

    def add(self, chunk: bytes) -> None:
        room = self._half - len(self._head)
        self._head += chunk[:room]
        tail = self._tail + chunk[room:]
        self._tail = tail[-self._half :]
        self._dropped += len(tail) - len(self._tail)

    def content(self) -> bytes:
        return self._head + (b"\n[%d bytes left out]\n" % self._dropped if self._dropped else b"") + self._tail


class Finished(NamedTuple):
    status: int | None
    """None when it was stopped."""
    stdout: bytes
    stderr: bytes


def run_bounded(
    launch: Launch,
    seconds: float,
    keep: int,
    stdin: int | IO[bytes] = subprocess.DEVNULL,
    job: str | None = None,
    watch: Watch = lambda stream, chunk: None,
    until: Callable[[], bool] = lambda: False,
) -> Finished:
    """Run to the end, the time limit or `until`, keeping `keep` bytes of each stream. Nothing it started survives."""
    deadline, out, err = time.monotonic() + seconds, Clip(keep), Clip(keep)
    with job_scope(job) as job, selectors.DefaultSelector() as selector:
        process = launch.in_job(job).start(stdin)
        try:
            for pipe, clip, stream in ((process.stdout, out, "stdout"), (process.stderr, err, "stderr")):
                assert pipe
                selector.register(pipe, selectors.EVENT_READ, (stream, clip))
            # A child may hold the pipes open for ever, so the end of the process counts, not theirs.
            while (status := process.poll()) is None and time.monotonic() < deadline and not until():
                if selector.get_map():
                    _drain(selector, 0.05, watch)
                else:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(min(deadline - time.monotonic(), 1))
                watch("stdout", b"")
            for _ in range(32):
                _drain(selector, 0, watch)
        finally:
            stop(process)
    return Finished(status, out.content(), err.content())


def _drain(selector: selectors.BaseSelector, seconds: float, watch: Watch) -> None:
    for key, _ in sorted(selector.select(seconds), key=lambda ready: ready[0].data[0]):
        if chunk := os.read(key.fd, 65536):
            stream, clip = key.data
            clip.add(chunk)
            watch(stream, chunk)
        else:
            selector.unregister(key.fileobj)
