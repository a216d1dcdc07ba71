"""The page of one run, and the pages of its transcripts."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

from m2000.conductor.captures import package_of
from m2000.conductor.stored.effort import run_effort
from m2000.conductor.stored.folder import CAPTURE, PAGE, RunFolder
from m2000.conductor.stored.record import CheckedRecord
from m2000.conductor.task.registry import load_run
from m2000.documents.scores.scorecard import Scorecard, weights_in_order
from m2000.documents.text import typed
from m2000.reports.pages.render import render
from m2000.reports.phases import PhaseFiles, phase_files, run_diffs
from m2000.reports.words import CLAIM_BOUNDARY, why_no_rank
from m2000.visual.plan import Capture, gif_name, screenshot_name

STEPS_AT_EACH_END = 8
STEPS_A_PAGE = 100


class Setting(NamedTuple):
    """Where a run's page stands. On a `site` it has the run as one file beside it, and its whole transcripts."""

    assurance: str = "checked"
    boundary: str = CLAIM_BOUNDARY
    calibration: bool = False
    home: str | None = None
    campaign: tuple[str, str] | None = None
    """The words that name its pair and lane, and the address of the campaign's page."""
    twins: Sequence[tuple[str, str]] = ()
    """The other lanes of its pair, with the addresses of their pages."""
    site: bool = False
    path: str | None = None
    repo: str | None = None


def run_files(folder: RunFolder, setting: Setting) -> Iterator[tuple[str, str]]:
    """The pages by name. The run's own comes first."""
    task, record, scenario, stored, _, result = run = load_run(folder)
    template, values = task.presenter.page(scenario, stored, result) or ("run", {})
    package, pictures = package_of(folder), []
    if isinstance(package, Capture):
        seed = package.plan.fixed_seeds[0]
        names = [gif_name(seed), screenshot_name(seed, package.plan.capture_windows[-1])]
        pictures = [f"{CAPTURE}/{name}" for name in names if name in package.files]
    card, weights = Scorecard.of(result, result.findings), weights_in_order(scenario.scoring)
    phases = phase_files(folder, record)
    page = render(
        template,
        None,
        card=card,
        weights=weights,
        patterns=task.grader.lessons(result.model_dump(mode="json"), weights).main_patterns,
        no_rank=why_no_rank(run, setting.calibration),
        scenario=scenario,
        result=result,
        package=package,
        pictures=pictures,
        command=typed("verify", Path(setting.path or ".")),
        clone=setting.repo and shlex.join(["git", "clone", "--", setting.repo, "results-repo"]),
        **phase_values(folder, record, phases, setting),
        **{**values, "item_ids": set(cast(Any, values.get("item_ids", ())))},
    )
    yield "index.html", page
    yield from transcript_pages(record, phases) if setting.site else ()


def phase_values(
    folder: RunFolder, record: CheckedRecord, phases: Sequence[PhaseFiles], setting: Setting
) -> dict[str, Any]:
    diffs = run_diffs(folder, record)
    return {
        "setting": setting,
        "home": setting.home,
        "record": record,
        "files": phases,
        "diffs": diffs.phases,
        "set_up_diff": diffs.set_up,
        "effort": run_effort(record.phases),
        "ends": STEPS_AT_EACH_END,
    }


def transcript_pages(record: CheckedRecord, phases: Sequence[PhaseFiles]) -> Iterator[tuple[str, str]]:
    for phase in phases:
        starts = range(0, len(phase.steps), STEPS_A_PAGE)
        for number, start in enumerate(starts, start=1):
            steps = phase.steps[start : start + STEPS_A_PAGE]
            page = render(
                "transcript", record=record, phase=phase, steps=steps, start=start, page=number, pages=len(starts)
            )
            yield f"transcript-{phase.number}-{number}.html", page


def write_run_page(folder: RunFolder, setting: Setting | None = None) -> None:
    if not folder.digest_of(PAGE):
        folder.add_views({PAGE: next(run_files(folder, setting or Setting()))[1].encode()})


def write_lane_page(folder: RunFolder, pair: str, lane_id: str, lane_ids: Sequence[str]) -> None:
    twins = [(other, f"../{other}/{PAGE}") for other in lane_ids if other != lane_id]
    write_run_page(folder, Setting(campaign=(f"{pair}, lane {lane_id}", f"../../../{PAGE}#{pair}"), twins=twins))
