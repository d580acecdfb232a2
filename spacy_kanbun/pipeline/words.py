"""`kanbun_words`: words and their parts of speech, after EvaHan 2022."""

from collections.abc import Sequence

from spacy.tokens import Doc, Span

from ..kundoku.kunten import is_readable
from ..kundoku.segments import PUNCTUATION_KEYS
from ..ml.tagging import predict_words
from .base import KanbunPipe, map_flat
from .extensions import token_indices
from .sentences import Sentences, sentences_of
from .storage import KUTOTEN

SPANS_KEY = "words"
PUNCTUATION_TAG = "w"
Words = list[tuple[int, int, str]]


class WordTagger(KanbunPipe[Words]):
    def predict(self, docs: Sequence[Doc]) -> list[Words]:
        """The start offset, end offset and tag of each word."""
        texts = [sentences_of(doc, (KUTOTEN,)) for doc in docs]
        found = map_flat(
            lambda segments: predict_words(self.network, [s.keys for s in segments]), [t.segments for t in texts]
        )
        return [_located(text, words) for text, words in zip(texts, found, strict=True)]

    def set_annotation(self, doc: Doc, annotation: Words) -> None:
        starts = token_indices(doc, [start for start, _, _ in annotation])
        lasts = token_indices(doc, [end - 1 for _, end, _ in annotation])
        spans: list[Span] = []
        for start, last, (_, _, tag) in zip(starts, lasts, annotation, strict=True):
            # Another tokenizer's token may hold several words; the first one names it.
            if (start := max(start, spans[-1].end if spans else 0)) <= last:
                spans.append(Span(doc, start, last + 1, tag))
        doc.spans[SPANS_KEY] = spans


def _located(text: Sentences, predicted: Sequence[Words]) -> Words:
    characters, offsets, segments = text
    words = [
        (offsets[index], offsets[index + 1], PUNCTUATION_TAG)
        for index, character in enumerate(characters)
        if not is_readable(character.text) and not character.text.isspace()
    ]
    for segment, found in zip(segments, predicted, strict=True):
        for start, end, tag in found:
            indices = [segment.indices[p] for p in range(start, end) if segment.keys[p] not in PUNCTUATION_KEYS]
            for place, index in enumerate(indices):
                continues = place and indices[place - 1] == index - 1
                words.append((words.pop()[0] if continues else offsets[index], offsets[index + 1], tag))
    return sorted(words)
