"""The number, bullet or title that opens a line, which is no part of its sentence."""

import re
from collections.abc import Sequence

from .kunten import BRACKETS, PUNCTUATION, Character

_MAX_LENGTH = 24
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
_WORDS = f"[^{re.escape(''.join(PUNCTUATION))}【】]{{1,12}}"
_ENCLOSED = "|".join(re.escape(opener) + _WORDS + re.escape(BRACKETS[opener]) for opener in "《〈『〔（(")
_TITLE = re.compile(rf"\s*(?:【{_WORDS}】|(?:{_ENCLOSED}|\w{{0,6}}第{_NUMERAL})\s*$)")
_SAYS_NOTHING_OF_READING = frozenset({"furigana", "ruby_span", "notes"})


def numbering_length(characters: Sequence[Character], start: int) -> int:
    """How many characters of the line that begins at `start` only number or title it: 1. or 一、 or 【学而】."""
    if start >= len(characters):
        return 0
    head = characters[start : start + _MAX_LENGTH]
    line = "".join([character.text[0] for character in head]).splitlines()[0]
    match = _TITLE.match(line) or _NUMBER.match(line)
    # Kunten of the user's own show that it is meant to be read.
    if not match or any(c.given - _SAYS_NOTHING_OF_READING or c.okurigana or c.kaeriten for c in head[: match.end()]):
        return 0
    return match.end()
