"""What the manifests of all games share: the file's name, and the command that starts the game."""

import os
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field

from m2000.documents.base import Document, OpenPart
from m2000.documents.loader import load
from m2000.documents.problems import InputError
from m2000.games.errors import BuildError
from m2000.system.files import is_inside

M = TypeVar("M", bound=Document)

MANIFEST_NAME = "2000m.json"

Word = Annotated[str, Field(pattern=r"^[^\x00]*$", max_length=32_768)]


class Driver(OpenPart):
    command: Annotated[Word, Field(min_length=1)]
    args: list[Word] = Field(default_factory=list)


def manifest_in(folder: Path, model: type[M]) -> M:
    """The manifest of a checkout. One that is missing or malformed is the game's failure."""
    path = folder / MANIFEST_NAME
    if not os.path.isfile(path) or not is_inside(path, folder):
        raise BuildError(f"the commit has no {MANIFEST_NAME} at its root")
    try:
        return load(path, model)
    except InputError as error:
        raise BuildError("\n".join(map(str, error.problems[:10]))) from None
