"""Store what a release writes, so that every later release is tested against it. Usage: make_fixtures.py COMMIT

The commit is installed in an environment of its own and driven through its command line only.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent

# It routes each item by the length of its text, so that its score depends on the key. `hold` keeps it in phase 2.
GUESSING = """\
import json, os, sys, time
phase = json.load(open(".m2000/phase.json"))
if "phase 2 of" in sys.stdin.readline() and os.path.exists(os.environ.get("FIXTURE_HOLD", "")):
    time.sleep(600)
sides = [("accepted", "sound"), ("rejected_with_reason", "stale")]
responses = [
    dict(zip(("decision", "requirementType"), sides[len(item["text"]) % 2]), id=item["id"], rationale="A guess.")
    for item in phase["items"]
]
decision = {"decision": "continue", "rationale": "A guess."}
json.dump({"responses": responses, "claims": {"passing": []}, "decision": decision}, open(".m2000/answer.json", "w"))
"""
LANE = 'python3 -S "$M2000_LANE/guess.py"'
HELD_ORACLE = 'if head -n 1 | grep -q "phase 3 of" && [ -e "$FIXTURE_HOLD" ]; then sleep 600; fi; m2000 script oracle'

# A season's entrant that accepts every message, and reports a cost. `hold` keeps it in release 2.
AGREEING = """\
import json, os, subprocess, time
phase = json.load(open(".m2000/phase.json"))
if phase["release"] == 2 and os.path.exists(os.environ.get("FIXTURE_HOLD", "")):
    time.sleep(600)
head = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
agreed = {"decision": "accepted", "requirementType": "sound", "rationale": "A guess."}
answer = {
    "responses": [{"id": item["id"], **agreed} for item in phase["items"]],
    "handoff": {"commit": head, "attempts": phase["release"] - 1, "open": [], "nextArea": None, "summary": "A guess."},
    "claims": {"forecast": 0.5},
    "decisions": [{"area": area, "decision": "continue", "rationale": "A guess."} for area in phase["areas"]],
}
json.dump(answer, open(".m2000/answer.json", "w"))
if artifacts := os.environ.get("M2000_ARTIFACTS"):
    json.dump({"inputTokens": 100, "outputTokens": 10, "costUsd": 0.5}, open(artifacts + "/usage.json", "w"))
