"""The `m2000` command. It turns each kind of failure into a message and an exit code."""

import io
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from m2000.cli.groups import MODULES, GroupedCommands
from m2000.documents.problems import InputError
from m2000.documents.release import WRITER
from m2000.system import locks
from m2000.system.faults import BenchmarkFault, CostLimitError
from m2000.terminal.output import BAD_INPUT, CHECK_FAILED, OWN_FAULT, note, report


def _print_version(wanted: bool) -> None:
    if wanted:
        print(WRITER)
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """The 2000m v2 workflow-resilience benchmark.

    Exit codes: 0 done, 1 a check that was asked for failed, 2 bad input or usage, 3 a fault of m2000 or a provider.

    Example: m2000 demo
    """


def build_app(arguments: list[str]) -> typer.Typer:
    called = [name for name in arguments[:1] if name in MODULES]
    app = typer.Typer(
        name="m2000",
        cls=GroupedCommands,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        add_completion=not called,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in called or MODULES:
        command = import_module(MODULES[name]).command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy's threads spin while they wait, and our workers need the cores
    locks.WAIT_LISTENERS[:] = [note]
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for request in (signal.SIGTERM, signal.SIGHUP):  # unwind as for Ctrl-C, so that child processes are stopped
        if signal.getsignal(request) == signal.SIG_DFL:
            signal.signal(request, signal.default_int_handler)
    try:
        try:
            build_app(arguments)(arguments, prog_name="m2000")
        finally:
            sys.stdout.flush()
    except SystemExit as ending:
        if ending.code == 128 + signal.SIGINT and {"run", "submit", "compare"}.intersection(arguments[:2]):
            note("Interrupted. The same command resumes.")
        raise
    except InputError as error:
        report(error)
        sys.exit(BAD_INPUT)
    except CostLimitError as limit:
        note(f"Stopped: {limit}. {limit.remedy}.")
        sys.exit(CHECK_FAILED)
    except BenchmarkFault as fault:
        note(f"fault: {fault}. This counts against no entrant.")
        sys.exit(OWN_FAULT)
    except OSError as error:
        report(error)
        os._exit(BAD_INPUT)  # an ordinary exit would try the unwritable stdout once more
