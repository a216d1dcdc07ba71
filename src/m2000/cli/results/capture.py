"""`m2000 capture`."""

from pathlib import Path
from typing import Annotated

import typer

from m2000.conductor.captures import CaptureError, capture_folder, differing
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.registry import task_of_game
from m2000.documents.problems import bad_input
from m2000.documents.text import counted, printable
from m2000.games.capture import renderer
from m2000.games.manifest import MANIFEST_NAME
from m2000.system.files import require_unused, write_folder
from m2000.terminal.isolation import SandboxOption, sandbox_if_present, sandbox_or_refuse
from m2000.terminal.output import CHECK_FAILED, note
from m2000.visual.plan import CAPTURE_NAME, SEEDS, Capture, CapturePlan, gif_name


def command(
    game: Annotated[Path, typer.Argument(metavar="GAME", help=f"The folder that holds {MANIFEST_NAME}.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder; with --check, an existing package.")],
    seed: Annotated[
        list[int] | None,
        typer.Option(metavar="N", min=0, max=2**31 - 1, help="Repeatable. Default: three fixed seeds."),
    ] = None,
    native: Annotated[str | None, typer.Option(metavar="CMD", help="Let the game's own command draw.")] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Capture again and compare; exit with 1 if not equal.")
    ] = False,
    sandbox: SandboxOption = True,
) -> None:
    """Take screenshots, a GIF, the input log and diagnostics of a game.

    Example: m2000 capture my-game --out pictures
    """
    task = task_of_game(game)
    stored = RunFolder(out).load(CAPTURE_NAME, Capture) if check else None
    if stored and stored.plan.native_command and not native:
        raise bad_input(out, "is a native capture", "Give its command with --native; none is ever taken from a file")
    if not stored:
        require_unused(out)
    if len(seeds := list(dict.fromkeys(seed or SEEDS))) > 20:
        raise bad_input("", "is given more than 20 times", "Use fewer seeds", "--seed")
    plan = (stored.plan if stored else CapturePlan(fixed_seeds=seeds)).model_copy(update={"native_command": native})
    try:
        files = capture_folder(game, task, plan, (sandbox_or_refuse if native else sandbox_if_present)(sandbox))
    except CaptureError as error:
        for line in f"The game failed: {error}".splitlines():
            note(line)
        raise typer.Exit(CHECK_FAILED) from None
    if not stored:
        write_folder(out, files)
        print(printable(f"Wrote {counted(len(files), 'file')}. Look at {out / gif_name(seeds[0])}"))
    elif names := list(differing(RunFolder(out), stored, files)):
        print("The package does not regenerate. These differ:", *(f"  - {name}" for name in names), sep="\n")
        if stored.renderer != renderer():
            print(printable(f"It was drawn with {stored.renderer}; this is {renderer()}."))
        raise typer.Exit(CHECK_FAILED)
    else:
        print(f"The package regenerates: {counted(len(files), 'file')}, byte for byte.")
