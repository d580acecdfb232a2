"""The number or bullet that opens a line, which is no part of its sentence."""

import re
from collections.abc import Sequence

from .kunten import Character

_MAX_LENGTH = 16
_DIGIT = "[一二三四五六七八九]"
# Well-formed numerals only: the 九二 of the 易 names a line of a hexagram, and is read.
_NUMERAL = f"(?:{_DIGIT}?十{_DIGIT}?|{_DIGIT})"
_NOT_NUMERAL = r"(?![一二三四五六七八九十百千万萬〇])"
_NUMBER = re.compile(
    r"\s*(?:"
    r"\d+(?:[.．-]\d+)*[.．、,，:：]"
    r"|\d+(?:[.．]\d+)+"
    rf"|第(?:\d+|{_NUMERAL})[章節节段課课回首][.．、:：\s]"
    rf"|{_NUMERAL}[.．、]{_NOT_NUMERAL}"
    # A space after every character is letter spacing.
    rf"|{_NUMERAL}\s+{_NOT_NUMERAL}(?=\S\S)"
    rf"|〇{_NOT_NUMERAL}"
    r")(?=.)"
)
_FIRST = re.compile(r"[\s\d第〇十]|" + _DIGIT)


def numbering_length(characters: Sequence[Character], start: int) -> int:
    """How many characters of the line that begins at `start` only number it: 1. or 一、 or 第一章： or 〇."""
    if start >= len(characters) or not _FIRST.match(characters[start].text):
        return 0
    head = characters[start : start + _MAX_LENGTH]
    match = _NUMBER.match("".join(character.text[0] for character in head).splitlines()[0])
    # Kunten of the user's own show that it is meant to be read.
    if not match or any(c.given or c.okurigana or c.kaeriten for c in head[: match.end()]):
        return 0
    return match.end()
