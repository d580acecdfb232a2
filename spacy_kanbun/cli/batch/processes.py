"""Running tasks on the cores of this machine."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from itertools import islice

from ...ml.runtime import usable_cores
from .worker import Result, Task, run_task

_MAX_ON_WINDOWS = 61
# One task to work on and one waiting, for each worker.
_TASKS_IN_HAND = 2


def default_workers() -> int:
    return min(usable_cores(), _MAX_ON_WINDOWS) if sys.platform == "win32" else usable_cores()


def run_in_processes(tasks: Iterator[Task], workers: int) -> Iterator[Result]:
    """The results as they are ready. Tasks are taken only as they are needed."""
    if workers <= 1:
        yield from map(run_task, tasks)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
    running: set[Future[Result]] = set()
    try:
        while running := running | {
            pool.submit(run_task, task) for task in islice(tasks, _TASKS_IN_HAND * workers - len(running))
        }:
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in finished)
    except BrokenExecutor:
        raise OSError(
            "A worker was killed, perhaps for lack of memory. Run the command again to resume, with fewer --workers."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl+C to the parent, and exit with it: a pool's workers otherwise outlive a parent that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_after_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_after_parent, daemon=True).start()
