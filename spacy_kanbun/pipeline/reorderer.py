"""`kanbun_reorderer`: runs the automaton over the marks, so that `doc._.reading_order` is sure to exist."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..kundoku.automaton import MarkError, transduce
from ..kundoku.segments import segments
from .base import KanbunPipe
from .storage import BEFORE_KANA, PINNED, clear_marks, get_characters, hand_on, offsets_of

# The confidence of a character whose predicted marks the automaton rejected.
REJECTED = 0.0


class Reorderer(KanbunPipe[list[int]]):
    """Invalid marks raise if they are the user's. If a tagger predicted them, their sentence loses its marks."""

    def predict(self, docs: Sequence[Doc]) -> list[list[int]]:
        return [_rejected_offsets(doc) for doc in docs]

    def set_annotation(self, doc: Doc, annotation: list[int]) -> None:
        clear_marks(doc, annotation, REJECTED)


def _rejected_offsets(doc: Doc) -> list[int]:
    characters = get_characters(doc, BEFORE_KANA)
    try:
        transduce(characters)
    except MarkError:
        transduce(get_characters(doc, PINNED))
    else:
        hand_on(doc, BEFORE_KANA, characters)
        return []
    offsets = offsets_of(characters)
    rejected = []
    for segment in segments(characters):
        try:
            transduce(characters[segment.indices[0] : segment.indices[-1] + 1])
        except MarkError:
            rejected += [offsets[index] for index in segment.indices]
    return rejected
