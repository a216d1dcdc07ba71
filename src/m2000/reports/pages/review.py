"""The folder that blind reviewers get."""

import os
from pathlib import Path

from PIL import Image, ImageSequence

from m2000.campaigns.analysis.review import BlindReview
from m2000.campaigns.formats.review import Rubric
from m2000.conductor.stored.folder import CAPTURE
from m2000.reports.pages.render import render
from m2000.visual.plan import gif_name, screenshot_name

_ONE_DATE = (946_684_800, 946_684_800)


def _milliseconds(gif: Path) -> int:
    with Image.open(gif) as image:
        return sum(int(frame.info.get("duration", 0)) for frame in ImageSequence.Iterator(image))


def write_review_page(review: BlindReview) -> Path:
    """Names, order and dates are the same whichever lane is X, and neither label nor title of the campaign is given."""
    folder, plan, showings = review.folder / "page", review.lock.campaign.visual_track.plan, review.showings()
    pictures = {seed: [gif_name(seed), screenshot_name(seed, plan.capture_windows[0])] for seed in plan.fixed_seeds}
    for showing in showings:
        for label, run in showing.runs.items():
            for name in (name for names in pictures.values() for name in names):
                review.store.files.write(f"review/page/{showing.name}/{label}/{name}", run.read(f"{CAPTURE}/{name}"))
    rubric = [
        (name, field["maximum"], field["description"])
        for name, field in Rubric.model_json_schema()["properties"].items()
    ]
    gifs = {each.name: (folder / each.name).glob("*/*/*.gif") for each in showings}
    names, native = {name: max(map(_milliseconds, files)) for name, files in gifs.items()}, bool(plan.native_command)
    page = render(
        "review", "review.js", sheet=review.sheet, pairs=names, pictures=pictures, rubric=rubric, native=native
    )
    review.store.files.write("review/page/index.html", page)
    for path in folder.rglob("*"):
        os.utime(path, _ONE_DATE, follow_symlinks=False)
    return folder / "index.html"
