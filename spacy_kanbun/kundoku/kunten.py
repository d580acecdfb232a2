"""The kunten model: a text is a list of characters, each with what is written around it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from .forms import is_kanji

# Repeat marks and the signs that editions print for a character they cannot show.
STAND_INS = frozenset("々〻〇〓□■※")
REPEAT_MARKS = frozenset("々〻")
LINE_BREAKS = frozenset("\n\r\v\f\x85\u2028\u2029")
SENTENCE_ENDS = frozenset("。｡．.！!？?︒︕︖﹒﹗﹖")
COMMAS = frozenset("、､，,；;：:︐︑︓︔︰﹐﹑﹔﹕")
PUNCTUATION = COMMAS | SENTENCE_ENDS
# Where a reader pauses.
PAUSES = PUNCTUATION | {"・"}
BRACKETS = dict(zip("「『“‘《〈（(【〔［[｢〝﹁﹃", "」』”’》〉）)】〕］]｣〟﹂﹄", strict=True))
CLOSERS = frozenset(BRACKETS.values())
# The same sign opens and closes these.
STRAIGHT_QUOTES = frozenset("\"'＂＇")

_CHARACTER = re.compile("(?s).[\ufe00-\ufe0f\U000e0100-\U000e01ef]*")


class Note(NamedTuple):
    """Something that follows a character and stays out of the reading.

    kind (str): "note" (editorial), "warichu" (割注; a line break parts its two lines),
        "gaiji" (describes the character itself), or a kind private to one notation.
    """

    kind: str
    text: str


@dataclass(slots=True)
class Character:
    """One character of a text, punctuation and line breaks included, with its kunten.

    text (str): The character, with its variation selector if it has one.
    kaeriten (str): "", "レ", "一", "一レ", "二", "下" and so on.
    tateten (bool): A 竪点 joins it to the next character.
    okurigana (str): As printed: katakana, unless it was given otherwise.
    furigana (str): Hiragana, unless it was given otherwise.
    ruby_span (int): How many characters, from this one, its furigana covers.
    second_reading (str): For a 再読文字: furigana in hiragana, then okurigana in katakana (べシ).
    twice (bool): It is a 再読文字, even if its second reading is not known yet.
    silent (bool): It is a 置き字.
    in_kana (bool): The 書き下し文 writes its furigana in its place (不 → ず).
    pause (bool): The 書き下し文 has a 、 after it, where the text has none.
    compound (bool): It is read straight on into the next character, as one word.
    kutoten (str): The 、 or 。 to read after it, where the text has none.
    notes (tuple[Note, ...]): Notes that follow it.
    confidence (float): The probability that its marks are right.
    kana_confidence (float): The probability that its okurigana are right.
    given (frozenset[str]): The fields that the user set, which no model may change.
    """

    text: str
    kaeriten: str = ""
    tateten: bool = False
    okurigana: str = ""
    furigana: str = ""
    ruby_span: int = 1
    second_reading: str = ""
    twice: bool = False
    silent: bool = False
    in_kana: bool = False
    pause: bool = False
    compound: bool = False
    kutoten: str = ""
    notes: tuple[Note, ...] = ()
    confidence: float = 1.0
    kana_confidence: float = 1.0
    given: frozenset[str] = frozenset()

    @property
    def read_twice(self) -> bool:
        return self.twice or bool(self.second_reading)


def split_characters(text: str) -> list[str]:
    """The characters of a text; a variation selector stays with its character."""
    return _CHARACTER.findall(text)


def unmarked(text: str) -> list[Character]:
    """A text with no kunten yet."""
    return list(map(Character, split_characters(text)))


def plain_text(characters: list[Character]) -> str:
    """The text without its kunten."""
    return "".join(character.text for character in characters)


def paired_texts(characters: Sequence[Character]) -> list[str]:
    """Each character's text, with straight quotation marks as “ or ”. An apostrophe opens nothing."""
    texts = [character.text for character in characters]
    if STRAIGHT_QUOTES.isdisjoint(texts):
        return texts
    opened: list[str] = []
    for index, text in enumerate(texts):
        if text in LINE_BREAKS:
            opened.clear()
        elif opened and text == opened[-1]:
            texts[index] = "”"
            opened.pop()
        elif text in STRAIGHT_QUOTES and not (index and texts[index - 1].isascii() and texts[index - 1].isalpha()):
            texts[index] = "“"
            opened.append(text)
    return texts


def is_private_use(char: str) -> bool:
    return unicodedata.category(char[0]) == "Co"


@cache
def is_kanbun(char: str) -> bool:
    """Whether the character is a kanji or stands for one."""
    return is_kanji(char[0]) or char[0] in STAND_INS or is_private_use(char)


@cache
def is_readable(char: str) -> bool:
    """Whether the character has a place in a reading order, as punctuation and spaces do not."""
    return is_kanbun(char) or char[0].isalnum()
