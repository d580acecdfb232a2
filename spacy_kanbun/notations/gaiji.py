"""Aozora Bunko's descriptions of characters that Shift JIS lacks, or that its notation reserves."""

import re
import sys
import unicodedata

from ..kundoku.kunten import LINE_BREAKS, split_characters

UNKNOWN = "※"

_RESERVED = {
    "《": "始め二重山括弧、1-1-52",
    "》": "終わり二重山括弧、1-1-53",
    "［": "始め角括弧、1-1-46",
    "］": "終わり角括弧、1-1-47",
    "｜": "縦線、1-1-35",
    "※": "米印、1-2-8",
}
_CODE_POINT = re.compile(r"U\+([0-9A-Fa-f]{4,6})")
# A page and line look much the same, but follow the quoted description with no 水準.
_JIS_POSITION = re.compile(r"(?:水準|^[^「、]+、)([12])-([0-9]{1,2})-([0-9]{1,2})(?![0-9])")


def describe(char: str) -> str:
    """The description under which a reserved sign is written."""
    return _RESERVED.get(char) or f"記号、U+{ord(char[0]):04X}"


def resolve(description: str) -> str:
    """The character that a description gives the code of, or ※."""
    char = UNKNOWN
    if (match := _CODE_POINT.search(description)) and int(match[1], 16) <= sys.maxunicode:
        char = chr(int(match[1], 16))
    elif match := _JIS_POSITION.search(description):
        plane, row, cell = map(int, match.groups())
        if max(row, cell) <= 94:
            char = (b"\x8f" * (plane - 1) + bytes([0xA0 + row, 0xA0 + cell])).decode("euc_jis_2004", "replace")
    is_one_character = len(split_characters("文" + char)) == 2 and char != "\ufffd"
    return char if is_one_character and char not in LINE_BREAKS and unicodedata.category(char) != "Cs" else UNKNOWN
