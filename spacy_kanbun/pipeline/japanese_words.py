"""Between the tokens of an analysed Japanese Doc and plain `Word`s."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..historical.rewording import is_negative
from ..historical.words import FUNCTION_CLASSES, SPACE, WORD_CLASSES, Tag, Word
from .storage import record_at

# Keyed like a token extension: the token's text and what the analyser read, only where the two differ.
READ_AS = "kanbun_read_as"


class PlacedWords(NamedTuple):
    """A sentence's words without its whitespace, and each one's token index and character offset."""

    indices: list[int]
    offsets: list[int]
    words: list[Word]


def features(word: Word) -> str:
    """A word's conjugation as `token.morph` has it, in the form that spaCy's own Japanese pipelines use."""
    tag = word.tag
    inflection = [f"Inflection={tag.conjugation};{tag.form}"] if tag.conjugation else []
    return "|".join(inflection + ["Polarity=Neg"] * (tag.word_class in FUNCTION_CLASSES and is_negative(word)))


@lru_cache(maxsize=8192)
def _tag(pos: str, morph: str) -> Tag:
    inflection = morph.partition("Inflection=")[2].partition("|")[0]
    return Tag(pos, *inflection.split(";", 1))


def tag_of(token: Token) -> Tag:
    return _tag(token.tag_, str(token.morph))


def text_of(doc: Doc) -> str:
    """`doc.text`, without the cost of making a Token of each character."""
    orths, spaces = doc.to_array(["ORTH", "SPACY"]).T.tolist()  # type: ignore[arg-type]
    texts = {orth: doc.vocab.strings[orth] for orth in set(orths)}
    return "".join([texts[orth] + " " * space for orth, space in zip(orths, spaces, strict=True)])


def require_analysis(doc: Doc, name: str) -> None:
    tags = (doc.vocab.strings[tag] for tag in set(doc.to_array("TAG").tolist()))
    if not any(Tag(tag).word_class in WORD_CLASSES for tag in tags) and text_of(doc).strip():
        raise ValueError(f"{name} needs words with UniDic tags. Put kanbun_analyser before it.")


def work_of(doc: Doc) -> str | None:
    work = doc._.work
    if not isinstance(work, str | None):
        raise TypeError(f"doc._.work takes a title as a str, or None, not {work!r}.")
    return work


def placed_words(doc: Doc) -> list[PlacedWords]:
    """Each sentence that has words."""
    strings = doc.vocab.strings
    *columns, offsets, starts = doc.to_array(["ORTH", "TAG", "MORPH", "NORM", "IDX", "SENT_START"]).T  # type: ignore[arg-type]
    keys = list(zip(*(column.tolist() for column in columns), strict=True))
    kinds = {
        (orth, pos, morph, norm): Word(strings[orth], _tag(strings[pos], strings[morph]), strings[norm])
        for orth, pos, morph, norm in set(keys)
        if pos and strings[pos] != SPACE.pos
    }
    edges = [0, *(np.flatnonzero(starts[1:] == 1) + 1).tolist(), len(doc)]
    found = []
    for start, end in pairwise(edges):
        if indices := [index for index in range(start, end) if keys[index] in kinds]:
            found.append(PlacedWords(indices, offsets[indices].tolist(), [kinds[keys[index]] for index in indices]))
    for _, places, words in found:
        for place, at in enumerate(places):
            # A token that has been merged or split since is read as it is written.
            if (record := record_at(doc, READ_AS, at)) and record[0] == words[place].text:
                words[place] = Word(record[1], *words[place][1:])
    return found


def sentence_words(doc: Doc) -> list[tuple[Span, list[Token], list[Word]]]:
    """Each sentence that has words, its tokens other than whitespace, and those as words."""
    return [
        (doc[indices[0] : indices[-1] + 1], [doc[index] for index in indices], words)
        for indices, _, words in placed_words(doc)
    ]
