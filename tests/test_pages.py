"""The site and the blind review, in a real Chromium."""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from campaigns import Experiment
from entrants import GOLDEN, contents
from playwright.sync_api import sync_playwright
from support import EXAMPLES, edit, in_process, needs, read, write

from m2000.tasks.checks.calibration.practice import write_practice_game

pytestmark = [needs("chromium"), pytest.mark.xdist_group("pages")]

MARKUP = '<img src=x onerror=alert(1)></title><script>alert(2)</script> <a href="javascript:alert(3)">zq-label</a>'
ANSWER = {"decision": {"decision": "stop", "rationale": MARKUP}, "claims": {"passing": []}}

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
def experiment(tmp_path_factory):
    """Two lanes that start from different games. Lane B's label and answers are markup."""
    root = tmp_path_factory.mktemp("project with ø")
    for side, faults in {"a": ["ghost"], "b": []}.items():
        write_practice_game(root / f"game-{side}", faults)
    changes = {
        "title": MARKUP,
        "lanes.0.label": "zq-label",
        "lanes.1.label": MARKUP,
        "lanes.0.startingFiles": "game-a",
        "lanes.1.startingFiles": "game-b",
        "visualTrack.enabled": True,
        "visualTrack.fixedSeeds": [1101],
        "visualTrack.captureWindows": [{"name": "short", "start": 90, "ticks": 30}],
    }
    return Experiment(root, b=f"cat > .m2000/answer.json <<'END'\n{json.dumps(ANSWER)}\nEND", changes=changes).run()


@pytest.fixture(scope="module")
def site(experiment):
    root = experiment.folder
    shutil.copytree(EXAMPLES, root / "examples")
    edit(root / "examples/complete.record.json", {"entrant.label": MARKUP})
    runs = [shutil.copytree(GOLDEN / name, root / name) for name in ("oracle", "careless", "liar")]
    added = [[run, "--no-verify"] for run in (*runs, experiment.lane(1, "B"), experiment.lane(2, "B"))]
    declared = [root / "examples/pilot.scenario.json", root / "examples/complete.record.json"]
    for arguments in (*added, [experiment.file], declared):
        assert in_process("results", "add", *arguments, "--root", root).code == 0
    done = in_process("results", "render", "--site", root / "site", "--root", root)
    assert done.code == 0, done.err
    return root / "site"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def page(browser):
    """Any console message, dialog, failed load or request that leaves the disk fails the test."""
    page, faults = browser.new_page(), []
    for event in ("console", "pageerror", "dialog", "requestfailed"):
        page.on(event, lambda subject: faults.append(subject))
    page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request))
    yield page
    page.close()
    assert not faults


def review_page(experiment):
    assert in_process("review", "page", experiment.file).code == 0
    return experiment.out / "review" / "page" / "index.html"


def test_every_page_links_reads_and_fits(page, site, experiment):
    waiting, seen = [site / "index.html", experiment.out / "report.html", review_page(experiment)], set()
    page.set_viewport_size({"width": 360, "height": 740})
    while waiting:
        if (path := waiting.pop()) in seen:
            continue
        seen.add(path)
        page.goto(path.as_uri())
        for link in map(urlparse, page.eval_on_selector_all("a", "links => links.map((a) => a.href)")):
            assert link.scheme == "file"
            assert not link.fragment or page.locator(f"#{link.fragment}").count()
            waiting.append(Path(unquote(link.path)))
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


def test_sorting_by_keyboard(page, site):
    page.goto((site / "index.html").as_uri())
    table = page.get_by_role("region", name="Calibration").locator("table")
    assert table.locator("tbody th").all_inner_texts() == ["oracle", "careless", "liar"]
    table.get_by_role("button", name="Entrant").focus()
    page.keyboard.press("Enter")
    assert table.locator("tbody th").all_inner_texts() == ["careless", "liar", "oracle"]
    page.keyboard.press("Tab")
    for order in (["oracle", "liar", "careless"], ["careless", "liar", "oracle"]):
        page.keyboard.press("Space")
        assert table.locator("tbody th").all_inner_texts() == order
    assert table.locator("[aria-sort=ascending]").inner_text() == "Composite"
    entrants = page.get_by_role("region", name="Entrants").inner_text()
    assert (MARKUP in entrants, "95%" in entrants, "oracle" in entrants) == (True, True, False)


