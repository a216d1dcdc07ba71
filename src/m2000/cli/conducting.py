"""What `run`, `start`, `submit` and `status` share."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from m2000.cli.entrants import tell_private
from m2000.cli.output import deliver, note, protect_run
from m2000.conductor.captures import capture_run
from m2000.conductor.folder import PAGE, RESULT, RunFolder
from m2000.conductor.private_files import private_names
from m2000.conductor.secrets import secrets_of
from m2000.conductor.setup import Host, Setup, describe_entrant
from m2000.documents.base import ProcessType
from m2000.documents.problems import bad_input
from m2000.reports.pages.run import write_run_page
from m2000.reports.summary import run_summary
from m2000.system.archives import archive_of
from m2000.system.files import is_inside
from m2000.tasks.table import SCENARIO_NAMES, bank_for, find_scenario, load_run, task_for, task_of
from m2000.visual.plan import SEEDS, CapturePlan

_SCENARIO_HELP = f"A file, or {', '.join(SCENARIO_NAMES)}. Of the seasons, green is the shortest and black the hardest."
ScenarioArgument = Annotated[str, typer.Argument(metavar="SCENARIO", help=_SCENARIO_HELP)]
RunArgument = Annotated[Path, typer.Argument(metavar="[RUN]", help="The run folder. Not needed inside its workspace.")]
Label = Annotated[str, typer.Option(metavar="TEXT", help="The entrant's name in results.")]
Out = Annotated[Path, typer.Option(metavar="RUN", help="A new run folder, or an unfinished one to resume.")]
VariantOption = Annotated[str | None, typer.Option(metavar="TEXT", help="Derives the hidden variant. Default: random.")]
BankOption = Annotated[Path | None, typer.Option(metavar="FILE", help="A private item bank.")]
Process = Annotated[ProcessType, typer.Option(help="What kind of entrant this is.")]
StartFrom = Annotated[
    Path | None, typer.Option(metavar="DIR", exists=True, file_okay=False, help="Files for the first commit.")
]
JsonOut = Annotated[str | None, typer.Option(metavar="FILE", help="Also write JSON here; - for stdout.")]


def make_setup(
    scenario: str,
    label: str,
    process_type: ProcessType,
    variant: str | None,
    bank: Path | None,
    start_from: Path | None,
    command: str | None = None,
    phase_timeout: float | None = None,
) -> Setup:
    for option, text in {"--label": label, "--variant": variant}.items():
        if text is not None and not (
            text.strip() and len(text) <= 200 and text == text.encode(errors="replace").decode()
        ):
            raise bad_input("", "is blank, too long or not UTF-8", "Give 1 to 200 characters", option)
    entrant = describe_entrant(label, process_type, command, start_from)
    task = task_for((chosen := find_scenario(scenario)).schema_version)
    items = bank_for(task, bank)
    built_in, public = scenario in SCENARIO_NAMES, items == bank_for(task, None)
    return Setup(task, chosen, items, entrant, variant, phase_timeout, start_from, built_in, public)


def with_private_files(setup: Setup, host: Host) -> Setup:
    if not setup.starting_files:
        return setup
    tell_private(setup.starting_files, names := private_names(setup.starting_files, secrets_of(host)))
    return replace(setup, private_files=names)


def secret_files(out: Path, scenario: str, bank: Path | None, *given: Path | None) -> list[Path]:
    """What holds a key, and so is hidden from the entrant and its game. It must lie in no `given` folder."""
    secrets = [path.resolve() for path in (out, bank, None if scenario in SCENARIO_NAMES else Path(scenario)) if path]
    for secret, folder in product(secrets, filter(None, given)):
        if is_inside(secret, folder):
            raise bad_input(secret, f"lies in {folder}, which the entrant gets", "Keep it elsewhere")
    return secrets


def illustrate(folder: RunFolder, sandboxed: bool, capture: bool = True) -> None:
    """Give a finished run its pictures and its page. A packed one stays as it is."""
    if archive_of(folder.path):
        return
    if capture:
        capture_run(folder, task_of(folder), CapturePlan(fixed_seeds=[SEEDS[0]]), sandboxed)
    write_run_page(folder)


def show_result(folder: RunFolder, json_out: str | None = None) -> None:
    protect_run(folder.path, json_out, but=RESULT)
    run = load_run(RunFolder.at(folder.path))
    deliver(run_summary(run), run.result.to_json(), json_out)
    if not archive_of(folder.path) and folder.digest_of(PAGE):
        note(f"Page: {folder.path / PAGE}")
