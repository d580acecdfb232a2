"""What the components that read the network have in common."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..ml.network import Network
from .network import find_network

# Docs are taken until they hold this many tokens, so that memory stays flat whatever their size.
BATCH_TOKENS = 20_000

Annotation = TypeVar("Annotation")


class KanbunPipe(Pipe, Generic[Annotation]):
    """`predict` leaves the Docs as they are and returns an annotation for each; `set_annotation` writes one."""

    def __init__(self, nlp: Language, name: str, scorer: Callable | None) -> None:
        self.nlp = nlp
        self.name = name
        self.scorer = scorer

    @property
    def network(self) -> Network:
        return find_network(self.nlp)

    def predict(self, docs: Sequence[Doc]) -> Sequence[Annotation]:
        raise NotImplementedError

    def set_annotation(self, doc: Doc, annotation: Annotation) -> None:
        raise NotImplementedError

    def set_annotations(self, docs: Sequence[Doc], annotations: Sequence[Annotation]) -> None:
        for doc, annotation in zip(docs, annotations, strict=True):
            self.set_annotation(doc, annotation)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception:
                # One bad Doc must not cost its neighbours their results.
                yield from self._one_by_one(docs)
            else:
                yield from docs

    def _one_by_one(self, docs: Sequence[Doc]) -> Iterator[Doc]:
        for doc in docs:
            try:
                annotated = self(doc)
            except Exception as error:
                self.get_error_handler()(self.name, self, [doc], error)
            else:
                yield annotated


def _batches(stream: Iterable[Doc], size: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in stream:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= size or tokens >= BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


def map_flat(function: Callable[[list[Any]], Sequence[Any]], groups: Sequence[Sequence[Any]]) -> list[list[Any]]:
    """Apply a batch function to the items of all groups at once, and group its results alike."""
    items = [item for group in groups for item in group]
    results = iter(function(items) if items else ())
    return [[next(results) for _ in group] for group in groups]
