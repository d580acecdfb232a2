"""What the components that read the network have in common."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, Generic, TypeVar

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..ml.network import Network
from .network import find_network

# Docs are taken until they hold this many tokens, so that memory stays flat whatever their size.
BATCH_TOKENS = 10_000

Annotation = TypeVar("Annotation")


class KanbunPipe(Pipe, Generic[Annotation]):
    """`predict` leaves the Docs as they are and returns an annotation for each; `set_annotation` writes one."""

    # Whether `pipe` begins a batch before it yields the one before, so that the network runs meanwhile.
    looks_ahead = False

    def __init__(self, nlp: Language, name: str, scorer: Callable | None) -> None:
        self.nlp = nlp
        self.name = name
        self.scorer = scorer

    @property
    def network(self) -> Network:
        return find_network(self.nlp)

    def predict(self, docs: Sequence[Doc]) -> Sequence[Annotation]:
        raise NotImplementedError

    def begin(self, docs: Sequence[Doc]) -> Callable[[], Sequence[Annotation]]:
        """Start `predict`. Calling what this returns completes it."""
        return partial(self.predict, docs)

    def set_annotation(self, doc: Doc, annotation: Annotation) -> Doc | None:
        """RETURNS (Doc | None): A Doc to take this one's place, if the tokens had to change."""
        raise NotImplementedError

    def set_annotations(self, docs: Sequence[Doc], annotations: Sequence[Annotation]) -> list[Doc]:
        results = [self.set_annotation(doc, annotation) for doc, annotation in zip(docs, annotations, strict=True)]
        return [doc if result is None else result for doc, result in zip(docs, results, strict=True)]

    def __call__(self, doc: Doc) -> Doc:
        return self.set_annotations([doc], self.predict([doc]))[0]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        begun: deque[tuple[list[Doc], Callable[[], Sequence[Annotation]]]] = deque()
        for docs in _batches(stream, batch_size):
            try:
                begun.append((docs, self.begin(docs)))
            except Exception:
                begun.append((docs, partial(self.predict, docs)))
            if len(begun) > self.looks_ahead:
                yield from self._complete(*begun.popleft())
        if begun:
            yield from self._complete(*begun.popleft())

    def _complete(self, docs: list[Doc], predict: Callable[[], Sequence[Annotation]]) -> Iterable[Doc]:
        try:
            return self.set_annotations(docs, predict())
        except Exception:
            # One bad Doc must not cost its neighbours their results.
            return self._one_by_one(docs)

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
    return regroup(function(items) if items else (), groups)


def regroup(results: Iterable[Any], groups: Sequence[Sequence[Any]]) -> list[list[Any]]:
    remaining = iter(results)
    return [list(islice(remaining, len(group))) for group in groups]
