"""A text and its 書き下し文, taken as a notation: together they give the marks and the okurigana."""

import re
from itertools import accumulate

from ..kundoku.alignment import align
from ..kundoku.kakikudashi import pieces
from ..kundoku.kunten import PAUSES, SENTENCE_ENDS, Character, is_readable, plain_text
from . import scan
from .signs import KANA_CLASS, KANJI_CLASS
from .source import composed_kana

# A 書き下し文 settles all of these, even where it leaves them empty. It does not say how a kanji is pronounced.
_SETTLED = frozenset(
    ["kaeriten", "tateten", "okurigana", "second_reading", "twice", "silent", "in_kana", "pause", "kutoten"]
)
_RUBY = re.compile(f"(?<=[{KANJI_CLASS}])[《（(][{KANA_CLASS}]++[》）)]|｜")
_STOPS = re.compile(f"[{re.escape(''.join(PAUSES))}][\\W_]*+")
_OPENS_CLAUSE = "而於于"


def from_pair(text: str, reading: str) -> list[Character]:
    """The characters of `text`, marked to read as `reading`, with every field that it settles given.

    Kunten on the text and furigana in the reading are set aside; notes are kept.

    RAISES (ValueError): If the reading is not a 書き下し文 of the text.
    """
    marked = scan(text).characters
    reading = _RUBY.sub("", composed_kana(reading))
    characters = align(plain_text(marked), reading)
    if PAUSES.isdisjoint(plain_text(marked)):
        _end_sentences(characters, reading)
    for character, original in zip(characters, marked, strict=True):
        character.notes = original.notes
        if is_readable(character.text):
            character.given = _SETTLED | {"furigana"} if character.in_kana else _SETTLED
    return characters


def _end_sentences(characters: list[Character], reading: str) -> None:
    """Give an unpunctuated text the reading's full stops, which the alignment sees as mere pauses."""
    read = [piece for piece in pieces(characters) if is_readable(characters[piece.index].text)]
    stops = iter([match for match in _STOPS.finditer(reading) if match.start()])
    earliest_to_come = [*accumulate(reversed([piece.index for piece in read]), min, initial=len(characters))][-2::-1]
    furthest = -1
    for place, piece in enumerate(read):
        furthest = max(furthest, piece.index)
        is_last = place == len(read) - 1
        stop = next(stops, None) if is_last or piece.kana.endswith("、") else None
        if stop and not SENTENCE_ENDS.isdisjoint(stop[0]) and earliest_to_come[place] > furthest:
            end = furthest
            while end + 1 < len(characters) and characters[end + 1].silent:
                if characters[end + 1].text in _OPENS_CLAUSE and not is_last:
                    break
                end += 1
            characters[piece.index].pause = False
            characters[end].kutoten = "。"