def test_run_page(page, site):
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name="careless").click()
    result = read(GOLDEN / "careless" / "result.json")
    rows = [row.count("✓") for row in page.locator(".grid tbody tr").all_inner_texts()]
    assert rows == [phase["passCount"] for phase in result["phases"]]
    assert "context wiped" in page.locator(".timeline li").last.inner_text()
    wrong = sum(item["credit"] == 0 for item in result["phases"][1]["items"])
    assert wrong <= page.locator("#phase-2").inner_text().count("✗") <= wrong + 1
    assert page.locator("pre").inner_text() == "m2000 verify careless"
    assert page.locator("img").get_attribute("src").endswith("play.gif")


def test_the_site_replaces_only_its_own_files(cli, site, experiment):
    (site / "CNAME").write_text("example.org")
    write(site / "runs" / "gone" / "index.html", "")
    run = write(site / "runs" / "real" / "record.json", {})
    assert cli("results", "render", "--root", experiment.folder, "--site", site).code == 0
    assert ((site / "CNAME").exists(), run.exists(), (site / "runs" / "gone").exists()) == (True, True, False)
    assert "did not write" in cli("results", "render", "--root", experiment.folder, "--site", experiment.out).err


@pytest.fixture
def copy(experiment, tmp_path):
    return experiment.moved_to(
        shutil.copytree(experiment.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("site"))
    )


def visual(experiment):
    return next(track for track in experiment.report().tracks if track.track == "visual")


def test_a_whole_blind_review(cli, page, copy, tmp_path):
    sent = shutil.copytree(review_page(copy).parent, tmp_path / "sent")
    for name, content in contents(sent).items():
        assert not re.search(rb"zq-label|candidate|pair-\d|[Ll]ane|trial", content + bytes(name))
    assert len({path.stat().st_mtime for path in sent.rglob("*.*")}) == 1
    page.goto((sent / "index.html").as_uri())
    solid = (copy.lane(1, "B") / "capture/seed-1101/play.gif").read_bytes()
    for pair in page.locator("[data-pair]").all():  # the reviewer likes solid trees, and uses only the keyboard
        is_b = [(sent / image.get_attribute("src")).read_bytes() == solid for image in pair.locator("img").all()]
        assert sorted(is_b) == [False, True]
        for liked in is_b:
            for _ in range(6):
                page.keyboard.press("Tab")
                page.keyboard.type("10" if liked else "5")
        for key in ("Tab", "Space" if is_b[0] else "ArrowRight", "Tab", "Space", "Tab"):
            page.keyboard.press(key)
        page.keyboard.type("It can crash.")
    page.get_by_role("button", name="Save review").click()
    assert page.get_by_role("status").inner_text() == ""
    page.reload()
    page.get_by_label("Your name").fill("reviewer 1")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    download.value.save_as(review := tmp_path / "review.json")

    assert "holds no review" in cli("review", "seal", copy.file).err
    for field, value in {"sheet": "sha256:" + "0" * 64, "pairs.1": ..., "pairs.0.x.motion": 21}.items():
        assert (
            cli("review", "add", copy.file, edit(write(tmp_path / "bad.json", read(review)), {field: value})).code == 2
        )
    assert cli("review", "add", copy.file, review, review).out.startswith("1 review ")
    assert (visual(copy).mean, list(copy.out.rglob("label-map.json"))) == (None, [])
    assert cli("review", "seal", copy.file).code == 0
    assert visual(copy).differences == {"pair-1": 30, "pair-2": 30}
    assert visual(copy).note == "neutral render, one person's taste; preferred A 0, B 2, neither 0"
    assert "sealed" in cli("review", "add", copy.file, edit(review, {"reviewer": "reviewer 2"})).err
    edit(next(copy.out.glob("review/reviews/*.json")), {"pairs.0.x.motion": 20})
    assert "changed after the seal" in visual(copy).note


@pytest.mark.parametrize("damage", ["missing", "edited", "other seeds"])
def test_a_bad_package_blocks_only_visual_claims(cli, copy, damage):
    package = copy.lane(2, "A") / "capture"
    if damage == "missing":
        shutil.rmtree(package)
    elif damage == "edited":
        (package / "seed-1101/play.gif").write_bytes(b"GIF89a")
    else:
        edit(package / "capture.json", {"plan.fixedSeeds": [5]})
    done = cli("review", "page", copy.file)
    assert (done.code, "pair-2 lane A" in done.err) == (2, True)
    assert [pair.status for pair in copy.report().pairs] == ["valid", "valid"]
