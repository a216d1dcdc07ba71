"""`m2000 judge`."""

import os
import random
from pathlib import Path
from typing import Annotated

import typer

from m2000.documents.loader import load
from m2000.documents.parsing import parse, read_bytes
from m2000.documents.problems import bad_input
from m2000.documents.text import printable, quoted
from m2000.games.build import BUILD_SECONDS, prepare
from m2000.games.connection import REPLY_SECONDS
from m2000.games.errors import BuildError
from m2000.games.local import local_game_folder
from m2000.games.manifest import MANIFEST_NAME
from m2000.games.skiing.driver import PROTOCOL
from m2000.system.files import refuse_to_overwrite
from m2000.tasks.checks.judge.audit import draw_seeds
from m2000.tasks.checks.judge.game import JUDGE_SECONDS, GameJudge, assemble, unplayable
from m2000.tasks.checks.judge.table import verdict_table
from m2000.tasks.checks.judgement import Judgement
from m2000.tasks.checks.protocol.catalogue import CHECKS
from m2000.tasks.checks.protocol.manifest import Manifest
from m2000.terminal.isolation import SandboxOption, sandbox_if_present
from m2000.terminal.output import CHECK_FAILED, STDOUT, deliver, progress_line


def command(
    game: Annotated[Path, typer.Argument(metavar="GAME", help=f"The folder that holds {MANIFEST_NAME}.")],
    json_out: Annotated[str | None, typer.Option(metavar="FILE", help="Write the verdict file; - for stdout.")] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="CHECKS", help="Play only these, such as AC17,AC22; exit 1 if one fails."),
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", min=0, max=1000, help="Also play N other seeds.")] = 0,
    audit: Annotated[bool, typer.Option("--audit", help="Ask whether the mechanics are real; exit 1 if not.")] = False,
    trace: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each check's commands and replies.")] = None,
    repo: Annotated[str | None, typer.Option(metavar="URL", help="Name the game so, not by its folder.")] = None,
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", min=0.1, help="For all the checks.")] = JUDGE_SECONDS,
    reply_timeout: Annotated[float, typer.Option(metavar="SECONDS", min=0.01, max=3600, help="For one reply.")] = (
        REPLY_SECONDS
    ),
    build_timeout: Annotated[float, typer.Option(metavar="SECONDS", min=0.1, help="For cargo.")] = BUILD_SECONDS,
    sandbox: SandboxOption = True,
) -> None:
    """Play the determinism check and AC1 to AC28 against a game.

    Exits with 1 if the game does not build, breaks the protocol or is not deterministic.

    Example: m2000 judge my-game --audit --json-out verdicts.json
    """
    folder = Path(os.path.abspath(game.parent if game.name == MANIFEST_NAME else game))
    if folder.is_dir() and not os.path.lexists(folder / MANIFEST_NAME):
        raise bad_input(
            folder, f"has no {MANIFEST_NAME}", "Name a game's folder, or write one as `m2000 reference` says"
        )
    given, _ = parse(read_bytes(folder / MANIFEST_NAME), folder / MANIFEST_NAME)
    if isinstance(given, dict) and given.get("protocolVersion") == PROTOCOL:
        raise bad_input(folder, "is a season's game, and has no 28 checks", "Only a run judges it, on hidden scenes")
    manifest, checks = load(folder / MANIFEST_NAME, Manifest), _chosen(only)
    name = printable(repo or folder.name or "game")
    if json_out and json_out != STDOUT:
        refuse_to_overwrite(json_out, [folder / MANIFEST_NAME])
    if trace:
        trace.mkdir(parents=True, exist_ok=True)
    with local_game_folder(folder, manifest.driver, sandbox_if_present(sandbox)) as place, progress_line() as progress:
        progress("building", "")
        try:
            launch = prepare(place, manifest.driver, build_timeout)
        except BuildError as error:
            judgement = unplayable(name, manifest, str(error))
        else:
            judge = GameJudge(launch, time_limit, reply_timeout, progress)
            judgement = assemble(name, manifest, judge.verdicts(checks, trace))
            if seeds and judgement.determinism.passed:
                judgement = judgement.model_copy(update={"other_seeds": judge.seed_rates(checks, seeds)})
            if audit:
                report = judge.audit(judgement.passing(), draw_seeds(random.SystemRandom()))
                judgement = judgement.model_copy(update={"audit": report})
    deliver(verdict_table(judgement), judgement.to_json(), json_out)
    if _has_failed(judgement) or (only and judgement.pass_count < len(checks)):
        raise typer.Exit(CHECK_FAILED)


def _chosen(only: list[str] | None) -> list[str]:
    words = " ".join(only or CHECKS).replace(",", " ").upper().split()
    if unknown := [word for word in words or [""] if word not in CHECKS]:
        raise bad_input("", f"{quoted(unknown[0])} is no check", "Use AC1 to AC28", "--only")
    return [check for check in CHECKS if check in words]


def _has_failed(judgement: Judgement) -> bool:
    return bool(judgement.error or not judgement.determinism.passed or (judgement.audit and not judgement.audit.passed))
