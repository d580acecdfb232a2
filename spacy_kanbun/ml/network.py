"""The network behind every component: run by ONNX Runtime, or by torch while it learns."""

import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeVar

import srsly
from thinc.api import Optimizer, Shim

from .inventory import Ints, Inventory
from .samples import Sample
from .settings import LSTMSettings, Settings

if TYPE_CHECKING:
    from .torch_backend.learner import Learner

FORMAT_VERSION = 1
BATCH_CHARACTERS = 1024
MAX_THREADS = 4
_INVENTORY, _TRANSFORMER, _ONNX = "inventory.msgpack", "transformer.msgpack", ".onnx"
_SESSION_LOCK = threading.Lock()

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


class Network(Shim):
    """One encoder and its heads, as a Thinc shim.

    temperature (float): Divides the order scores, so that confidences match how often they are right.
    """

    def __init__(self, settings: Settings) -> None:
        super().__init__(None)
        self.settings = settings
        self.temperature = 1.0
        # Tables that decoders derive from the inventory, dropped when it changes.
        self.decoders: dict[str, Any] = {}
        self._inventory: Inventory | None = None
        self._parts: dict[str, bytes] = {}
        self._sessions: dict[str, Any] = {}
        self._learner: Learner | None = None
        self._has_learned = False

    @property
    def is_ready(self) -> bool:
        return self._inventory is not None

    @property
    def inventory(self) -> Inventory:
        if self._inventory is None:
            raise ValueError(
                "The kanbun network has no weights yet. Load a trained pipeline, or call nlp.initialize()."
            )
        return self._inventory

    @property
    def _transformer(self) -> Any:
        return None if isinstance(self.settings.encoder, LSTMSettings) else self.settings.encoder

    @property
    def learner(self) -> "Learner":
        if self._learner is None:
            if not (find_spec("torch") and find_spec("onnx")):
                raise ImportError('Training needs the extra [train]: pip install ".[train]"')
            from .torch_backend.learner import Learner

            self._learner = Learner(self.settings, self.inventory)
            self._learner.load(self._parts)
        return self._learner

    def initialize(self, samples: Sequence[Sample]) -> None:
        """Start afresh, with the characters and labels of a corpus."""
        if self._transformer is not None:
            self._transformer.initialize()
        self._inventory, self._parts, self._learner = Inventory.collect(samples), {}, None
        self.learner.start_from_text([sample["text"] for sample in samples])
        self._has_learned, self.decoders = True, {}

    def learn(self, samples: Sequence[Sample], dropout: float) -> dict[str, float]:
        """Add the gradients of these samples. Returns each task's loss."""
        learner = self.learner
        self._has_learned, self.decoders = True, {}
        by_tasks: dict[tuple[str, ...], list[Sample]] = {}
        for sample in samples:
            self.inventory.observe(sample)
            by_tasks.setdefault(tuple(sorted(sample)), []).append(sample)
        characters = sum(len(sample["text"]) for sample in samples)
        totals: dict[str, float] = {}
        for group in by_tasks.values():
            for batch in batches_by_length([len(sample["text"]) for sample in group], 4 * BATCH_CHARACTERS):
                if losses := learner.losses([group[index] for index in batch], dropout):
                    (sum(losses.values()) / characters).backward()  # type: ignore[union-attr]
                for task, loss in losses.items():
                    totals[task] = totals.get(task, 0.0) + loss.item() / characters
        return totals

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._learner is not None:
            self._learner.step(optimizer.learn_rate, optimizer.L2, optimizer.grad_clip)

    def run(self, part: str, *arrays: Any) -> list[Any]:
        """The outputs of the encoder or of one head."""
        if self._has_learned or self._transformer is not None:
            with _SESSION_LOCK:
                learner = self.learner
            return learner.run(part, *arrays)
        return self._session(part).run(None, {f"input{i}": array for i, array in enumerate(arrays)})

    def _session(self, part: str) -> Any:
        with _SESSION_LOCK:
            if part not in self._sessions:
                import onnxruntime

                options = onnxruntime.SessionOptions()
                # Whole batches run side by side instead, which is faster for LSTMs and survives a fork.
                options.intra_op_num_threads = 1
                options.log_severity_level = 3
                self._sessions[part] = onnxruntime.InferenceSession(
                    self._parts[part], options, ["CPUExecutionProvider"]
                )
            return self._sessions[part]

    def in_batches(self, lengths: Sequence[int], work: Callable[[list[int]], Sequence[Result]]) -> list[Result]:
        """Apply `work` to batches of indices, on several cores. Returns a result for each index, in order."""
        batches = list(batches_by_length(lengths))
        threads = min(MAX_THREADS, os.cpu_count() or 1, len(batches))
        if threads > 1 and not self._has_learned and self._transformer is None:
            with ThreadPoolExecutor(threads) as pool:
                outputs = list(pool.map(work, batches))
        else:
            outputs = list(map(work, batches))
        results = {
            i: result
            for batch, output in zip(batches, outputs, strict=True)
            for i, result in zip(batch, output, strict=True)
        }
        return [results[index] for index in range(len(lengths))]

    def apply_head(self, part: str, texts: Sequence[str]) -> tuple[list[Any], Ints]:
        """Encode one batch and run a head on it. Returns the head's padded outputs and the lengths."""
        rows, lengths = self.inventory.padded_rows(texts)
        [states] = self.run("encoder", *self.inventory.encoder_inputs(rows, lengths))
        return self.run(part, states, lengths), lengths

    def to_files(self) -> dict[str, bytes]:
        """The weights as named files. None is a pickle, so loading them runs no code."""
        if not self.is_ready:
            return {}
        if self._has_learned:
            self._parts = self.learner.export()
        files = {part + _ONNX: data for part, data in self._parts.items()}
        header = {"version": FORMAT_VERSION, "temperature": self.temperature}
        files[_INVENTORY] = srsly.msgpack_dumps(header | self.inventory.to_dict())
        if self._transformer is not None:
            files[_TRANSFORMER] = self._transformer.to_bytes()
        return files

    def from_files(self, files: Mapping[str, bytes]) -> None:
        if _INVENTORY not in files:
            return
        data: Any = srsly.msgpack_loads(files[_INVENTORY])
        if data["version"] > FORMAT_VERSION:
            raise ValueError(f"These weights have format version {data['version']}. Upgrade ja-kanbun to load them.")
        self._inventory, self.temperature = Inventory.from_dict(data), data["temperature"]
        self._parts = {name.removesuffix(_ONNX): part for name, part in files.items() if name.endswith(_ONNX)}
        self._sessions, self.decoders, self._learner, self._has_learned = {}, {}, None, False
        if self._transformer is not None:
            self._transformer.from_bytes(files[_TRANSFORMER])

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.to_files())

    def from_bytes(self, data: bytes) -> "Network":
        self.from_files(srsly.msgpack_loads(data))  # type: ignore[arg-type]
        return self

    def to_device(self, device_type: str, device_id: int) -> None:
        """The network runs on the CPU, wherever the rest of the pipeline does."""

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_sessions": {}}
