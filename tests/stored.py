"""What a release stored, and what must hold of it in every later one. Run this file to check a folder of it."""

import json
import sys
import tarfile
from pathlib import Path

from generated import ROOT
from support import FLAGS, in_process, read

import m2000
from m2000.campaigns.analysis.verify import check_report
from m2000.campaigns.stored.store import Store
from m2000.tasks.checks.library import find_bank

FIRST_RELEASE = ROOT / "tests/releases/587c5ff.tar.xz"
LATER_RELEASES = sorted(set(FIRST_RELEASE.parent.glob("*.tar.xz")) - {FIRST_RELEASE})


def unpack(archive, folder):
    with tarfile.open(archive) as content:
        content.extractall(folder, filter="tar")
    return folder


def assert_kept(stored, fresh):
    """Every stored number, flag and id is still given. Explanations may be worded anew, and fields added."""
    if isinstance(stored, dict):
        for key in stored.keys() - {"detail", "because", "findings", "warnings", "sentence"}:
            assert_kept(stored[key], fresh[key])
    elif isinstance(stored, list):
        for old, new in zip(stored, fresh, strict=True):
            assert_kept(old, new)
    else:
        assert stored == fresh


def succeeds(*arguments):
    done = in_process(*arguments)
    assert (done.code, "calibration only" in done.err) == (0, False), done.out + done.err
    return done.out


def report_of(root, name):
    return json.loads(succeeds("campaign", "report", root / f"campaigns/{name}.json", "--json-out", "-"))


def assert_finished_work_opens(root):
    for result in [*root.glob("runs/*/result.json"), *root.glob("campaigns/*.out/runs/*/*/result.json")]:
        assert_kept(read(result), m2000.score_run(result.parent).model_dump(mode="json"))
    assert "agrees" in succeeds("verify", root / "campaigns/half-run.out/runs/pair-1/B", *FLAGS)

    def tables():
        lines = (root / "results/leaderboard.md").read_text().splitlines()
        return [line.split(" | ")[:10] for line in lines if line.startswith(("## ", "| -"))]

    before = tables()
    succeeds("results", "render", "--root", root, "--site", root / "site")
    assert tables() == before

    stored = read(root / "campaigns/finished.out/report.json")
    assert stored["tracks"][1]["differences"], "the sealed review counts"
    assert check_report(root / "campaigns/finished.json", Store(root / "campaigns/finished.out"))[1:] == (True, [])
    assert_kept(stored, report_of(root, "finished"))
    assert find_bank(root / "campaigns/bank.json").wordings


def assert_campaign_goes_on(root, name):
    """The environment must name the release's state folder."""
    file = root / f"campaigns/{name}.json"
    begun = {read(record)["runId"] for record in root.glob(f"campaigns/{name}.out/runs/*/*/record.json")}
    begun |= {read(record)["runId"] for record in root.glob("state/m2000/lanes/*/run/record.json") if begun}
    succeeds("campaign", "run", file, "--jobs", "2", *FLAGS)
    report = report_of(root, name)
    assert report["lock"] == (root / f"expected/{name}.lock").read_text()
    assert [pair["reasons"] for pair in report["pairs"]] == [[], []]
    assert begun <= {read(record)["runId"] for record in root.glob(f"campaigns/{name}.out/runs/*/*/record.json")}


if __name__ == "__main__":
    assert_finished_work_opens(Path(sys.argv[1]))
    assert_campaign_goes_on(Path(sys.argv[1]), "half-run")
