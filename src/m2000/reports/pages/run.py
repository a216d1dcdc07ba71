"""The page of one run."""

import shlex

from m2000.conductor.captures import package_of
from m2000.conductor.folder import CAPTURE, PAGE, RunFolder
from m2000.documents.scorecard import Scorecard, weights_in_order
from m2000.reports.pages.render import render
from m2000.tasks.table import load_run
from m2000.visual.plan import Capture, gif_name, screenshot_name


def run_page(
    folder: RunFolder, assurance: str = "checked", path: str = ".", home: str | None = None
) -> tuple[str, list[str]]:
    """The page, and the files of the run folder that it shows. `path` names the folder in the replay command."""
    task, record, scenario, phases, _, result = load_run(folder)
    template, values = task.presenter.page(scenario, phases, result) or ("run", {})
    package, pictures = package_of(folder), []
    if isinstance(package, Capture):
        seed = package.plan.fixed_seeds[0]
        names = [gif_name(seed), screenshot_name(seed, package.plan.capture_windows[-1])]
        pictures = [f"{CAPTURE}/{name}" for name in names if name in package.files]
    page = render(
        template,
        None,
        home=home,
        card=Scorecard.of(result, result.findings),
        assurance=assurance,
        weights=weights_in_order(scenario.scoring),
        record=record,
        scenario=scenario,
        result=result,
        package=package,
        pictures=pictures,
        command=f"m2000 verify {shlex.quote('./' + path if path.startswith('-') else path)}",
        **values,
    )
    return page, pictures


def write_run_page(folder: RunFolder) -> None:
    if not folder.digest_of(PAGE):
        folder.add_views({PAGE: run_page(folder)[0].encode()})
