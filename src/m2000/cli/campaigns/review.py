"""`m2000 review`."""

from pathlib import Path
from typing import Annotated

import typer

from m2000.campaigns.analysis.review import BlindReview
from m2000.campaigns.planning.lock import read_lock
from m2000.campaigns.stored.store import Store, default_out
from m2000.cli.campaigning import File, Out
from m2000.documents.text import counted, printable, quoted, typed
from m2000.reports.pages.review import write_review_page
from m2000.terminal.output import note

command = typer.Typer(
    help="Review a campaign's games blind: page, then add, then seal.\n\nExample: m2000 review page ab.json",
    no_args_is_help=True,
)


def _review(file: Path, out: Path | None) -> BlindReview:
    return BlindReview(read_lock(file), Store(out or default_out(file)))


@command.command()
def page(file: File, out: Out = None) -> None:
    """Make the folder to send to reviewers. Nothing in it tells the lanes apart.

    Example: m2000 review page examples/campaign/smoke.json
    """
    index = write_review_page(_review(file, out))
    print(printable(f"Send reviewers the folder {index.parent}, and nothing above it. They open {index}"))


@command.command()
def add(
    file: File,
    reviews: Annotated[list[Path], typer.Argument(metavar="REVIEW...", help="Files that the page saved.")],
    out: Out = None,
) -> None:
    """Take reviews back. Until the seal, a corrected file replaces its reviewer's earlier one.

    Example: m2000 review add ab.json review-kim.json
    """
    count, replaced = _review(file, out).add(reviews)
    for name in replaced:
        note(f"This replaces the earlier review by {quoted(name)}, which is kept in review/replaced/.")
    seal = typed("review", "seal", file, *["--out", out] if out else [])
    print(printable(f"{counted(count, 'review')} so far. When all are in: {seal}"))


@command.command()
def seal(file: File, out: Out = None) -> None:
    """Seal the reviews for good, and only then open the label map.

    Example: m2000 review seal ab.json
    """
    opened = (review := _review(file, out)).seal()
    print(printable(f"Sealed {counted(len(opened.reviews), 'review')}. The label map is {review.label_map}"))
    print("`m2000 campaign report` now has the visual track.")
