"""`m2000 results add` and `m2000 results render`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from m2000.campaigns.analysis.report import campaign_report
from m2000.campaigns.stored.store import Store, campaign_file, default_out, holds_a_live_key
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.stored.verification import Verification
from m2000.conductor.task.registry import task_of
from m2000.conductor.verify import verify_run
from m2000.documents.problems import bad_input
from m2000.documents.text import counted, printable
from m2000.reports.leaderboard import leaderboard, not_shown
from m2000.reports.pages.site import write_site
from m2000.reports.verification import verification_summary
from m2000.reports.words import CLAIM_BOUNDARY
from m2000.results.folder import ResultsFolder
from m2000.system.archives import archive_of
from m2000.system.files import write_atomic
from m2000.terminal.isolation import SandboxOption, sandbox_or_refuse
from m2000.terminal.output import CHECK_FAILED, note

command = typer.Typer(
    help="Keep the results index and its leaderboard.\n\nExample: m2000 results render --check",
    no_args_is_help=True,
)

Root = Annotated[Path, typer.Option(metavar="DIR", help="The folder above results/.")]


@command.command()
def add(
    subject: Annotated[
        Path, typer.Argument(metavar="RUN|CAMPAIGN|SCENARIO", help="A run folder, a campaign, or a record's scenario.")
    ],
    record: Annotated[Path | None, typer.Argument(metavar="[RECORD]", help="A declared record.")] = None,
    claim_boundary: Annotated[
        str, typer.Option(metavar="TEXT", help="What the row may be taken to show.")
    ] = CLAIM_BOUNDARY,
    calibration: Annotated[
        bool | None,
        typer.Option(
            "--calibration/--contender",
            help="A calibration row gets no rank. Default: if the boundary says calibration or fixture.",
        ),
    ] = None,
    verify: Annotated[bool, typer.Option(help="Replay a run first. Without it the row is only `checked`.")] = True,
    sandbox: SandboxOption = True,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A campaign's runs, if not in the usual place.")
    ] = None,
    root: Root = Path(),
) -> None:
    """List a run, which is verified first, a campaign or a declared record in results/results.json.

    Example: m2000 results add results/runs/oracle.tar.xz
    """
    folder, run = ResultsFolder(root), RunFolder.at(subject)
    if not record and not archive_of(subject) and campaign_file(subject).is_file():
        subject = campaign_file(subject)
        rung = campaign_report(subject, Store(out := out or default_out(subject))).rung
        folder.add_campaign(subject, out)
        print(printable(f"Listed the campaign {subject} ({rung}) in {folder.index}."))
        note("`m2000 results render --site DIR` shows it. For rows on the leaderboard, add each of its runs too.")
        return
    if not record:
        run.finished_record()
        if holds_a_live_key(subject):
            raise bad_input(subject, "holds the key of a lane that is still to be played", "Finish its pair first")
    replay = partial(verify_run, run, task_of, sandbox_or_refuse(sandbox), note) if verify and not record else None
    row = (
        folder.add(subject, record, claim_boundary, calibration)
        if record
        else folder.add_run(subject, claim_boundary, calibration, replay)
    )
    if isinstance(row, Verification):
        print(verification_summary(row), "Nothing was listed.", sep="\n")
        raise typer.Exit(CHECK_FAILED)
    print(printable(f"Listed {row.run_record} in {folder.index}; its result is {row.result_json}."))
    note("Run `m2000 results render` to update the leaderboard.")


@command.command()
def render(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit with 1 if the leaderboard is out of date.")
    ] = False,
    site: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write the web pages here.")] = None,
    repo: Annotated[str | None, typer.Option(metavar="URL", help="Where visitors can clone these results.")] = None,
    root: Root = Path(),
) -> None:
    """Score the rows again and write results/leaderboard.md.

    Example: m2000 results render --check
    """
    if check and site:
        raise bad_input("", "writes nothing, so it cannot go with --site", "Use one of the two", "--check")
    folder = ResultsFolder(root)
    board = folder.board(afresh=check)
    page, path = leaderboard(board), folder.leaderboard
    rows = counted(len(board.standings), "row")
    if board.not_shown:
        note(not_shown(board))
    if not check:
        write_atomic(path, page)
        print(printable(f"Wrote {path} ({rows})."))
        if site:
            print(printable(f"Wrote the site. Open {write_site(folder, board, site, repo)}"))
    elif path.is_file() and path.read_text("utf-8-sig", errors="replace") == page:
        print(printable(f"{path} is current ({rows})."))
    else:
        note(f"{path} is out of date. Run `m2000 results render`.")
        raise typer.Exit(CHECK_FAILED)
