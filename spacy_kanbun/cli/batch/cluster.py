"""Running tasks on a Ray cluster, through Ray Data.

Text goes out and results come back through the machine that runs the command, so no storage is shared,
and a job can be resumed with or without the cluster.
"""

import logging
import pickle
from collections.abc import Iterator
from itertools import islice
from typing import Any

import ray
from ray.exceptions import RayError

from .worker import Result, Task, run_task

# A Dataset is held in the cluster's memory, so each takes only this many parts for each CPU.
_TASKS_A_CPU = 16
_WORKER_MEMORY = 1_000_000_000


def run_on_ray(tasks: Iterator[Task], address: str) -> Iterator[Result]:
    """The results as they are ready. Ray runs a task again if its worker or machine is lost."""
    if address == "local":
        raise ValueError("--ray takes a running cluster. On one machine, leave it out: every core is used anyway.")
    try:
        ray.init(address, logging_level=logging.ERROR)
        ray.data.DataContext.get_current().enable_progress_bars = False
        # Only now, since importing Ray Data sets up its logging.
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        while window := list(islice(tasks, _TASKS_A_CPU * max(1, int(ray.cluster_resources().get("CPU", 0))))):
            dataset = ray.data.from_items([pickle.dumps(task) for task in window], override_num_blocks=len(window))
            for row in dataset.map(_run_row, num_cpus=1, memory=_WORKER_MEMORY).iter_rows():
                yield Result(**row)
    except RayError as error:
        raise OSError(f"The cluster failed. Run the command again to resume. {error}") from None
    finally:
        ray.shutdown()


def _run_row(row: dict[str, Any]) -> dict[str, Any]:
    return run_task(pickle.loads(row["item"]))._asdict()
