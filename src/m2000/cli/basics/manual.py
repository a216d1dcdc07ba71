"""`m2000 manual`."""

from importlib.metadata import distribution
from pathlib import Path
from typing import Annotated

import typer

from m2000.documents.problems import bad_input
from m2000.documents.text import quoted


def command(
    page: Annotated[str | None, typer.Argument(metavar="[PAGE]", help="Without it, the pages are listed.")] = None,
) -> None:
    """Print a page of the manual, which comes with m2000.

    Example: m2000 manual readme
    """
    folder = Path(str(distribution("m2000").locate_file("m2000_manual")))
    files = [folder / "README.md", *sorted(folder.glob("docs/*.md"), key=_name_of), folder / "CHANGELOG.md"]
    pages = {_name_of(file): file for file in files}
    pages |= {file.parent.name: file for file in sorted(folder.glob("results/*/README.md"))}
    if page is None:
        typer.echo("Begin with `m2000 manual readme`. The pages are:\n")
        for name, file in pages.items():
            title = file.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
            typer.echo(f"  {name:<22} {title}")
        typer.echo(f"\nTheir files, charts and examples are in {folder}")
        return
    link = Path(page.partition("#")[0])
    name = link.parent.name if link.parent.name in pages else _name_of(link)
    if name not in pages:
        raise bad_input("", f"{quoted(page)} is no page of the manual", f"Use one of {', '.join(pages)}")
    typer.echo(pages[name].read_text(encoding="utf-8"), nl=False)


def _name_of(file: Path) -> str:
    return file.stem.lower().replace("_", "-")
