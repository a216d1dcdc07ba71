"""Results go to stdout or a file; problems and progress go to stderr."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from m2000.documents.problems import InputError, StrPath, bad_input
from m2000.documents.text import printable
from m2000.system.files import is_inside, write_atomic

CHECK_FAILED = 1
BAD_INPUT = 2
OWN_FAULT = 3
STDOUT = "-"

MAX_REPORTED = 1000

ShowProgress = Callable[[str, str], None]
"""It is given what is being done, and a count such as 3/20."""


def note(line: str) -> None:
    sys.stdout.flush()
    print(printable(line), file=sys.stderr, flush=True)


@contextmanager
def progress_line() -> Iterator[ShowProgress]:
    """Progress on one line of a terminal. A pipe gets a line when the subject changes, or every few seconds."""
    live, last_subject, shown_at = sys.stderr.isatty(), "", 0.0

    def show(subject: str, count: str) -> None:
        nonlocal last_subject, shown_at
        text = f"{subject} {count}".rstrip()
        if live:
            print(f"\r\x1b[K{printable(text)[:78]}", end="", file=sys.stderr, flush=True)
        elif subject != last_subject or time.monotonic() > shown_at + 5:
            last_subject, shown_at = subject, time.monotonic()
            note(text)

    try:
        yield show
    finally:
        if live:
            show("", "")


def report(error: InputError | OSError) -> None:
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        line = f"error: {place}{error.strerror or error}. Check the path, its permissions and the free space."
        print(printable(line), file=sys.stderr, flush=True)
        return
    for problem in error.problems[:MAX_REPORTED]:
        note(f"error: {problem}")
    if len(error.problems) > MAX_REPORTED:
        note(f"error: and {len(error.problems) - MAX_REPORTED} more problems")


def protect_run(run: StrPath, output: str | None, but: str = "") -> None:
    """An output may not replace a file of the run folder, `but` the one that it is."""
    exists = output and output != STDOUT and os.path.lexists(output)
    if output and exists and is_inside(output, run) and os.path.basename(output) != but:
        raise bad_input(output, "is a file of the run", "Write the output elsewhere")


def deliver(summary: str, json_text: str, json_out: str | None) -> None:
    """Print the summary and write the JSON where asked. JSON on stdout takes the summary's place."""
    if json_out == STDOUT:
        sys.stdout.write(json_text)
        return
    if json_out:
        write_atomic(json_out, json_text)
    print(summary)


@contextmanager
def status_line() -> Iterator[tuple[Callable[[str], None], Callable[[str], None]]]:
    """Lines that stay, and below them one that changes. A pipe gets the changing one once a minute."""
    live, shown_at = sys.stderr.isatty(), time.monotonic()

    def draw(text: str) -> None:
        if live:
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(f"\r\x1b[K\x1b[?7l{printable(text)[: width - 1]}\x1b[?7h", end="", file=sys.stderr, flush=True)

    def say(line: str) -> None:
        draw("")
        note(line)

    def show(status: str) -> None:
        nonlocal shown_at
        draw(text := f"  {status}")
        if not live and time.monotonic() > shown_at + 60:
            shown_at = time.monotonic()
            note(text)

    try:
        yield say, show
    finally:
        draw("")