"""
# A campaign stores a script's full path, so the script needs one that a test can give it again.
SCRIPT = Path("/tmp/m2000-fixture-entrant.py")


class Release:
    def __init__(self, commit, scratch):
        self.root, self.hold, source = scratch / "stored", scratch / "hold", scratch / "source"
        subprocess.run(["git", "clone", "-q", HERE.parent.parent, source], check=True)
        subprocess.run(["git", "-C", source, "checkout", "-q", commit], check=True)
        subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
        subprocess.run([scratch / "venv/bin/pip", "install", "-q", source], check=True)
        for folder in (self.root, scratch / "home"):
            folder.mkdir()
        self.env = {
            "PATH": f"{scratch / 'venv/bin'}:{os.defpath}",
            "HOME": str(scratch / "home"),
            "LANG": "C.UTF-8",
            "XDG_STATE_HOME": str(self.root / "state"),
            "FIXTURE_HOLD": str(self.hold),
        }

    def __call__(self, *arguments):
        command = ["m2000", *map(str, arguments)]
        return subprocess.run(command, cwd=self.root, env=self.env, check=True, stdout=subprocess.PIPE).stdout

    def kill_in(self, phase, records, *arguments):
        """Kill the command once the entrant of one of the `records` is at work in that phase."""
        self.hold.touch()
        with subprocess.Popen(["m2000", *arguments], cwd=self.root, env=self.env) as process:
            while not any(_open_phase(record) == phase for record in self.root.glob(records)):
                assert process.poll() is None
                time.sleep(0.1)
            time.sleep(1)
            process.kill()
        time.sleep(2)
        self.hold.unlink()

    def play(self, workspace):
        subprocess.run(["python3", SCRIPT], cwd=workspace, env=self.env, check=True)

    def write(self, name, data):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(data if isinstance(data, str) else json.dumps(data, indent=1))

    def read(self, name):
        return json.loads((self.root / name).read_bytes())


def _open_phase(path):
    record = json.loads(path.read_bytes())
    return record["current"] and len(record["phases"]) + 1


def runs(m2000):
    bank = json.loads(m2000("scenario", "bank"))
    bank["wordings"] = [{**wording, "text": f"Privé: {wording['text']}"} for wording in bank["wordings"]]
    m2000.write("campaigns/bank.json", bank)
    m2000.write("campaigns/ours.json", {**json.loads(m2000("scenario", "smoke")), "scenarioId": "our-smoke"})
    common = ["--variant", "fixture", "--no-capture", "--label", "fixture"]
    m2000("run", "practice", "--entrant", "m2000 script oracle", "--out", "runs/seven-phases", *common)
    private = ["--bank", "campaigns/bank.json", "--out", "runs/private-bank"]
    m2000("run", "smoke", "--entrant", "m2000 script careless", *private, *common)

    killed = ["run", "smoke", "--entrant", HELD_ORACLE, "--pass-env", "FIXTURE_HOLD", "--out", "runs/killed", *common]
    m2000.kill_in(3, "runs/killed/record.json", *killed)
    m2000.write("expected/resume.json", killed)

    m2000("start", "smoke", "--out", "runs/by-hand", "--variant", "fixture", "--label", "fixture")
    workspace = json.loads(m2000("status", "runs/by-hand", "--json-out", "-"))["workspace"]
    subprocess.run(["m2000", "script", "oracle"], cwd=workspace, env=m2000.env, check=True)
    m2000("submit", "runs/by-hand")


def campaign(m2000, name, lanes=({}, {}), **changes):
    file = f"campaigns/{name}.json"
    options = ["--scenario", "smoke", "--pairs", 2, "--primary", "recovery", "--pass-env", "FIXTURE_HOLD"]
    m2000("campaign", "init", file, "--baseline", "true", "--candidate", LANE, *options, "--no-visual")
    data = m2000.read(file)
    data["lanes"][1]["files"] = "guessing"
    for lane, more in zip(data["lanes"], lanes, strict=False):
        lane.update(more)
    data["visualTrack"].update(changes.pop("visualTrack", {}))
    m2000.write(file, data | changes)
    m2000.write(f"expected/{name}.lock", m2000("campaign", "freeze", file).decode().splitlines()[-1])
    return file


def campaigns(m2000):
    m2000.write("campaigns/guessing/guess.py", GUESSING)
    campaign(m2000, "not-begun", scenario="ours.json", bank="bank.json")
    # The first pair is stored, and the second pair's first run is left in the state folder.
    half = campaign(m2000, "half-run")
    with subprocess.Popen(["m2000", "campaign", "run", half], cwd=m2000.root, env=m2000.env) as coordinator:
        while not (m2000.root / "campaigns/half-run.out/runs/pair-1/B/report.html").exists():
            time.sleep(0.01)
        coordinator.kill()
    time.sleep(2)
    m2000.kill_in(2, "state/m2000/lanes/*/run/record.json", "campaign", "run", half)

    m2000("practice", "campaigns/game-a", "--fault", "ghost")
    m2000("practice", "campaigns/game-b")
    visual = {"enabled": True, "fixedSeeds": [1101], "captureWindows": [{"name": "short", "start": 90, "ticks": 4}]}
    lanes = ({"startingFiles": "game-a"}, {"startingFiles": "game-b"})
    finished = campaign(m2000, "finished", lanes, visualTrack=visual)
    m2000("campaign", "run", finished)
    m2000("review", "page", finished)
    page = (m2000.root / "campaigns/finished.out/review/page/index.html").read_text()
    sheet, *pairs = (
        part.partition('"')[0] for part in page.replace("data-sheet", "data-pair").split('data-pair="')[1:]
    )
    rubric = ("readability", "composition", "motion", "variety", "coherence", "restraint")
    marks = {"x": dict.fromkeys(rubric, 9), "y": dict.fromkeys(rubric, 4), "preference": "X", "confidence": "low"}
    marked = [{"pair": pair, **marks, "reason": "Made up for a test: æøå."} for pair in pairs]
    review = {"schemaVersion": "2000m.v2.review.v1", "sheet": sheet, "reviewer": "fixture", "pairs": marked}
    m2000.write("review.json", review)
    m2000("review", "add", finished, "review.json")
    m2000("review", "seal", finished)
    m2000("campaign", "report", finished)


def results(m2000):
    examples = m2000.root.parent / "source/examples"
    for name in ("pilot.scenario.json", "complete.record.json", "evidence/notes.md", "evidence/strong.verdicts.json"):
        m2000.write(f"declared/{name}", (examples / name).read_text())
    m2000("results", "add", "declared/pilot.scenario.json", "declared/complete.record.json", "--calibration")
    m2000("results", "add", "runs/seven-phases")
    m2000("results", "add", "runs/private-bank", "--no-verify")
    m2000("results", "add", "campaigns/finished.json")
    m2000("results", "render")


def seasons(m2000):
    """The game is the one that the demo's scientist wrote for this variant."""
    demo = m2000.root.parent / "demo"
    m2000("demo", "--out", demo)
    subprocess.run(["git", "clone", "-q", demo / "runs/scientist/game.bundle", m2000.root / "game"], check=True)
    shutil.rmtree(m2000.root / "game/.git")
    m2000.write("entrant.py", AGREEING)
    SCRIPT.write_text(AGREEING)
    common = ["season-green", "--variant", "demo", "--start-from", "game", "--label", "fixture"]
    run = ["run", *common, "--entrant", f"python3 {SCRIPT}", "--pass-env", "FIXTURE_HOLD", "--no-capture"]
    for name in ("season", "packed"):
        m2000(*run, "--out", f"runs/{name}")
    m2000("pack", "runs/packed")
    m2000.kill_in(2, "runs/killed/record.json", *run, "--out", "runs/killed")
    m2000.write("expected/resume.json", [*run, "--out", "runs/killed"])

    m2000("start", *common, "--out", "runs/by-hand")
    m2000.play(json.loads(m2000("status", "runs/by-hand", "--json-out", "-"))["workspace"])
    m2000("submit", "runs/by-hand")
    m2000("results", "add", "runs/packed.tar.xz")
    m2000("results", "render")


