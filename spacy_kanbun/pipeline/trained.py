"""What the components for Japanese have in common: each has weights of its own."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import ClassVar, Generic, Self, TypeVar

import srsly
from spacy.language import Language
from spacy.util import ensure_path

from ..ml.folders import read_files, write_files
from ..ml.japanese.weights import Weights
from .base import Annotation, KanbunPipe

Model = TypeVar("Model", bound=Weights)


@cache
def _shipped(kind: type[Weights], folder: str) -> Weights:
    return kind.from_files(read_files(Path(str(files("ja_kanbun"))) / "historical" / folder))


class TrainedPipe(KanbunPipe[Annotation], Generic[Model, Annotation]):
    """The weights are read when they are first needed, and saved with the pipeline.

    weights (str | None): A training run's folder. By default the shipped weights.
    """

    kind: type[Weights]
    shipped_folder: ClassVar[str]

    def __init__(self, nlp: Language, name: str, weights: str | None) -> None:
        super().__init__(nlp, name, None)
        self._weights = weights
        self._trained: Weights | None = None

    @property
    def trained(self) -> Model:
        if self._trained is None and self._weights:
            self._trained = self._load(self._weights)
        return self._trained or _shipped(self.kind, self.shipped_folder)  # type: ignore[return-value]

    @trained.setter
    def trained(self, model: Model) -> None:
        self._trained = model

    def _load(self, source: str) -> Weights:
        return self.kind.from_files(read_files(Path(source)))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_files(self.trained.to_files(), ensure_path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._trained = self._load(str(path))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.trained.to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._trained = self.kind.from_files(srsly.msgpack_loads(data))  # type: ignore[arg-type]
        return self
