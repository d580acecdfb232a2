"""`kanbun_network`: holds, trains and saves the one network that the other components read."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import ensure_path, load_config, registry
from thinc.api import Model, Optimizer

from ..ml.architectures import network_of
from ..ml.folders import read_files, write_files
from ..ml.network import Network
from ..ml.samples import Sample, has_kana, reading_samples
from .storage import get_characters

NAME = "kanbun_network"
# A corpus reader may put a ready Sample in the reference's user_data under this key.
SAMPLE = "kanbun_sample"
# Under this key it may name the style that the reference is written in, if not "school".
STYLE = "kanbun_style"


class NetworkPipe:
    """Every head is trained here, on whatever annotation the examples carry. It sets nothing on a Doc."""

    is_trainable = True

    def __init__(self, name: str, model: Model) -> None:
        self.name = name
        self.model = model

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def _samples(self, examples: Iterable[Example]) -> list[Sample]:
        samples: list[Sample] = []
        for example in examples:
            if ready := example.reference.user_data.get(SAMPLE):
                samples.append(ready)
            else:
                characters = get_characters(example.reference)
                style = example.reference.user_data.get(STYLE, "school")
                samples += reading_samples(characters, style, kana=has_kana(characters))
        return samples

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        samples: list[Any] | None = None,
    ) -> None:
        """Start from random weights.

        samples (Sequence[Sample] | None): The whole corpus, where `get_examples` shows only the start of a stream.
        """
        samples = samples or self._samples(get_examples())
        if not samples:
            raise ValueError("There is no kanbun in the training examples.")
        self.model.initialize(X=samples)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        self.model.attrs["dropout_rate"] = drop
        task_losses, _ = self.model.begin_update(self._samples(examples))
        losses[self.name] = losses.get(self.name, 0.0) + sum(task_losses.values())
        if sgd is not None:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.finish_update(sgd)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_files(network_of(self.model).to_files(), ensure_path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "NetworkPipe":
        network_of(self.model).from_files(read_files(ensure_path(path)))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return network_of(self.model).to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "NetworkPipe":
        network_of(self.model).from_bytes(data)
        return self


def find_network(nlp: Language) -> Network:
    """The pipeline's own network, or the shipped one if it has none."""
    for _, component in nlp.components:
        if isinstance(component, NetworkPipe):
            return network_of(component.model)
    return _shipped_network()


@cache
def _shipped_network() -> Network:
    folder = Path(str(files("ja_kanbun"))) / "pipeline"
    config: Any = load_config(folder / "config.cfg", interpolate=True)
    model = registry.resolve({"model": config["components"][NAME]["model"]})["model"]
    return network_of(NetworkPipe(NAME, model).from_disk(folder / NAME).model)
