"""The options that describe a change to a set-up, and checking that it loads."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from m2000 import agents
from m2000.conductor.entrant.command import anchored, require_program
from m2000.conductor.entrant.set_up_parts import decoded
from m2000.documents.parsing import read_bytes
from m2000.documents.problems import bad_input
from m2000.documents.text import printable
from m2000.system.files import write_texts
from m2000.system.places import scratch_folder
from m2000.system.trees import scratch

BUILT_IN = "builtin:"
CONTROLS = {f"{BUILT_IN}{file.stem}": file for file in sorted(Path(agents.__file__).with_name("controls").glob("*.md"))}

FILES_HELP = f"Starting files, one instruction file, or a control: {', '.join(CONTROLS)}."
HOME_HELP = "Files for its HOME, such as skills and settings."
COMMAND_HELP = "Run in each new machine before the first chat, as to install a plug-in."

WithHome = Annotated[Path | None, typer.Option(metavar="DIR", exists=True, file_okay=False, help=HOME_HELP)]
WithSetup = Annotated[str | None, typer.Option(metavar="CMD", help=COMMAND_HELP)]
Meter = Annotated[bool, typer.Option("--meter/--no-meter", help="Count requests in a proxy that holds the real key.")]


def read_change(text: str) -> Path:
    """The folder or file that an option names. A control is a file of m2000's own."""
    if text in CONTROLS:
        return CONTROLS[text]
    if text.startswith(BUILT_IN):
        raise typer.BadParameter(f"{printable(text)} is no control. Choose one of {', '.join(CONTROLS)}")
    if not os.path.exists(text):
        raise typer.BadParameter(f"{printable(text)} does not exist")
    return Path(text)


def change_option(flag: str, meaning: str) -> Any:
    return typer.Option(flag, metavar="DIR|FILE", parser=read_change, help=meaning)


def name_of_change(path: Path) -> str:
    return next((name for name, file in CONTROLS.items() if file == path), path.resolve().name)


@contextmanager
def as_folders(changes: Sequence[Path | None]) -> Iterator[list[Path | None]]:
    """An instruction file becomes the AGENTS.md of a folder, since every built-in recipe loads that."""
    with scratch(scratch_folder()) as place:
        folders = list(changes)
        for index, change in enumerate(changes):
            if change and not change.is_dir():
                if change.suffix.lower() not in ("", ".md", ".markdown", ".txt") or change.name == "SKILL.md":
                    remedy = "Put it into a folder, at the path that it has in a project, and name that folder"
                    raise bad_input(change, "is no instruction file", remedy)
                folders[index] = place / str(index)
                write_texts(place / str(index), {"AGENTS.md": decoded(read_bytes(change))})
        yield folders


def set_up_command(command: str | None, starting_files: Path | None) -> str | None:
    if not command or not command.strip():
        return None
    require_program(command := anchored(command, starting_files), starting_files, "--with-setup")
    return command
