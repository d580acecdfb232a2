"""A Doc cut into the sentences that the network reads, and the hand-over of their encoding."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..kundoku.kunten import Character
from ..kundoku.segments import Segment, segments
from ..ml.network import Network
from ..ml.samples import tied_to_previous
from ..ml.viterbi import Floats
from .storage import get_characters, offsets_of


class Sentences(NamedTuple):
    characters: list[Character]
    offsets: list[int]
    segments: list[Segment]


def sentences_of(doc: Doc, layers: Sequence[str]) -> Sentences:
    """RAISES (MarkError): If the marks in these layers are invalid."""
    characters = get_characters(doc, layers)
    return Sentences(characters, offsets_of(characters), segments(characters, tied_to_previous(characters)))


class Encoded(NamedTuple):
    """A Doc's sentences with the states that the kana head reads."""

    network: Network
    segments: list[Segment]
    memories: list[Floats]


# Lets the okurigana component reuse the encoder's work, without storing it in the Doc.
ENCODED: "WeakKeyDictionary[Doc, Encoded]" = WeakKeyDictionary()
