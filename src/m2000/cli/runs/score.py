"""`m2000 score`."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from m2000.declared.batch import score_lines
from m2000.declared.scorer import score_one
from m2000.documents.problems import InputError, bad_input
from m2000.reports.summary import run_summary, summary
from m2000.system.archives import archive_of
from m2000.system.files import refuse_to_overwrite, replacing
from m2000.terminal.output import BAD_INPUT, CHECK_FAILED, STDOUT, deliver, note, protect_run, report


def command(
    scenario: Annotated[str, typer.Argument(metavar="RUN|SCENARIO", help="A run folder, or a record's scenario.")],
    records: Annotated[list[str] | None, typer.Argument(metavar="[RECORD...]", help="Declared records.")] = None,
    json_out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write one record's result here; - for stdout.")
    ] = None,
    jsonl_out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write one result a line here; - for stdout.")
    ] = None,
    records_from: Annotated[
        str | None, typer.Option(metavar="FILE", help="Read more record paths, one a line; - for stdin.")
    ] = None,
    require_ranked: Annotated[
        bool, typer.Option("--require-ranked", help="Exit with 1 if a result is blocked from ranking.")
    ] = False,
) -> None:
    """Score a run folder, or declared records against their scenario. Nothing is run.

    One record gives a summary; several give JSON Lines.

    Example: m2000 score examples/pilot.scenario.json examples/complete.record.json --json-out result.json
    """
    records = records or []
    is_run = not records and not records_from
    if is_run and not os.path.isdir(scenario) and not archive_of(Path(scenario)):
        raise bad_input(
            scenario,
            "is no run folder, and no record was given",
            "Call `m2000 score RUN` or `m2000 score SCENARIO RECORD`",
        )
    for output in (json_out, jsonl_out):
        if output and output != STDOUT:
            refuse_to_overwrite(output, [scenario, *records, *filter(None, [records_from])])
    if is_run:
        counts = Counter(["ranked" if _run(scenario, json_out, jsonl_out) else "blocked"])
    elif len(records) == 1 and not (jsonl_out or records_from):
        card = score_one(scenario, records[0])
        deliver(summary(card), card.result().to_json(), json_out)
        counts = Counter(["ranked" if card.ranked else "blocked"])
    elif json_out:
        raise bad_input("", "holds one result only", "Use --jsonl-out alone for JSON Lines", "--json-out")
    else:
        counts = _batch(scenario, chain(records, _listed(records_from)), jsonl_out or STDOUT)
    if counts["refused"]:
        raise typer.Exit(BAD_INPUT)
    if require_ranked and counts["blocked"]:
        raise typer.Exit(CHECK_FAILED)


def _run(folder: str, json_out: str | None, jsonl_out: str | None) -> bool:
    from m2000.conductor.stored.folder import RunFolder
    from m2000.conductor.task.registry import load_run

    if json_out and jsonl_out:
        raise bad_input("", "cannot go with --jsonl-out", "Use one of the two", "--json-out")
    protect_run(folder, json_out or jsonl_out, but="result.json")
    result = (run := load_run(RunFolder.at(Path(folder)))).result
    text = result.model_dump_json() + "\n" if jsonl_out else result.to_json()
    deliver(run_summary(run), text, jsonl_out or json_out)
    return result.ranked


def _listed(source: str | None) -> Iterator[str]:
    if source:
        with sys.stdin.buffer if source == STDOUT else open(source, "rb") as lines:
            yield from (os.fsdecode(line.rstrip(b"\r\n")) for line in lines if line.strip())


def _batch(scenario: str, records: Iterable[str], destination: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        stream: BinaryIO | None = sys.stdout.buffer if destination == STDOUT else None
        for outcome in score_lines(scenario, records):
            if isinstance(outcome, InputError):
                report(outcome)
                counts["refused"] += 1
                continue
            # Opened at the first result, so that a batch of only bad records leaves the file alone.
            stream = stream or stack.enter_context(replacing(destination))
            stream.write(outcome.json + b"\n")
            counts["ranked" if outcome.ranked else "blocked"] += 1
    note(", ".join(f"{counts[kind]} {kind}" for kind in ("ranked", "blocked", "refused")))
    return counts
