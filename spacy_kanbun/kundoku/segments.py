"""Cutting a text into the sentences that the network reads one at a time."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from .forms import fold, is_kanji
from .kana import is_hiragana
from .kunten import COMMAS, LINE_BREAKS, REPEAT_MARKS, SENTENCE_ENDS, Character, is_kanbun, is_readable
from .numbering import numbering_length

MAX_SEGMENT = 96
MAX_RETURN = 1000
UNKNOWN = "〓"
COMMA, STOP = "、", "。"
PUNCTUATION_KEYS = COMMA + STOP
# Spaces between shorter runs are letter spacing; between longer ones they part phrases.
MIN_SPACED_PHRASE = 4
# Up to this many kanji straight before hiragana are a Japanese word, not kanbun.
MAX_JAPANESE_WORD = 2

# What stands in these is a gloss, and no part of the sentence around it.
_ASIDES = frozenset("（）()【】〔〕［］[]")
_BREAK, _FOREIGN, _SPACE, _REPEAT = "break", "foreign", "space", "repeat"


class Segment(NamedTuple):
    """A sentence as the network sees it: folded kanji, 、 and 。, without brackets or spaces.

    indices (list[int]): Where each key stands in the text. Added punctuation has the index of the kanji before it.
    """

    keys: str
    indices: list[int]


@cache
def _key(char: str) -> str:
    if is_kanji(char[0]):
        return fold(char)
    if char in REPEAT_MARKS:
        return _REPEAT
    if is_kanbun(char):
        return UNKNOWN
    if char in COMMAS or char in "・･…‥―—─":
        return COMMA
    if char in SENTENCE_ENDS:
        return STOP
    if char in LINE_BREAKS:
        return _BREAK
    if char.isspace():
        return _SPACE
    return _FOREIGN if is_readable(char) or char in _ASIDES or unicodedata.category(char[0])[0] == "S" else ""


def segments(characters: Sequence[Character], unbroken: Sequence[bool] = ()) -> list[Segment]:
    """The sentences of a text. Anything that is not kanbun falls between them.

    unbroken (Sequence[bool]): True for each character that a given return ties to the one before it.
    """
    return [part for run in runs(characters, unbroken) for part in _shortened(run, unbroken)]


def runs(characters: Sequence[Character], unbroken: Sequence[bool] = ()) -> Iterator[Segment]:
    """The sentences of a text, however long."""
    keys: list[str] = []
    indices: list[int] = []
    text_start = numbering_length(characters, 0)
    for index, character in enumerate(characters):
        if index < text_start:
            continue
        key = _key(character.text)
        if len(key) != 1:
            if key == _BREAK:
                text_start = index + 1 + numbering_length(characters, index + 1)
            if key == _REPEAT:
                key = keys[-1] if keys and keys[-1] not in PUNCTUATION_KEYS else UNKNOWN
            elif unbroken and (unbroken[index] or character.kaeriten or character.tateten):
                key = UNKNOWN if is_readable(character.text) else ""
            elif key and (key != _SPACE or _parts_phrases(characters, index)):
                if keys and not (len(keys) <= MAX_JAPANESE_WORD and is_hiragana(character.text)):
                    yield Segment("".join(keys), indices)
                keys, indices = [], []
                continue
            if len(key) != 1:
                continue
        if key in PUNCTUATION_KEYS and not keys:
            continue
        if key == STOP and keys[-1] == COMMA:
            del keys[-1], indices[-1]
        if key != COMMA or keys[-1] != COMMA:
            keys.append(key)
            indices.append(index)
        if character.kutoten and key not in PUNCTUATION_KEYS:
            keys.append(STOP if character.kutoten in SENTENCE_ENDS else COMMA)
            indices.append(index)
        if keys[-1] == STOP and not (unbroken and index + 1 < len(unbroken) and unbroken[index + 1]):
            yield Segment("".join(keys), indices)
            keys, indices = [], []
    if keys:
        yield Segment("".join(keys), indices)


def _parts_phrases(characters: Sequence[Character], space: int) -> bool:
    before = characters[max(0, space - MIN_SPACED_PHRASE) : space]
    after = [c for c in characters[space + 1 : space + 2 * MIN_SPACED_PHRASE] if not c.text.isspace()]
    phrases = [*before, *after[:MIN_SPACED_PHRASE]]
    return len(phrases) == 2 * MIN_SPACED_PHRASE and all(is_kanbun(c.text) for c in phrases)


def _shortened(run: Segment, unbroken: Sequence[bool]) -> Iterator[Segment]:
    """A long sentence in parts, cut after a comma where there is one."""
    keys, indices = run
    start = 0
    while len(keys) - start > MAX_SEGMENT:
        limit = start + MAX_SEGMENT
        cuts = [
            cut
            for cut in range(start + 1, min(start + MAX_RETURN, len(keys)))
            if keys[cut] not in PUNCTUATION_KEYS and not (unbroken and unbroken[indices[cut]])
        ]
        near = [cut for cut in cuts if cut <= limit]
        after_commas = [cut for cut in near if keys[cut - 1] in PUNCTUATION_KEYS]
        if not cuts and len(keys) - start > MAX_RETURN:
            raise ValueError(f"The return at character {indices[start] + 1} spans over {MAX_RETURN} characters.")
        end = (after_commas or near or cuts[:1] or [len(keys)])[-1]
        yield Segment(keys[start:end], indices[start:end])
        start = end
    if start < len(keys):
        yield Segment(keys[start:], indices[start:])
