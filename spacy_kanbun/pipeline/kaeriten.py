"""`kanbun_kaeriten`: 返り点 and 竪点, and which characters are silent or read twice."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..kundoku.kunten import Character, is_private_use
from ..kundoku.segments import PUNCTUATION_KEYS, UNKNOWN, Segment
from ..ml.choice import choose_marking
from ..ml.order import Scores, confidences, marking_fields, start_scoring_orders
from .base import KanbunPipe, regroup
from .sentences import ENCODED, Encoded, Sentences, sentences_of
from .storage import BEFORE_KANA, BEFORE_MARKS, KANA, MARKS, hand_on, set_records


class Marks(NamedTuple):
    """The predicted fields of each character, by offset."""

    records: list[tuple[int, dict[str, Any]]]
    characters: list[Character]
    encoded: Encoded


class KaeritenTagger(KanbunPipe[Marks]):
    looks_ahead = True

    def predict(self, docs: Sequence[Doc]) -> Sequence[Marks]:
        return self.begin(docs)()

    def begin(self, docs: Sequence[Doc]) -> Callable[[], Sequence[Marks]]:
        network = self.network
        texts = [sentences_of(doc, BEFORE_MARKS) for doc in docs]
        scored = start_scoring_orders(network, [segment.keys for text in texts for segment in text.segments])
        return lambda: [
            Marks(
                self._records(text, scores),
                text.characters,
                Encoded(network, text.segments, [s.memory for s in scores]),
            )
            for text, scores in zip(texts, regroup(scored(), [text.segments for text in texts]), strict=True)
        ]

    def _records(self, text: Sentences, scored: Sequence[Scores]) -> list[tuple[int, dict[str, Any]]]:
        records = []
        network = self.network
        for segment, scores in zip(text.segments, scored, strict=True):
            if UNKNOWN in segment.keys:
                _warn_of_private_use(segment, text.characters)
            marking = choose_marking(network, segment, scores, text.characters)
            columns = (segment.keys, segment.indices, marking.kinds, marking.marks, confidences(scores, marking))
            for key, index, kind, mark, confidence in zip(*columns, strict=True):
                if key not in PUNCTUATION_KEYS:
                    character = text.characters[index]
                    record = marking_fields(kind, mark) if kind or mark else {}
                    record["confidence"] = 1.0 if "kaeriten" in character.given else confidence
                    for field, value in record.items():
                        setattr(character, field, value)
                    records.append((text.offsets[index], record))
        return records

    def set_annotation(self, doc: Doc, annotation: Marks) -> None:
        set_records(doc, KANA, ())
        set_records(doc, MARKS, annotation.records)
        hand_on(doc, BEFORE_KANA, annotation.characters)
        if any("token._.okurigana" in self.nlp.get_pipe_meta(name).assigns for name in self.nlp.pipe_names):
            ENCODED[doc] = annotation.encoded


def _warn_of_private_use(segment: Segment, characters: Sequence[Character]) -> None:
    for index in segment.indices:
        if is_private_use(char := characters[index].text):
            message = f"Character {index + 1} (U+{ord(char[0]):04X}) is private-use, and is read as an unknown word."
            warnings.warn(message, stacklevel=2)
