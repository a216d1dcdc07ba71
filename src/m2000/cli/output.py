"""Results go to stdout or a file; problems and progress go to stderr."""

import sys

from m2000.contracts.problems import InputError
from m2000.contracts.text import printable
from m2000.system.files import write_atomic

CHECK_FAILED = 1
BAD_INPUT = 2
STDOUT = "-"

MAX_REPORTED = 1000


def note(line: str) -> None:
    sys.stdout.flush()
    print(printable(line), file=sys.stderr, flush=True)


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


def deliver(summary: str, json_text: str, json_out: str | None) -> None:
    """Print the summary and write the JSON where asked. JSON on stdout takes the summary's place."""
    if json_out == STDOUT:
        sys.stdout.write(json_text)
        return
    if json_out:
        write_atomic(json_out, json_text)
    print(summary)
