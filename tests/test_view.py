"""`m2000 view` and `export`, on a campaign and on runs with transcripts."""

import csv
import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from campaigns import Experiment
from entrants import contents
from support import COMMAND, FLAGS, ROOT, in_process, read, write
from tiny import COPYING, TINY

from m2000.agents.reading import Reading
from m2000.agents.recipe import find_recipe
from m2000.agents.transcript import trajectory
from m2000.documents.scores.usage import Usage

pytestmark = pytest.mark.xdist_group("view")
LABEL = '=1+1, "ø"\n<b>'


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    """Lane B leaves a real tool's transcript, with 250 more steps."""
    taped, reading = (
        read(ROOT / "tests/recordings/codex/first.json"),
        Reading(find_recipe("codex"), "Go.", Usage(), None),
    )
    for stream, line in taped["output"]:
        reading.feed(stream, f"{line}\n".encode(), 1)
    steps = [*reading.transcript.steps, *({"source": "agent", "message": f"<i>step {n}"} for n in range(250))]
    text = json.dumps(trajectory(steps, "id", "codex", "1", Usage()))
    source = f"""{COPYING}; cd "$M2000_ARTIFACTS"
echo '{{"inputTokens": 100, "outputTokens": 10, "costUsd": 0.5}}' > usage.json
cat > trajectory.json <<'END'\n{text}\nEND\n"""
    folder = tmp_path_factory.mktemp("campaign")
    return Experiment(folder, b=source, pairs=1, scenario=TINY, changes={"lanes.1.label": LABEL}).run()


@contextmanager
def viewing(path):
    with subprocess.Popen([*COMMAND, "view", path], stdout=subprocess.PIPE, text=True) as process:
        try:
            address = urlsplit(process.stdout.readline().strip())
            assert address.hostname == "127.0.0.1"

            def get(name="", **headers):
                (connection := HTTPConnection(address.netloc)).request("GET", address.path + name, headers=headers)
                with connection.getresponse() as reply:
                    text = reply.read().decode() if reply.status == 200 else reply.status
                connection.close()
                return text

            yield get
        finally:
            process.terminate()


def test_a_campaign_is_served_with_whole_transcripts_and_nothing_else(campaign):
    with viewing(campaign.file) as get:
        place = re.findall(r'href="(runs/[^"]+)/index.html"', get())[-1]
        page = get(f"{place}/index.html")
        assert ("cargo --version" in page, "step 249" in page, "step 100" in page) == (True, True, False)
        assert "&lt;i&gt;step 100" in get(f"{place}/transcript-1-2.html")
        assert (get("../" * 9 + "etc/passwd"), get(Host="example.org")) == (404, 403)


def test_a_run_that_is_going_shows_its_work_and_no_key(cli, tmp_path):
    cli("start", TINY, "--label", "me", "--out", run := tmp_path / "run", *FLAGS)
    cli("submit", run, *FLAGS)
    with viewing(run) as get:
        assert ("1 of 3 phases are done" in get(), get("phases/01-first-build/key.json")) == (True, 404)
        for _ in range(2):
            cli("submit", run, *FLAGS)
        assert "What lost the most" in get()


@pytest.fixture(scope="module")
def exported(campaign, tmp_path_factory):
    out = tmp_path_factory.mktemp("exported")
    for kind, name in {"csv": "runs.csv", "inspect": "logs", "atif": "atif"}.items():
        assert in_process("export", campaign.file, "--to", kind, "--out", out / name).code == 0
    return out


def test_the_table_has_a_row_for_each_run_and_phase(exported):
    rows = list(csv.DictReader((exported / "runs.csv").read_text().splitlines()))
    assert [(row["lane"], row["phase"], row["cost_usd"]) for row in rows] == [
        (lane, phase, cost) for lane, cost in (("A", ""), ("B", "0.5")) for phase in "123"
    ]
    assert rows[-1]["entrant"].startswith("'=1+1")
    assert (len(list(exported.glob("logs/*.json"))), len(list(exported.glob("atif/*/*.json")))) == (2, 6)


ROLES = "['assistant', 'tool', 'user']"
READING = """
import glob, pandas
from harbor.utils.trajectory_validator import TrajectoryValidator
from inspect_ai.log import list_eval_logs, read_eval_log
table = pandas.read_csv("runs.csv")
print(len(table), table.cost_usd.sum(), table.run_ranked.dtype)
for log in sorted(map(read_eval_log, list_eval_logs("logs")), key=lambda log: log.eval.metadata["lane"]):
    roles = [message.role for message in log.samples[0].messages]
    print(log.status, log.results.scores[0].metrics["score"].value, "tool" in roles)
print([TrajectoryValidator().validate(file) for file in glob.glob("atif/*/*.json")].count(True))
from inspect_ai.analysis import messages_df
print(sorted(set(messages_df("logs", quiet=True).role)))
"""


@pytest.mark.agents
def test_the_real_packages_read_the_exports(exported):
    said = subprocess.check_output([Path(os.environ["M2000_FORMATS"], "bin/python"), "-c", READING], cwd=exported)
    assert said.decode().splitlines() == ["6 1.5 bool", "success 0.0 False", "success 100.0 True", "6", ROLES]


def test_no_key_is_given_out_while_a_lane_of_the_pair_is_to_be_played(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("one", "two"):
        write(Path(name, "AGENTS.md"), name)
    cli("compare", TINY, "--by-hand", "--with", "one", "--with", "two", "--pairs", 1, "--out", "c", "--no-capture")
    variant = str(read("c/campaign.json")["pairs"][0]["taskSeed"])

    def given_out():
        """After each command's exit status, whether any of them gave the variant away."""
        commands = [["export", "c", "--to", kind, "--out", f"out/{kind}"] for kind in ("csv", "inspect", "atif")]
        commands += [["export", "c/runs/pair-1/A", "--to", "inspect", "--out", "out/one"], ["results", "add", "c"]]
        commands += [["results", "add", "c/runs/pair-1/A", "--no-verify"], ["results", "render", "--site", "out/site"]]
        codes = [cli(*command).code for command in commands]
        with viewing("c/runs/pair-1/A") as run, viewing("c") as campaign:
            pages = [run(), run("record.json"), campaign()]
            pages += map(campaign, re.findall(r'href="(runs/[^"]+)"', pages[-1]))
        return codes, variant in str(pages), variant in str(contents("out"))

    for _ in range(6):
        cli("campaign", "submit", "c")
    assert given_out() == ([0, 2, 2, 2, 0, 2, 0], False, False)
    for _ in range(3):
        cli("campaign", "submit", "c")
    shutil.rmtree("out")
    assert given_out() == ([0] * 7, True, True)
