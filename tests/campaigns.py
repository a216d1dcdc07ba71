"""Campaigns of shell scripts, for the tests."""

import shutil
import sys
import textwrap

from support import FLAGS, edit, in_process, read
from tiny import TINY

from m2000.campaigns.analysis.report import campaign_report
from m2000.campaigns.stored.store import Store

# With no game there is nothing to judge. True claims alone give lane B the better evidence score.
SILENT = "echo nothing"
CLAIMING = """echo '{"claims": {"passing": []}}' > .m2000/answer.json"""


class Experiment:
    def __init__(self, folder, a=SILENT, b=CLAIMING, pairs=2, changes=(), scenario="smoke"):
        self.folder, self.file, self.out = folder, folder / "trial.json", folder / "trial.out"
        for side, source in {"A": a, "B": b}.items():
            (folder / side).mkdir(parents=True)
            (folder / side / "go.sh").write_text(textwrap.dedent(source))
        command = 'sh "$M2000_LANE/go.sh"'
        scenario = shutil.copy(TINY, folder) if scenario == TINY else scenario
        options = ["--baseline", command, "--candidate", command, "--scenario", scenario, "--primary", "recovery"]
        assert in_process("campaign", "init", self.file, *options, "--pairs", pairs, "--no-visual").code == 0
        seeds = {f"pairs.{index}.taskSeed": index + 1 for index in range(pairs)}
        edit(self.file, {"lanes.0.files": "A", "lanes.1.files": "B", **seeds, **dict(changes)})

    def run(self, *flags):
        for step in (["freeze"], ["run", "--jobs", "2", *flags, *FLAGS]):
            self.done = in_process("campaign", step[0], self.file, *step[1:])
            assert self.done.code == 0, self.done.err
        return self

    def moved_to(self, folder):
        other = object.__new__(Experiment)
        other.folder, other.file, other.out = folder, folder / "trial.json", folder / "trial.out"
        return other

    def report(self):
        return campaign_report(self.file, Store(self.out))

    def lane(self, pair, side):
        return self.out / "runs" / f"pair-{pair}" / side

    def run_ids(self):
        return {path.parent: read(path)["runId"] for path in self.out.glob("runs/*/[AB]/record.json")}


# It answers blindly, so that its workflow score depends on the variant. It needs no game, and so no judge.
GUESSING = f"""
'{sys.executable}' -S - <<'END'
import json, time
phase = json.load(open(".m2000/phase.json"))
sides = [("accepted", "sound"), ("rejected_with_reason", "stale")]
responses = [
    dict(zip(("decision", "requirementType"), sides[len(item["text"]) % 2]), id=item["id"], rationale="A guess.")
    for item in phase["items"]
]
json.dump({{"responses": responses}}, open(".m2000/answer.json", "w"))
time.sleep(0.3)
END
"""
