"""The network behind every component: run by ONNX Runtime, or by torch while it learns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import srsly
from thinc.api import Optimizer, Shim

from ..extras import require_extra
from .alphabet import Ints
from .inventory import Inventory
from .runtime import (
    BATCH_CHARACTERS,
    LOADING_LOCK,
    Graphs,
    Item,
    Result,
    batches_by_length,
    in_threads,
    require_version,
    unbatched,
)
from .samples import Sample
from .settings import LSTMSettings, Settings

if TYPE_CHECKING:
    from .torch_backend.learner import Learner

FORMAT_VERSION = 1
_INVENTORY, _TRANSFORMER = "inventory.msgpack", "transformer.msgpack"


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
        self._graphs = Graphs({})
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
            require_extra("train")
            from .torch_backend.learner import Learner

            self._learner = Learner(self.settings, self.inventory)
            self._learner.load(self._graphs.parts)
        return self._learner

    def initialize(self, samples: Sequence[Sample]) -> None:
        """Start afresh, with the characters and labels of a corpus."""
        if self._transformer is not None:
            self._transformer.initialize()
        self._inventory, self._graphs, self._learner = Inventory.collect(samples), Graphs({}), None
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
            with LOADING_LOCK:
                learner = self.learner
            return learner.run(part, *arrays)
        return self._graphs.run(part, *arrays)

    def start(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """`in_threads`, unless torch is running the network."""
        return (map if self._has_learned or self._transformer is not None else in_threads)(work, items)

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
            self._graphs = Graphs(self.learner.export())
        files = self._graphs.to_files()
        header = {"version": FORMAT_VERSION, "temperature": self.temperature}
        files[_INVENTORY] = srsly.msgpack_dumps(header | self.inventory.to_dict())
        if self._transformer is not None:
            files[_TRANSFORMER] = self._transformer.to_bytes()
        return files

    def from_files(self, files: Mapping[str, bytes]) -> None:
        if _INVENTORY not in files:
            return
        data: Any = srsly.msgpack_loads(files[_INVENTORY])
        require_version(data["version"], FORMAT_VERSION)
        self._inventory, self.temperature = Inventory.from_dict(data), data["temperature"]
        self._graphs, self.decoders, self._learner, self._has_learned = Graphs.from_files(files), {}, None, False
        if self._transformer is not None:
            self._transformer.from_bytes(files[_TRANSFORMER])

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.to_files())

    def from_bytes(self, data: bytes) -> "Network":
        self.from_files(srsly.msgpack_loads(data))  # type: ignore[arg-type]
        return self

    def to_device(self, device_type: str, device_id: int) -> None:
        """The network runs on the CPU, wherever the rest of the pipeline does."""
