"""In a real Chromium: pages that stay current, charts that read at a glance, and figures that agree."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from browsing import review_page
from campaigns import Experiment
from entrants import Trial
from playwright.sync_api import expect
from support import COMMAND, FLAGS, ROOT, in_process, needs
from tiny import COPYING, TINY

from m2000.conductor.stored.folder import RunFolder
from m2000.reports.pages.charts import score_against_cost
from m2000.reports.pages.run import Setting, run_files
from m2000.system.locks import locked

pytestmark = [pytest.mark.long, needs("chromium"), pytest.mark.xdist_group("pages")]

SOON = 15_000
OVERLAPS = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  return texts.flatMap(([one, a], index) => texts.slice(index + 1).filter(([, b]) =>
    a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom,
  ).map(([other]) => [one, other]));
})"""


@contextmanager
def served(path):
    with subprocess.Popen([*COMMAND, "view", path], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def test_a_page_with_an_open_section_stays_current_and_says_what_the_terminal_says(page, cli, tmp_path):
    cli("start", "smoke", "--label", "me", "--out", run := tmp_path / "run", *FLAGS)
    cli("submit", run, "--force", *FLAGS)
    with served(run) as address:
        page.goto(address)
        expect(page.get_by_text("the answer is unusable")).to_have_count(1)
        page.get_by_text("The prompt").first.click()
        cli("submit", run, "--force", *FLAGS)
        expect(page.get_by_text(re.compile(r"2 of \d+ phases are done"))).to_be_visible(timeout=SOON)
        assert (page.locator("details[open]").count(), page.locator("section.phase").count()) == (1, 2)
        page.goto("about:blank")


def test_a_stopped_run_says_so_and_a_finished_one_waits_for_its_pictures(page, cli, tmp_path):
    run, flags = tmp_path / "run", ["--label", "me", "--retries", 0, "--no-capture", "--no-sandbox"]
    command = ["run", TINY, "--entrant", f"[ -e {tmp_path}/up ] || exit 75", "--out", run, *flags]
    assert cli(*command).code == 3
    with served(run) as address:
        page.goto(address)
        expect(page.locator(".tag.bad")).to_have_text("stopped")
        assert re.search(r"0 of 3 phases are done.*The same m2000 run resumes it", page.inner_text("main"), re.S)
        page.goto("about:blank")
        (tmp_path / "up").touch()
        cli(*command)
        (run / "report.html").unlink()
        with locked(run):
            page.goto(address)
            expect(page.get_by_text("pictures are being captured")).to_be_visible()
        expect(page.get_by_text("What lost the most")).to_be_visible(timeout=SOON)


@pytest.fixture(scope="module")
def costly(tmp_path_factory):
    """Lane B scores more and costs more."""
    cost = """echo '{"costUsd": %s}' > "$M2000_ARTIFACTS/usage.json\""""
    changes = {"decisionRules.primaryTrack": "composite"}
    folder = tmp_path_factory.mktemp("costly")
    return Experiment(folder, cost % 0.1, f"{COPYING}; {cost % 0.5}", 3, changes, TINY).run()


def test_the_report_opens_with_the_lanes_and_its_arrows_follow_their_signs(page, costly):
    page.goto((costly.out / "report.html").as_uri())
    lanes = page.get_by_role("region", name="The lanes", exact=True)
    assert lanes.bounding_box()["y"] < page.locator("h1").bounding_box()["y"]
    assert [row.locator("td").nth(1).inner_text() for row in lanes.locator("tbody tr").all()] == ["$0.30", "$1.50"]
    tags = page.locator(".tracks .tag").evaluate_all("all => all.map((tag) => [tag.textContent, tag.className])")
    assert ["▲ +$1.20", "tag bad"] in tags
    assert [tag for tag in tags if re.search(r"\+0(\.0| s)?$", tag[0]) and (tag[0][0], tag[1]) != ("=", "tag ")] == []


def test_the_way_back_from_a_twin_finds_the_pair_and_the_order(page, costly):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((costly.out / "report.html").as_uri())
    assert page.evaluate(OVERLAPS) == []
    hint = "(box) => getComputedStyle(box, '::before').display"
    expect(page.locator(".scroll").first).to_be_visible()
    page.wait_for_function(f"() => ({hint})(document.querySelector('.scroll')) === 'block'")
    page.get_by_role("button", name="Pair").dblclick()
    page.locator("#pair-2 a").first.click()
    page.get_by_role("link", name="Its twin in lane B").click()
    expect(page.get_by_text("pair-2, lane B")).to_be_visible()
    page.get_by_role("link", name="The campaign").click()
    expect(page.locator("tbody tr[id] th")).to_have_text(["pair-3", "pair-2", "pair-1"])
    expect(page.locator("#pair-2")).to_be_in_viewport()
    page.set_viewport_size({"width": 1280, "height": 740})
    page.wait_for_function(f"() => ({hint})(document.querySelector('.scroll')) === 'none'")


def test_an_unknown_figure_sorts_last_in_either_order(page, costly):
    page.goto((costly.out / "report.html").as_uri())
    page.evaluate("document.querySelector('#pair-1 td').dataset.value = ''")
    for _ in range(2):
        page.get_by_role("button", name="Lane A").click()
        assert page.locator("tbody tr[id] th").all_inner_texts()[-1] == "pair-1"


def test_a_packed_runs_figure_downloads_nothing_and_says_how_to_read_it(page, costly, tmp_path):
    copy = costly.moved_to(shutil.copytree(costly.folder, tmp_path / "copy"))
    assert in_process("pack", *copy.out.glob("runs/*/[AB]")).code == 0
    page.goto((copy.out / "report.html").as_uri())
    assert (page.locator("a[href*='runs/']").count(), "m2000 view FOLDER" in page.inner_text("main")) == (0, True)


@pytest.mark.parametrize("seconds", [0.2, 0.9, 1.4, 2.5, 7, 99])
def test_the_ticks_of_a_short_time_differ(seconds):
    assert len(set(score_against_cost({"a": [({"seconds": seconds}, 50)]}).ticks)) == 3


def test_a_seasons_page_has_one_value_for_a_figure_and_shows_what_differs(page, tmp_path):
    run = RunFolder.at(ROOT / "results/agents-md/runs/pair-1/B")
    (file := tmp_path / "page.html").write_text(re.sub("<img[^>]*>", "", next(run_files(run, Setting()))[1]))
    page.goto(file.as_uri())
    text = page.text_content("main")
    by_release = re.search(r"matched by release: ([\d.%, ]+)", text)[1].split(", ")
    assert re.findall(r"It matched ([\d.]+%)", text) == [each.strip() for each in by_release]
    assert {*re.findall(r"matched ([\d.]+%) of \d+ hidden", text)} <= {each.strip() for each in by_release}
    ours, true = (figure.locator(".tag").all_inner_texts() for figure in page.locator(".lost figure").all())
    assert len(ours) == len(true) > 0 == len({*ours} & {*true})
    rows = page.locator("#quirks + details tbody td:last-child").all_text_contents()
    assert f"{sum(row.endswith('8') for row in rows)} of {len(rows)} hidden rules are in the last game" in text
    assert ("The agent's reason: “" in text, "+++ b/AGENTS.md" in text) == (True, True)


def test_a_second_reviewer_starts_afresh(browser, experiment):
    with browser.new_context() as context:
        (page := context.new_page()).goto(review_page(experiment).as_uri())
        expect(page.locator(".restored")).to_be_hidden()
        page.get_by_label("Your name").fill("the first")
        page.locator("[data-mark]").first.fill("3")
        page.reload()
        expect(page.locator(".restored")).to_be_visible()
        page.on("dialog", lambda dialog: dialog.accept())
        with page.expect_navigation():
            page.get_by_role("button", name="Start afresh").click()
        assert (page.get_by_label("Your name").input_value(), page.locator("[data-mark]").first.input_value()) == (
            "",
            "",
        )


def test_a_small_difference_is_not_drawn_on_the_scale_of_a_large_one(page):
    page.goto((ROOT / "results/agents-md/report.html").as_uri())
    labels = page.get_by_role("img", name="The pairs' differences").locator("text").all_text_contents()
    largest = max(abs(float(label.split(": ")[1])) for label in labels if label.startswith("pair"))
    assert largest <= float(labels[-3]) < 2 * largest


@pytest.mark.parametrize(("files", "is_cut"), [(5, False), (6, True)])
def test_a_diff_says_that_files_are_left_out_only_if_some_are(cli, tmp_path, files, is_cut):
    run = Trial(tmp_path, f"for name in $(seq {files}); do seq 100 > file$name; done").finish(cli).out
    assert ("the other files are left out" in next(run_files(RunFolder(run), Setting()))[1]) == is_cut


def test_a_page_explains_the_floor_and_a_block(page, cli, tmp_path):
    run = Trial(tmp_path, "true", scenario="season-green").finish(cli).out
    page.goto((run / "report.html").as_uri())
    text = page.inner_text("main")
    assert ("The floor is an artifact quality of" in text, "This run is blocked: " in text) == (True, True)
