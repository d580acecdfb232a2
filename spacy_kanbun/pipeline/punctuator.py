"""`kanbun_punctuator`: 句読点 for unpunctuated text, and sentence starts for all text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..kundoku.kunten import (
    CLOSERS,
    LINE_BREAKS,
    PUNCTUATION,
    SENTENCE_ENDS,
    Character,
    is_kanbun,
    is_readable,
    paired_texts,
)
from ..kundoku.numbering import numbering_length
from ..kundoku.segments import STOP, Segment, runs
from ..ml.samples import tied_to_previous
from ..ml.tagging import predict_kutoten
from .base import KanbunPipe, map_flat
from .extensions import token_indices
from .storage import (
    BEFORE_MARKS,
    KUTOTEN,
    PINNED,
    claim_sentence_starts,
    get_characters,
    hand_on,
    offsets_of,
    set_records,
)

# A run this short is a line of verse, a title or a phrase. 兮 marks the longer lines of 楚辞.
MAX_VERSE_LINE = 7
MAX_SONG_LINE = 11
_ENDS = SENTENCE_ENDS | LINE_BREAKS
_TRAILING = _ENDS | CLOSERS


class Punctuation(NamedTuple):
    """The 句読点 to add, and where sentences start, both by offset."""

    kutoten: dict[int, str]
    sentence_starts: list[int]
    characters: list[Character]


class Punctuator(KanbunPipe[Punctuation]):
    def predict(self, docs: Sequence[Doc]) -> list[Punctuation]:
        texts = [get_characters(doc, PINNED) for doc in docs]
        prose = [list(_unpunctuated_prose(characters)) for characters in texts]
        predicted = map_flat(lambda found: predict_kutoten(self.network, [run.keys for run in found]), prose)
        results = []
        for characters, found, marks in zip(texts, prose, predicted, strict=True):
            tied = tied_to_previous(characters)
            offsets = offsets_of(characters)
            added = {}
            under_ruby = (
                {i + k for i, c in enumerate(characters) if c.ruby_span > 1 for k in range(c.ruby_span - 1)}
                if found
                else set()
            )
            for run, signs in zip(found, marks, strict=True):
                for index, sign in zip(run.indices, [*signs[:-1], STOP], strict=True):
                    if sign and index not in under_ruby and not _must_run_on(characters, tied, index):
                        characters[index].kutoten = added[offsets[index]] = sign
            results.append(
                Punctuation(added, [offsets[index] for index in _sentence_starts(characters, tied)], characters)
            )
        return results

    def set_annotation(self, doc: Doc, annotation: Punctuation) -> None:
        set_records(doc, KUTOTEN, ((offset, {"kutoten": sign}) for offset, sign in annotation.kutoten.items()))
        if len(doc) and not doc.has_annotation("DEP"):
            # Starts that another component set are kept; those of an earlier run are not.
            is_own = claim_sentence_starts(doc)
            starts = np.zeros(len(doc), np.int64) if is_own else doc.to_array("SENT_START").astype(np.int64)
            found = np.full(len(doc), -1)
            if len(annotation.sentence_starts) > 1:
                found[token_indices(doc, annotation.sentence_starts)] = 1
            found[0] = 1
            doc.from_array(["SENT_START"], np.where(starts == 0, found, starts).astype(np.uint64))  # type: ignore[arg-type]
        hand_on(doc, BEFORE_MARKS, annotation.characters)


def _unpunctuated_prose(characters: list[Character]) -> Iterator[Segment]:
    breaks = [index for index, character in enumerate(characters) if character.text in LINE_BREAKS]
    for before, end in pairwise([-1, *breaks, len(characters)]):
        start = before + 1 + numbering_length(characters, before + 1)
        line = characters[start:end]
        if len(line) > MAX_VERSE_LINE and PUNCTUATION.isdisjoint(character.text for character in line):
            for keys, indices in runs([Character(character.text) for character in line]):
                if len(keys) > (MAX_SONG_LINE if "兮" in keys else MAX_VERSE_LINE):
                    yield from _without_commas(keys, [start + index for index in indices])


def _without_commas(keys: str, indices: list[int]) -> Iterator[Segment]:
    """A ・ in a list is a comma to the network, but does not make a line punctuated."""
    kept = [position for position, key in enumerate(keys) if is_kanbun(key)]
    yield Segment("".join(keys[position] for position in kept), [indices[position] for position in kept])


def _must_run_on(characters: list[Character], tied: list[bool], index: int) -> bool:
    """Whether what the user gave leaves no room for punctuation after this character."""
    character = characters[index]
    if "kutoten" in character.given or character.compound:
        return True
    return index + 1 < len(tied) and tied[index + 1]


def _sentence_starts(characters: list[Character], tied: list[bool]) -> Iterator[int]:
    ended = True
    for index, (character, text) in enumerate(zip(characters, paired_texts(characters), strict=True)):
        if ended and (not index or not (text in _TRAILING or text.isspace() or (tied and tied[index]))):
            yield index
            ended = False
        if text in _ENDS or character.kutoten == STOP:
            ended = not (text in ".．" and index + 1 < len(characters) and _is_foreign(characters[index + 1].text))
        elif tied and tied[index]:
            ended = False


def _is_foreign(char: str) -> bool:
    return is_readable(char) and not is_kanbun(char)
