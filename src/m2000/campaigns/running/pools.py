"""Who works on the jobs: this machine's processes, or a dask cluster. Both hand out an `Executor`."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol, cast

from m2000.campaigns.running import job as jobs
from m2000.documents.problems import bad_input
from m2000.system.sandbox.bubblewrap import why_missing

CONNECT_SECONDS = 30


class WorkerPool(Protocol):
    def slots(self) -> int:
        """How many jobs can be worked on at once."""

    def held(self, waiting: Sequence[str]) -> dict[str, bool]:
        """Those jobs that were begun for an earlier coordinator, and whether each is finished."""

    def files(self, job: str) -> dict[str, bytes]:
        """The files of a job that is `held` and finished."""

    def exchange(self, allowances: Mapping[str, float | None]) -> dict[str, str]: ...

    def hold(self, times: Mapping[str, float]) -> None: ...

    def executor(self, job: str) -> Executor: ...

    def forget(self, done: Sequence[str]) -> None: ...


class LocalPool:
    def __init__(self, threads: Executor, slots: int) -> None:
        self._threads, self._slots = threads, slots

    def slots(self) -> int:
        return self._slots

    def held(self, waiting: Sequence[str]) -> dict[str, bool]:
        return jobs.held(waiting)

    def files(self, job: str) -> dict[str, bytes]:
        return jobs.finished_files(job)

    def exchange(self, allowances: Mapping[str, float | None]) -> dict[str, str]:
        return jobs.exchange(allowances)

    def hold(self, times: Mapping[str, float]) -> None:
        jobs.hold(times)

    def executor(self, job: str) -> Executor:
        return self._threads

    def forget(self, done: Sequence[str]) -> None:
        jobs.forget(done)


@contextmanager
def local_pool(slots: int) -> Iterator[WorkerPool]:
    """A pool on this machine. Each of its threads only waits for a lane's process."""
    with ThreadPoolExecutor(slots) as threads:
        try:
            yield LocalPool(threads, slots)
        finally:
            jobs.abandon()


class ClusterPool:
    def __init__(self, client: Any, most: int | None) -> None:
        self._client, self._most, self._holders = client, most, dict[str, str]()
        self._executors: dict[str, Executor] = {}

    def slots(self) -> int:
        threads = max(sum(self._client.nthreads().values()), 1)
        return min(threads, self._most or threads)

    def held(self, waiting: Sequence[str]) -> dict[str, bool]:
        found = dict[str, bool]()
        for worker, held in self._client.run(jobs.held, waiting).items():
            for job in (job for job in held if not found.get(job)):
                self._holders[job], found[job] = worker, held[job]
        return found

    def files(self, job: str) -> dict[str, bytes]:
        worker = self._holders[job]
        return dict(self._client.run(jobs.finished_files, job, workers=[worker])[worker])

    def exchange(self, allowances: Mapping[str, float | None]) -> dict[str, str]:
        answers = self._client.run(jobs.exchange, dict(allowances), on_error="ignore").values()
        return {job: text for answer in answers for job, text in answer.items()}

    def hold(self, times: Mapping[str, float]) -> None:
        self._client.run(jobs.hold, dict(times), on_error="ignore")

    def executor(self, job: str) -> Executor:
        """A job that was begun goes back to the worker that has its folder, while that one lives."""
        home = {"workers": [self._holders[job]], "allow_other_workers": True} if job in self._holders else {}
        self._executors[job] = self._client.get_executor(pure=False, **home)
        return self._executors[job]

    def forget(self, done: Sequence[str]) -> None:
        """The tasks are released too: dask computes a result that it still holds again when its worker dies."""
        for job in self._executors.keys() & done:
            self._executors.pop(job).shutdown(wait=False)
        self._client.run(jobs.forget, done, on_error="ignore")


@contextmanager
def cluster_pool(address: str, most: int | None, task_kind: str, sandboxed: bool) -> Iterator[WorkerPool]:
    try:
        from distributed import Client
    except ImportError:
        raise bad_input("", "needs dask.distributed", "Install m2000 with its extra `cluster`", "--scheduler") from None
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        client = cast(Any, Client)(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, AssertionError):
        raise bad_input(
            address, "does not answer", "Give the address that `dask scheduler` prints", "--scheduler"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise bad_input(address, "has no workers", "Start one with `dask worker`", "--scheduler") from None
        _refuse_other_scorers(client, address, task_kind)
        for worker, reason in client.run(why_missing).items() if sandboxed else ():
            if reason:
                message = f"has the worker {worker}, which has no sandbox: {reason}"
                raise bad_input(address, message, "Or stop that worker, or allow it with --no-sandbox", "--scheduler")
        yield ClusterPool(client, most)


def _refuse_other_scorers(client: Any, address: str, task_kind: str) -> None:
    versions = client.run(jobs.behaviour_of, task_kind, on_error="return")
    own = jobs.behaviour_of(task_kind)
    if others := sorted(worker for worker, version in versions.items() if version != own):
        message = f"has workers with another scorer version, or none: {', '.join(others)}"
        raise bad_input(address, message, "Install this release of m2000 on them, or stop them", "--scheduler")
