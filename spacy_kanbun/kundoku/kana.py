"""Conversion between the two kana scripts."""

import re

_HIRAGANA = "".join(map(chr, range(ord("ぁ"), ord("ゖ") + 1))) + "ゝゞ"
_KATAKANA = "".join(map(chr, range(ord("ァ"), ord("ヶ") + 1))) + "ヽヾ"
_TO_KATAKANA = str.maketrans(_HIRAGANA, _KATAKANA)
_TO_HIRAGANA = str.maketrans(_KATAKANA, _HIRAGANA)
_LEADING_HIRAGANA = re.compile(f"[{_HIRAGANA}]*")


def to_katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def to_hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def is_hiragana(char: str) -> bool:
    return char in _HIRAGANA


def split_second_reading(second_reading: str) -> tuple[str, str]:
    """The furigana and the okurigana of a second reading, told apart by script: べシ → べ, シ."""
    okurigana = _LEADING_HIRAGANA.sub("", second_reading, count=1)
    return second_reading[: len(second_reading) - len(okurigana)], okurigana
