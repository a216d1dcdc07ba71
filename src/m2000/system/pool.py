"""Spreading work over the machine's cores."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from m2000.system.cores import free_cores

T = TypeVar("T")
R = TypeVar("R")


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()


@contextmanager
def worker_pool(workers: int | None = None) -> Iterator[ProcessPoolExecutor]:
    """A process pool whose workers are killed, not waited for, when the block is left by an exception."""
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with ProcessPoolExecutor(
        workers or len(free_cores()), context, initializer=_serve, initargs=(os.getpid(),)
    ) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def ordered_map(function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
    """`map` in worker processes. Only a few tasks are held at a time, however many there are."""
    pending: deque[Future[R]] = deque()
    backlog = 2 * len(free_cores())
    with worker_pool() as pool:
        for task in tasks:
            pending.append(pool.submit(function, task))
            if len(pending) > backlog:
                yield pending.popleft().result()
        for future in pending:
            yield future.result()
