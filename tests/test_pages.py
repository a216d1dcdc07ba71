"""The site, in a real Chromium."""

import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from browsing import MARKUP, review_page
from entrants import GOLDEN, SmokeTrial, Trial
from playwright.sync_api import expect
from support import EXAMPLES, FLAGS, edit, in_process, needs, read, write
from tiny import COPYING

from m2000.reports.pages.render import _with_code

pytestmark = [pytest.mark.long, needs("chromium"), pytest.mark.xdist_group("pages")]

REPO = "https://example.org/results.git"
REPORTING = """echo '{"costUsd": 0.5}' > "$M2000_ARTIFACTS/usage.json\""""

# The least contrast between any text and what lies behind it, by the WCAG formula.
CONTRAST = """() => {
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (e) => {
    const colour = getComputedStyle(e).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : colour;
  };
  const texts = [...document.querySelectorAll("body *:not(script)")].filter((e) =>
    [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()));
  const ratios = texts.map((e) => light(getComputedStyle(e).color) / light(behind(e)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture(scope="module")
def site(experiment):
    root = experiment.folder
    shutil.copytree(EXAMPLES, root / "examples")
    edit(root / "examples/complete.record.json", {"entrant.label": MARKUP})
    runs = [shutil.copytree(GOLDEN / name, root / name) for name in ("oracle", "careless", "liar")]
    runs += [SmokeTrial(root / "crashed", "exit 9").finish(in_process).out]
    for variant in range(6):
        source = f"{COPYING}; [ $phase -le {1 + variant % 3} ] || rm number; {REPORTING}"
        trial = Trial(root / f"pooled-{variant}", source, variant=str(variant)).finish(in_process)
        assert in_process("results", "add", trial.out, "--root", root, *FLAGS).code == 0
    added = [[run, "--no-verify"] for run in (*runs, experiment.lane(1, "B"), experiment.lane(2, "B"))]
    declared = [root / "examples/pilot.scenario.json", root / "examples/complete.record.json"]
    for arguments in (*added, [experiment.file], declared):
        assert in_process("results", "add", *arguments, "--root", root).code == 0
    done = in_process("results", "render", "--site", root / "site", "--root", root, "--repo", REPO)
    assert done.code == 0, done.err
    return root / "site"


def follow(link):
    link.click()
    link.page.wait_for_load_state()


def test_every_page_links_reads_and_fits(page, site, experiment):
    waiting, seen = [site / "index.html", experiment.out / "report.html", review_page(experiment)], set()
    page.set_viewport_size({"width": 360, "height": 740})
    while waiting:
        if (path := waiting.pop()) in seen:
            continue
        seen.add(path)
        page.goto(path.as_uri())
        for link in map(urlparse, set(page.eval_on_selector_all("a", "links => links.map((a) => a.href)"))):
            assert link.scheme == "file"
            target = Path(unquote(link.path))
            assert target.is_file()
            assert not link.fragment or f'id="{link.fragment}"' in target.read_text()
            waiting += [target] * (target.suffix == ".html")
        assert page.locator("img[src=x], body script:not(:last-child)").count() == 0
        assert page.evaluate("[...document.images].every((i) => i.loading === 'lazy' || i.naturalWidth)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        backgrounds = set()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
            assert page.evaluate(CONTRAST) >= 4.5, (path, scheme)
        assert len(backgrounds) == 2
    assert set(site.rglob("*.html")) < seen


def test_sorting_by_keyboard_is_kept_after_going_back(page, site):
    page.goto((site / "index.html").as_uri())
    table = page.get_by_role("region", name="Calibration", exact=True).locator("table")
    assert table.locator("tbody th a").all_inner_texts() == ["oracle", "careless", "liar"]
    table.get_by_role("button", name="Entrant").focus()
    page.keyboard.press("Enter")
    assert table.locator("tbody th a").all_inner_texts() == ["careless", "liar", "oracle"]
    page.keyboard.press("Tab")
    for order in (["oracle", "liar", "careless"], ["careless", "liar", "oracle"]):
        page.keyboard.press("Space")
        assert table.locator("tbody th a").all_inner_texts() == order
    assert table.locator("[aria-sort=ascending]").inner_text() == "Composite"
    follow(table.get_by_role("link", name="liar"))
    page.go_back()
    expect(table.locator("tbody th a")).to_have_text(["careless", "liar", "oracle"])
    entrants = page.get_by_role("region", name="Entrants").inner_text()
    assert (MARKUP in entrants, "oracle" in entrants) == (True, False)


def test_run_page(page, site):
    page.goto((site / "index.html").as_uri())
    follow(page.get_by_role("link", name="careless"))
    result = read(GOLDEN / "careless" / "result.json")
    rows = [row.count("✓") for row in page.locator(".grid tbody tr").all_inner_texts()]
    assert rows == [phase["passCount"] for phase in result["phases"]]
    assert "context wiped" in page.locator(".timeline li").last.inner_text()
    wrong = sum(item["credit"] == 0 for item in result["phases"][1]["items"])
    assert wrong <= page.locator("#phase-2").inner_text().count("✗") <= wrong + 1
    text = page.locator("main").inner_text()
    assert "no rank: " in text and "it is calibration" in text and "not a model ranking" in text
    assert "Every check counts in the game's score" in text
    assert re.search(r"The handoff's score is .*[x+]", text)
    page.locator(".grid tbody tr").last.get_by_role("link").first.click()
    assert re.match(r"AC\d+, .+: .*\d", page.locator(":target").inner_text())
    cited = page.locator("#findings ~ section li a").first
    name = cited.inner_text()
    cited.click()
    assert page.locator(":target.answer").inner_text().startswith(name)


def visit(page, site, name):
    page.goto((site / "index.html").as_uri())
    follow(page.get_by_role("link", name=name, exact=True).first)


def test_a_visitor_reaches_the_evidence_and_replays_it(page, site, cli, monkeypatch):
    visit(page, site, "trial")
    follow(page.locator("tbody a").first)
    monkeypatch.chdir(Path(unquote(urlparse(page.url).path)).parent)
    linked = {Path(link).name for link in page.eval_on_selector_all("a", "links => links.map((a) => a.href)")}
    assert linked >= {"record.json", "result.json", "verdicts.json", "stdout.log", "game.bundle", "run.tar.gz"}
    assert "agrees" in cli(*page.locator("pre.replay").inner_text().split()[1:], *FLAGS).out
    assert f"git clone -- {REPO}" in page.locator("pre").last.inner_text()
    page.goto(next(site.glob("runs/complete*/index.html")).as_uri())
    assert "m2000 score examples/pilot.scenario.json examples/complete.record.json" in page.locator("pre").inner_text()


def test_a_pooled_entrant_has_a_rank_an_honest_interval_a_cost_and_all_its_runs(page, site):
    page.goto((site / "index.html").as_uri())
    cells = page.locator("tr", has_text="6 runs").locator("td").all_inner_texts()
    assert (cells[0].split(), cells[1:3]) == (["66.67", "6", "runs;", "95%:", "33.33", "to", "100.00"], ["1", "$1.50"])
    assert page.get_by_role("img", name="Score against cost. trial: 33 for $1.50").count() == 1
    follow(page.locator("tr", has_text="6 runs").get_by_role("link"))
    assert len(set(page.eval_on_selector_all("tbody a", "links => links.map((a) => a.href)"))) == 6


def test_on_a_phone_names_stay_and_a_block_shows_at_once(page, site):
    page.set_viewport_size({"width": 390, "height": 800})

    def assert_stays(cell):
        cell.evaluate("cell => (cell.closest('.scroll').scrollLeft = 9999)")
        assert cell.evaluate("cell => cell.closest('.scroll').scrollLeft") > 0
        assert 0 <= (box := cell.bounding_box())["x"] < box["x"] + box["width"] < 390

    page.goto((site / "index.html").as_uri())
    assert_stays(page.locator("tbody th", has_text="blocked").first)
    visit(page, site, "careless")
    assert_stays(page.locator(".grid tbody th").first)


def test_a_crash_is_the_first_finding_and_no_finding_is_folded(page, site):
    page.goto((site / "index.html").as_uri())
    follow(page.locator("tr", has_text="answer-unusable").get_by_role("link", name="trial"))
    assert "status 9" in page.locator("#findings ~ section li").first.inner_text()
    expect(page.locator("#findings ~ section li", has_text="is missing").first).to_be_visible()


def test_a_cut_inside_backticks_turns_nothing_into_code():
    assert _with_code('"use `x..." is stale; see `y`').count("<code>y</code>") == 1


def test_with_reduced_motion_the_game_can_be_played(page, experiment):
    page.emulate_media(reduced_motion="reduce")
    page.goto((experiment.lane(1, "B") / "report.html").as_uri())
    expect(page.locator("img[src$='.gif']")).to_be_hidden()
    page.get_by_text("Play", exact=True).click()
    expect(page.locator("img[src$='.gif']")).to_be_visible()


def test_a_campaigns_page_opens_with_the_lanes_and_its_runs_lead_back(page, site):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(address := next(site.glob("campaigns/*/index.html")).as_uri())
    expect(page.get_by_role("region", name="The lanes", exact=True)).to_be_in_viewport()
    expect(page.get_by_text("not significant", exact=True)).to_be_visible()
    assert "the primary track" in page.locator("section").first.inner_text()
    assert page.locator(".win").count() == 2
    follow(page.get_by_role("row", name="pair-2").get_by_role("link").first)
    assert "pair-2, lane A" in page.locator("main p").first.inner_text()
    follow(page.get_by_role("link", name="The campaign"))
    assert page.url == f"{address}#pair-2"


def test_the_site_replaces_only_its_own_files(cli, site, experiment):
    (site / "CNAME").write_text("example.org")
    write(site / "runs" / "gone" / "index.html", "")
    run = write(site / "runs" / "real" / "record.json", {})
    assert cli("results", "render", "--root", experiment.folder, "--site", site).code == 0
    assert ((site / "CNAME").exists(), run.exists(), (site / "runs" / "gone").exists()) == (True, True, False)
    assert "did not write" in cli("results", "render", "--root", experiment.folder, "--site", experiment.out).err


def test_an_unknown_cost_sorts_last_and_a_runs_name_keeps_to_one_line(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((site / "index.html").as_uri())
    costs = page.locator("tbody td[data-value]", has_text="unknown")
    assert set(costs.evaluate_all("all => all.map((cell) => cell.dataset.value)")) == {""}
    page.goto(next(site.glob("entrants/*/index.html")).as_uri())
    assert set(page.locator("tbody th a").evaluate_all("all => all.map((a) => a.getClientRects().length)")) == {1}
