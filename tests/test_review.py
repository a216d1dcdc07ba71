"""The blind review, in a real Chromium."""

import re
import shutil

import pytest
from browsing import review_page
from entrants import contents
from playwright.sync_api import expect
from support import edit, needs, read, write

pytestmark = [pytest.mark.long, needs("chromium"), pytest.mark.xdist_group("pages")]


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
        is_b = [
            (sent / image.get_attribute("data-moving")).read_bytes() == solid for image in pair.locator("img").all()
        ]
        assert sorted(is_b) == [False, True]
        page.keyboard.press("Tab")  # to the button that plays both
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
    mistyped = edit(write(tmp_path / "first.json", read(review)), {"pairs.0.x.motion": 0})
    assert cli("review", "add", copy.file, mistyped).code == 0
    assert "replaces the earlier review" in cli("review", "add", copy.file, review).err
    assert cli("review", "add", copy.file, review, review).out.startswith("1 review ")
    assert (visual(copy).mean, list(copy.out.rglob("label-map.json"))) == (None, [])
    assert cli("review", "seal", copy.file).code == 0
    assert visual(copy).differences == {"pair-1": 30, "pair-2": 30}
    assert visual(copy).note == "neutral render, one person's taste; preferred A 0, B 2, neither 0"
    cli("campaign", "report", copy.file)
    assert "with low confidence. “It can crash.”" in (copy.out / "report.html").read_text()
    page.goto((copy.out / "report.html").as_uri())
    lanes = page.get_by_role("region", name="The lanes", exact=True)
    column = lanes.locator("thead th").all_inner_texts().index("Visual")
    assert [row.locator("th, td").nth(column).inner_text() for row in lanes.locator("tbody tr").all()] == [
        "30.0",
        "60.0",
    ]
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


def fill(page):
    for field in page.locator("input[type=number]").all():
        field.fill("5")
    for field in page.locator("input[type=text]").all():
        field.fill("words")
    for field in page.locator("input[value=X], input[value=low]").all():
        field.check()


def test_no_mark_is_lost_to_a_failed_download_or_a_second_tab(page, experiment):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(review_page(experiment).as_uri())
    fill(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save review").click()
    download.value.cancel()
    assert "Saved" not in page.get_by_role("status").inner_text()
    other.locator("input[type=number]").first.fill("7")
    expect(page.get_by_role("status")).to_contain_text("Save it again")
    page.reload()
    assert [field.input_value() for field in page.locator("input[type=number]").all()[:3]] == ["7", "5", "5"]
    assert page.get_by_role("alert").count() == 0


def test_blocked_storage_gets_a_warning(page, experiment):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('blocked'); }")
    page.goto(review_page(experiment).as_uri())
    expect(page.get_by_role("alert")).to_contain_text("does not let the page keep your marks")


def test_the_wheel_changes_no_mark(page, experiment):
    page.goto(review_page(experiment).as_uri())
    (field := page.locator("input[type=number]").first).click()
    page.keyboard.type("5")
    page.mouse.wheel(0, -120)
    expect(field).not_to_be_focused()
    assert field.input_value() == "5"


def test_with_reduced_motion_both_games_must_be_played_and_start_together(page, experiment):
    page.emulate_media(reduced_motion="reduce")
    page.goto(review_page(experiment).as_uri())
    fill(page)
    pair, valid = page.locator("[data-pair]").first, "field => field.validity.valid"
    assert pair.locator("img[src*='.gif']").count() == 0
    assert not pair.locator("[data-mark=motion]").first.evaluate(valid)
    pair.get_by_role("button", name="Play both").click()
    expect(pair.locator("img[src*='.gif']")).to_have_count(2)
    assert len(set(pair.locator("img").evaluate_all("images => images.map((i) => new URL(i.src).search)"))) == 1
    assert pair.locator("[data-mark=motion]").first.evaluate(valid)
