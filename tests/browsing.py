"""A real Chromium, and a campaign whose pages it opens."""

import json
import shutil

import pytest
from campaigns import Experiment
from playwright.sync_api import sync_playwright
from support import in_process

from m2000.tasks.checks.calibration.practice import write_practice_game

MARKUP = '<img src=x onerror=alert(1)></title><script>alert(2)</script> <a href="javascript:alert(3)">zq-label</a>'
ANSWER = {"decision": {"decision": "stop", "rationale": MARKUP}, "claims": {"passing": []}}


@pytest.fixture(scope="session")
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
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def page(browser):
    """Any console message, dialog, failed load or request that leaves this machine fails the test."""
    page, faults = browser.new_context().new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda subject: faults.append(subject))
    # The browser itself gives up a picture that the page has replaced while it was loading.
    page.on("requestfailed", lambda request: request.failure == "net::ERR_ABORTED" or faults.append(request))
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "blob:", "http://127.0.0.1:")) or faults.append(request),
    )
    yield page
    page.context.close()
    assert not faults


def review_page(experiment):
    assert in_process("review", "page", experiment.file).code == 0
    return experiment.out / "review" / "page" / "index.html"
