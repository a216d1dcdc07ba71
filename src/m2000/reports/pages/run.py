"""The page of one run."""

import shlex

from m2000.contracts.capture import Capture, gif_name, screenshot_name
from m2000.reports.pages.render import render
from m2000.runs.filming import package_of
from m2000.runs.folder import CAPTURE, PAGE, RunFolder
from m2000.runs.playback import play_back
from m2000.scenarios.course import COUNTED
from m2000.scoring.scorecard import Scorecard, weights_in_order


def run_page(
    folder: RunFolder, assurance: str = "checked", path: str = ".", home: str | None = None
) -> tuple[str, list[str]]:
    """The page, and the files of the run folder that it shows. `path` names the folder in the replay command."""
    record, scenario, phases, _, result = play_back(folder)
    package, pictures = package_of(folder), []
    if isinstance(package, Capture):
        seed = package.plan.fixed_seeds[0]
        names = [gif_name(seed), screenshot_name(seed, package.plan.capture_windows[-1])]
        pictures = [f"{CAPTURE}/{name}" for name in names if name in package.files]
    page = render(
        "run",
        home=home,
        card=Scorecard.of(result, result.findings),
        assurance=assurance,
        weights=weights_in_order(scenario.scoring),
        record=record,
        scenario=scenario,
        result=result,
        phases=list(zip(phases, result.phases, strict=True)),
        counted_checks=COUNTED,
        package=package,
        pictures=pictures,
        command=f"m2000 verify {shlex.quote('./' + path if path.startswith('-') else path)}",
    )
    return page, pictures


def write_run_page(folder: RunFolder) -> None:
    if not folder.digest_of(PAGE):
        folder.add_views({PAGE: run_page(folder)[0].encode()})
