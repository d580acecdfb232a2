"""Running ONNX graphs on batches of like length, on several cores."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from .alphabet import Ints

BATCH_CHARACTERS = 512
MAX_THREADS = 4
ONNX = ".onnx"
LOADING_LOCK = threading.Lock()
_SLOWER_FUSIONS = ["SkipLayerNormFusion"]

Item = TypeVar("Item")
Result = TypeVar("Result")


def batches_by_length(lengths: Sequence[int], size: int = BATCH_CHARACTERS) -> Iterator[list[int]]:
    """Indices in groups of like length, each at most `size` when padded."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded_size = (len(batch) + 1) * lengths[index]
        if batch and (padded_size > size or lengths[index] > 1.5 * lengths[batch[0]] + 4):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def unbatched(batches: Sequence[list[int]], outputs: Iterable[Sequence[Result]]) -> list[Result]:
    """The results of batches of indices, in the order of the indices."""
    results = dict(zip(chain.from_iterable(batches), chain.from_iterable(outputs), strict=True))
    return [results[index] for index in range(len(results))]


def stacked(rows: Sequence[Any], fill: int = 0) -> Ints:
    """Integer sequences or arrays of different lengths, padded on the right into one array."""
    flat = np.concatenate(rows)
    lengths = np.array([len(row) for row in rows])
    result = np.full((len(rows), lengths.max(), *flat.shape[1:]), fill, np.int64)
    result[np.arange(lengths.max()) < lengths[:, None]] = flat
    return result


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Begin `work` on each item, on several cores. The results come in order, each as soon as it is ready."""
    if len(items) < 2:
        return map(work, items)
    pool = ThreadPoolExecutor(min(MAX_THREADS, usable_cores()))
    results = pool.map(work, items)
    pool.shutdown(wait=False)
    return results


def require_version(found: int, newest: int) -> None:
    if found > newest:
        raise ValueError(f"These weights have format version {found}. Upgrade ja-kanbun to load them.")


class Graphs:
    """Named ONNX graphs, each loaded when it is first run."""

    def __init__(self, parts: Mapping[str, bytes]) -> None:
        # ONNX Runtime otherwise reports to its maker over the network, from the moment it is imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        self.parts = parts
        self._sessions: dict[str, Any] = {}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Graphs":
        return cls({name.removesuffix(ONNX): part for name, part in files.items() if name.endswith(ONNX)})

    def to_files(self) -> dict[str, bytes]:
        return {name + ONNX: part for name, part in self.parts.items()}

    def run(self, part: str, *arrays: Any) -> list[Any]:
        session, inputs = self._session(part)
        return session.run(None, {name: arrays[place] for name, place in inputs})

    def _session(self, part: str) -> Any:
        with LOADING_LOCK:
            if part not in self._sessions:
                import onnxruntime

                options = onnxruntime.SessionOptions()
                # Whole batches run side by side instead, which is faster for LSTMs and survives a fork.
                options.intra_op_num_threads = 1
                # Plans are kept for each shape of batch, and hardly any shape comes twice.
                options.enable_mem_pattern = False
                options.log_severity_level = 3
                session = onnxruntime.InferenceSession(
                    self.parts[part], options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSIONS
                )
                # The graph has dropped any input that it does not use.
                inputs = [(node.name, int(node.name.removeprefix("input"))) for node in session.get_inputs()]
                self._sessions[part] = session, inputs
            return self._sessions[part]

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_sessions": {}}
