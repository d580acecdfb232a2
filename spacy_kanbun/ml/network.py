"""The network behind every component: run by ONNX Runtime, or by torch while it learns."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

import srsly
from thinc.api import Optimizer, Shim

from .inventory import Ints, Inventory
from .samples import Sample
from .settings import LSTMSettings, Settings

if TYPE_CHECKING:
    from .torch_backend.learner import Learner

FORMAT_VERSION = 1
BATCH_CHARACTERS = 512
MAX_THREADS = 4
_INVENTORY, _TRANSFORMER, _ONNX = "inventory.msgpack", "transformer.msgpack", ".onnx"
_SLOWER_FUSIONS = ["SkipLayerNormFusion"]
_SESSION_LOCK = threading.Lock()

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
            for batch in batches_by_length([len(sample["text"]) for sample in group], 8 * BATCH_CHARACTERS):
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
        session = self._session(part)
        # The graph has dropped any input that it does not use.
        return session.run(
            None, {node.name: arrays[int(node.name.removeprefix("input"))] for node in session.get_inputs()}
        )

    def _session(self, part: str) -> Any:
        with _SESSION_LOCK:
            if part not in self._sessions:
                import onnxruntime

                options = onnxruntime.SessionOptions()
                # Whole batches run side by side instead, which is faster for LSTMs and survives a fork.
                options.intra_op_num_threads = 1
                # Plans are kept for each shape of batch, and hardly any shape comes twice.
                options.enable_mem_pattern = False
                options.log_severity_level = 3
                self._sessions[part] = onnxruntime.InferenceSession(
                    self._parts[part], options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSIONS
                )
            return self._sessions[part]

    def start(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """Begin `work` on each item, on several cores. The results come in order, each as soon as it is ready."""
        if len(items) < 2 or self._has_learned or self._transformer is not None:
            return map(work, items)
        pool = ThreadPoolExecutor(min(MAX_THREADS, os.cpu_count() or 1))
        results = pool.map(work, items)
        pool.shutdown(wait=False)
        return results

    def start_head(
        self, part: str, texts: Sequence[str], decode: Callable[[list[str], list[Any], Ints], Sequence[Result]]
    ) -> Callable[[], list[Result]]:
        """Begin to encode the texts and run a head on them. Calling what it returns gives a result for each text.

        decode (Callable): From a batch's texts, the head's padded outputs and the lengths, to its results.
        """
        batches = list(batches_by_length(list(map(len, texts))))
        grouped = [[texts[index] for index in batch] for batch in batches]
        inputs = [self.inventory.encoder_inputs(*self.inventory.padded_rows(group)) for group in grouped]
        # The threads run no Python to speak of, so they go on while the caller holds the interpreter.
        outputs = self.start(lambda arrays: self.run(part, *self.run("encoder", *arrays), arrays[-1]), inputs)
        return lambda: unbatched(batches, map(decode, grouped, outputs, [arrays[-1] for arrays in inputs]))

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