def comparisons(m2000):
    m2000.write("notes/AGENTS.md", "Work with care.\n")
    common = ["compare", "season-green", "--with", "notes", "--no-capture"]
    entrant = ["--entrant", f"python3 {SCRIPT}", "--pass-env", "FIXTURE_HOLD", "--env", "SERVICE_TOKEN=made-up-0123"]
    half = [*common, *entrant, "--pairs", "2", "--jobs", "1", "--out", "half-run"]
    # The first pair is stored, and the second pair's first run is left in the state folder.
    with subprocess.Popen(["m2000", *half], cwd=m2000.root, env=m2000.env) as coordinator:
        while not (m2000.root / "half-run/runs/pair-1/B/report.html").exists():
            time.sleep(0.01)
        coordinator.kill()
    time.sleep(2)
    m2000.kill_in(2, "state/m2000/lanes/*/run/record.json", *half)
    m2000("campaign", "report", "half-run")
    m2000.write("expected/half-run.json", half)

    # Lane A is stored, and lane B has been handed its second release.
    state = m2000(*common, "--by-hand", "--pairs", 1, "--out", "by-hand", "--json-out", "-")
    for _ in range(4):
        m2000.play(json.loads(state)["open"][0]["workspace"])
        state = m2000("campaign", "submit", "by-hand", "--json-out", "-")


# The first release had no seasons and no comparisons.
CONTENTS = {"587c5ff": (runs, campaigns, results)}


def _anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main(commit):
    with tempfile.TemporaryDirectory(prefix="m2000-fixtures-") as scratch:
        m2000 = Release(commit, Path(scratch))
        for make in CONTENTS.get(commit, (seasons, comparisons)):
            make(m2000)
        with tarfile.open(HERE / f"{commit}.tar.xz", "w:xz") as archive:
            archive.add(m2000.root, ".", filter=_anonymous)


if __name__ == "__main__":
    main(*sys.argv[1:])
