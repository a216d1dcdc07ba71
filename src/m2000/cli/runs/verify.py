"""`m2000 verify`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from m2000.campaigns.analysis.verify import REPORT, check_report
from m2000.campaigns.planning.inputs import lock_path
from m2000.campaigns.stored.store import Store, campaign_file, default_out
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.registry import task_of
from m2000.conductor.verify import verify_run
from m2000.declared.replay import verify_declared
from m2000.documents.problems import bad_input
from m2000.documents.text import printable
from m2000.reports.verification import report_check_summary, verification_summary
from m2000.system.files import refuse_to_overwrite
from m2000.terminal.isolation import SandboxOption, sandbox_or_refuse
from m2000.terminal.output import CHECK_FAILED, STDOUT, deliver, note, protect_run


def command(
    subject: Annotated[
        Path, typer.Argument(metavar="RUN|SCENARIO", help="A run, a campaign or its folder, or a record's scenario.")
    ],
    record: Annotated[Path | None, typer.Argument(metavar="[RECORD]", help="A declared record.")] = None,
    repo: Annotated[str | None, typer.Option(metavar="PATH_OR_URL", help="The declared record's game.")] = None,
    sandbox: SandboxOption = True,
    json_out: Annotated[str | None, typer.Option(metavar="FILE", help="Write the report here; - for stdout.")] = None,
) -> None:
    """Rebuild and judge a run's commits again, and compare. Exits with 1 on any difference.

    Of a campaign it replays every run, and checks the figures in report.json.

    Example: m2000 verify results/runs/oracle.tar.xz
    """
    if bool(record) != bool(repo):
        raise bad_input(
            "", "the arguments do not fit", "Call `m2000 verify RUN` or `m2000 verify SCENARIO RECORD --repo R`"
        )
    if json_out and json_out != STDOUT:
        refuse_to_overwrite(json_out, filter(None, (subject, record)))
    is_campaign_file = not record and subject.is_file() and lock_path(subject).exists()
    protect_run((store := Store(default_out(subject) if is_campaign_file else subject)).path, json_out)
    if not record and (runs := store.stored_runs()):
        _verify_campaign(campaign_file(subject), store, runs, sandbox_or_refuse(sandbox), json_out)
        return
    if is_campaign_file:
        raise bad_input(
            subject, f"has no finished runs in {store.path}", "Run it first, or name the folder of its runs"
        )
    if record and repo:
        report = verify_declared(subject, record, repo, sandbox_or_refuse(sandbox))
    else:
        (run := RunFolder.at(subject)).finished_record()
        report = verify_run(run, task_of, sandbox_or_refuse(sandbox), note)
    deliver(verification_summary(report), report.to_json(), json_out)
    if not report.agrees:
        raise typer.Exit(CHECK_FAILED)


def _verify_campaign(
    file: Path, store: Store, runs: Mapping[str, RunFolder], sandboxed: bool, json_out: str | None
) -> None:
    if json_out and json_out != STDOUT:
        refuse_to_overwrite(json_out, [file, lock_path(file)])
    reports = {}
    for name, run in runs.items():
        note(f"replaying {name}")
        reports[name] = verify_run(run, task_of, sandboxed, lambda _: None)
    lines = [f"{printable(name)}: {verification_summary(report)}" for name, report in reports.items()]
    documents = {name: json.loads(report.to_json()) for name, report in reports.items()}
    if (check := check_report(file, store)).differences:
        documents[REPORT] = {"agrees": False, "differences": [each.model_dump() for each in check.differences]}
    lines.append(report_check_summary(check, all(report.agrees for report in reports.values())))
    deliver("\n".join(lines), json.dumps(documents, indent=2) + "\n", json_out)
    if not all(document["agrees"] for document in documents.values()):
        raise typer.Exit(CHECK_FAILED)
