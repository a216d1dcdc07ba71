"""One line out, one line back: the transport to a running game."""

import errno
import os
import select
import subprocess
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Protocol

from m2000.documents.text import printable
from m2000.games.errors import CrawlingError, DriverError, TooSlowError
from m2000.system.processes import Launch, exit_words, stop

REPLY_SECONDS = 10.0
MAX_LINE_BYTES = 2**20
STDERR_KEPT = 400
# A process that has run for REPLY_SECONDS at a worse pace than this would need hours for all the checks.
SLOWEST_PACE = 0.1


class Transport(Protocol):
    def exchange(self, command: bytes) -> bytes:
        """Send one line and return the reply."""

    def postmortem(self) -> str:
        """What is known of the process, for an error message."""

    def close(self) -> None: ...


class Connection:
    """A game process. `deadline` is on the monotonic clock. One that `keeps_pace` must not be slow on average."""

    def __init__(
        self,
        launch: Launch,
        reply_seconds: float,
        deadline: float,
        keeps_pace: bool = True,
        skips_blank_lines: bool = False,
    ) -> None:
        self._keeps_pace, self._skips_blank_lines = keeps_pace, skips_blank_lines
        try:
            self._process = process = launch.start(subprocess.PIPE)
        except OSError as error:
            if error.errno in (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE):
                raise  # the machine's fault, not the game's
            raise DriverError(f"cannot start `{printable(launch.argv[0])}`: {error.strerror}") from None
        assert process.stdin and process.stdout and process.stderr
        self._in, self._out, self._err = process.stdin.fileno(), process.stdout.fileno(), process.stderr.fileno()
        os.set_blocking(self._in, False)
        self._poll = select.poll()
        self._poll.register(self._out, select.POLLIN)
        self._poll.register(self._err, select.POLLIN)
        self._reply_seconds, self._deadline = reply_seconds, deadline
        self._unread = self._stderr = b""
        self._replies, self._waited = 0, 0.0

    def exchange(self, command: bytes) -> bytes:
        start = now = monotonic()
        if now > self._deadline:
            raise TooSlowError("the time limit for judging ran out")
        try:
            os.write(self._in, command)
        except BrokenPipeError:
            pass  # what it printed before it left says more than this
        except BlockingIOError:
            raise DriverError("the driver does not read its input") from None
        due, unread = min(start + self._reply_seconds, self._deadline), self._trimmed(self._unread)
        while (end := unread.find(b"\n")) < 0 and len(unread) <= MAX_LINE_BYTES:
            if now >= due:
                self._unread = unread
                raise TooSlowError(self._silence(due, unread))
            for descriptor, _ in self._poll.poll((due - now) * 1000):
                if descriptor == self._err:
                    self._read_stderr()
                elif chunk := os.read(descriptor, 65536):
                    unread = self._trimmed(unread + chunk)
                elif unread:
                    unread += b"\n"
                else:
                    raise DriverError("the driver ended without a reply")
            now = monotonic()
        if not 0 <= end <= MAX_LINE_BYTES:
            raise DriverError(f"the reply is longer than {MAX_LINE_BYTES // 2**20} MiB")
        self._unread = unread[end + 1 :]
        self._replies += 1
        self._waited += now - start
        if self._keeps_pace and self._waited > max(REPLY_SECONDS, REPLY_SECONDS / 2 + self._replies * SLOWEST_PACE):
            raise CrawlingError(f"the driver answers too slowly: over {SLOWEST_PACE:g} s a reply")
        return unread[:end]

    def _trimmed(self, unread: bytes) -> bytes:
        return unread.lstrip() if self._skips_blank_lines else unread

    def allow(self, reply_seconds: float) -> None:
        self._reply_seconds = reply_seconds

    def _silence(self, due: float, unread: bytes) -> str:
        if due == self._deadline:
            return "the time limit for judging ran out"
        hint = "end it with a newline" if unread else "flush stdout after each line"
        return f"no reply within {self._reply_seconds:g} s ({hint})"

    def _read_stderr(self) -> None:
        if chunk := os.read(self._err, 65536):
            self._stderr = (self._stderr + chunk)[-STDERR_KEPT:]
        else:
            self._poll.unregister(self._err)

    def postmortem(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.05)
        for _ in range(16):
            if any(descriptor == self._err for descriptor, _ in self._poll.poll(0)):
                self._read_stderr()
        status = self._process.returncode
        words = "still running, so it was stopped" if status is None else exit_words(status)
        tail = " ".join(self._stderr.decode(errors="replace").split())
        return f"{words}; stderr ends: {printable(tail)}" if tail else f"{words}; stderr is empty"

    def close(self) -> None:
        stop(self._process)


class Traced:
    """A transport that saves both sides, so that `driver < NAME.commands.jsonl` plays the exchange again."""

    def __init__(self, inner: Transport, stem: Path) -> None:
        self._inner = inner
        self._commands = Path(f"{stem}.commands.jsonl").open("wb")  # noqa: SIM115
        self._replies = Path(f"{stem}.replies.jsonl").open("wb")  # noqa: SIM115

    def exchange(self, command: bytes) -> bytes:
        self._commands.write(command)
        reply = self._inner.exchange(command)
        self._replies.write(reply + b"\n")
        return reply

    def postmortem(self) -> str:
        return self._inner.postmortem()

    def close(self) -> None:
        self._inner.close()
        self._commands.close()
        self._replies.close()
