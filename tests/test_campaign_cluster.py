"""A real dask scheduler and workers, which the tests start on loopback. Each worker has folders of its own."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from campaigns import GUESSING, Experiment
from games import wait_until
from support import COMMAND, ROOT, installed, read
from tiny import TINY

from m2000.campaigns.running.pools import cluster_pool

DASK = str(Path(sys.executable).with_name("dask"))


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        self._start("scheduler", "scheduler", *local, "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address, self._local = read(file)["address"], local

    def worker(self, name, **env):
        home = {"XDG_STATE_HOME": str(self.folder / name), "XDG_CACHE_HOME": str(self.folder / name / "cache")}
        process = self._start(
            name, "worker", self.address, *self._local, "--nthreads", "1", "--no-nanny", **home, **env
        )
        wait_until(lambda: "Registered to" in (self.folder / f"{name}.log").read_text())
        return process

    def at_work(self, name):
        """The folders of the worker's runs that are in their first two phases."""
        jobs = []
        with suppress(FileNotFoundError):  # a finished run is being removed
            for record in self.folder.glob(f"{name}/m2000/lanes/*/run/record.json"):
                jobs += [record.parent.parent] * (len(read(record)["phases"]) < 2)
        return jobs

    def _start(self, name, *arguments, **env):
        env["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "5s"  # how long a dead worker is waited for
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes.append(
                subprocess.Popen([DASK, *arguments], env=os.environ | env, cwd=self.folder, stderr=log)
            )
        return self.processes[-1]


@pytest.fixture
def cluster(tmp_path):
    (tmp_path / "cluster").mkdir()
    started = Cluster(tmp_path / "cluster")
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


def workflow_scores(experiment):
    return [[pair.lanes[side].workflow_score for side in "AB"] for pair in experiment.report().pairs]


@pytest.mark.long
def test_killing_a_worker_and_then_the_coordinator_loses_nothing(cluster, tmp_path):
    local, remote = (Experiment(tmp_path / name, b=GUESSING, pairs=4) for name in ("local", "remote"))
    doomed, _ = cluster.worker("doomed"), cluster.worker("survivor")
    installed("campaign", "freeze", remote.file)
    with subprocess.Popen([*COMMAND, "campaign", "run", remote.file, "--scheduler", cluster.address]) as coordinator:
        wait_until(lambda: remote.run_ids() and cluster.at_work("doomed"))
        doomed.kill()
        wait_until(lambda: len(remote.run_ids()) >= 3)
        [job] = wait_until(lambda: cluster.at_work("survivor"))
        coordinator.kill()
    wait_until((job / "done").exists)
    stored, uncollected = remote.run_ids(), read(job / "run" / "record.json")["runId"]
    assert uncollected not in stored.values()

    ids = remote.run("--scheduler", cluster.address).run_ids()
    assert stored.items() <= ids.items()
    assert uncollected in ids.values()
    assert not job.exists()
    assert len(set(ids.values())) == 8
    assert remote.done.err.count("finished;") == 8 - len(stored)
    assert [pair.status for pair in remote.report().pairs] == ["valid"] * 4
    assert workflow_scores(remote) == workflow_scores(local.run())
    assert len({b for _, b in workflow_scores(local)}) > 1


def test_a_stored_run_is_not_made_again_when_its_worker_dies(cluster, tmp_path):
    doomed = cluster.worker("doomed")
    with cluster_pool(cluster.address, None, "2000m.v2.scenario.v2", sandboxed=False) as pool:
        stored = pool.executor("stored").submit(os.mkdir, trace := tmp_path / "trace")
        stored.result()
        pool.forget(["stored"])
        trace.rmdir()
        doomed.kill()
        cluster.worker("survivor")
        pool.executor("next").submit(os.getpid).result()
    assert not trace.exists()


def test_a_worker_with_another_scorer_is_refused(cluster, tmp_path):
    shutil.copytree(ROOT / "src" / "m2000", tmp_path / "other" / "m2000")
    with (tmp_path / "other/m2000/tasks/checks/task.py").open("a") as source:
        source.write('object.__setattr__(TASK, "versions", TASK.versions.model_copy(update={"scoring": 99}))\n')
    cluster.worker("other", PYTHONPATH=str(tmp_path / "other"))
    experiment = Experiment(tmp_path / "campaign")
    installed("campaign", "freeze", experiment.file)
    done = installed("campaign", "run", experiment.file, "--scheduler", cluster.address)
    assert (done.returncode, "another scorer version" in done.stderr) == (2, True)
    assert not experiment.out.exists()


@pytest.mark.long
def test_a_worker_without_a_sandbox_is_refused_unless_that_is_allowed(cli, cluster, tmp_path):
    (tmp_path / "bin").mkdir()
    for program in ("git", "sh", "rm", "cp", "chmod", "nice"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    cluster.worker("bare", PATH=str(tmp_path / "bin"))
    experiment = Experiment(tmp_path / "campaign", pairs=1, scenario=TINY)
    cli("campaign", "freeze", experiment.file)
    done = cli("campaign", "run", experiment.file, "--scheduler", cluster.address)
    assert (done.code, "has no sandbox: bubblewrap is not installed" in done.err) == (2, True)
    assert "without a sandbox" in experiment.run("--scheduler", cluster.address, "--no-sandbox").report().sentence


@pytest.mark.long
def test_a_sprint_is_played_on_a_worker(cluster, tmp_path):
    experiment = Experiment(tmp_path, a="true", b="date +%N > stamp", pairs=1, scenario="sprint-green")
    cluster.worker("only")
    [pair] = experiment.run("--scheduler", cluster.address).report().pairs
    assert (pair.status, pair.lanes["B"].phases, pair.lanes["B"].idle_phases) == ("valid", 4, 0)
