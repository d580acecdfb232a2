"""What an edition leaves to its reader: which characters are written in kana, and which are 置き字.

A model decides both when it reads a text. These school rules serve where no model is loaded.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ..kundoku.forms import fold
from ..kundoku.function_words import KANA_FORMS
from ..kundoku.kana import to_hiragana
from ..kundoku.kunten import Character, is_readable
from ..kundoku.marks import MARKS, RE

_SILENT = frozenset(map(fold, "而於于矣焉兮"))
_SILENT_INSIDE_A_CLAUSE = fold("乎")
_ALWAYS_KANJI = frozenset(map(fold, "無莫勿毋有在"))
# The readings that editions print no furigana for.
_USUAL_STEMS = {
    fold(char): stems.split()
    for chars, stems in [
        ("不弗", "ざ ず"),
        ("可", "べ"),
        ("使令教遣", "し"),
        ("如若", "ごと"),
        ("自従", "よ"),
        ("与", "と"),
        ("之", "の"),
        ("也", "なり"),
        ("乎哉邪耶", "や"),
        ("耳", "のみ"),
    ]
    for char in chars
}


def kana_stem(character: Character) -> str:
    """The kana that a function word is written as, without its okurigana; empty for any other word."""
    if character.tateten or character.ruby_span > 1 or character.read_twice:
        return ""
    return _kana_stem(character.text, character.kaeriten, character.furigana, character.okurigana)


@cache
def _is_function_word(char: str) -> bool:
    return fold(char) in KANA_FORMS and fold(char) not in _ALWAYS_KANJI


def _kana_stem(char: str, kaeriten: str, furigana: str, okurigana: str) -> str:
    if not _is_function_word(char):
        return ""
    mark = MARKS.get(kaeriten)
    returned_to = bool(mark and (mark.re or mark.stop))
    for stem in [furigana] if furigana else _USUAL_STEMS.get(fold(char), ()):
        if not furigana and stem in ("の", "と") and okurigana:
            continue
        for form in KANA_FORMS[fold(char)]:
            match = form.returned_to == returned_to and form.pattern.match(to_hiragana(stem + okurigana))
            if match and (match.end() >= len(stem) or (returned_to and not okurigana)):
                return stem
    return ""


def looks_silent(characters: Sequence[Character], index: int) -> bool:
    """Whether the character is a usual 置き字 and has nothing on it that says it is read."""
    character = characters[index]
    key = fold(character.text)
    inside_clause = index + 1 < len(characters) and is_readable(characters[index + 1].text)
    if key not in _SILENT and not (key == _SILENT_INSIDE_A_CLAUSE and inside_clause):
        return False
    if character.okurigana or character.furigana or character.kaeriten or character.tateten:
        return False
    above = index - 1
    while above >= 0 and not is_readable(characters[above].text):
        above -= 1
    return above < 0 or not (characters[above].kaeriten.endswith(RE) or characters[above].tateten)


def spell_out(characters: Sequence[Character]) -> list[Character]:
    """The characters with `silent` and `in_kana` set as a reader of an edition would understand them."""
    result = list(characters)
    ruby_end = 0
    for index, character in enumerate(characters):
        if index < ruby_end:
            continue
        ruby_end = index + character.ruby_span
        if character.silent or character.in_kana or not _may_change(character.text):
            continue
        if index and characters[index - 1].tateten:
            continue
        if looks_silent(characters, index):
            result[index] = replace(character, silent=True)
        elif stem := kana_stem(character):
            result[index] = replace(character, furigana=stem, in_kana=True)
    return result


def without_usual_furigana(character: Character) -> Character:
    """不 without its ず: the character with no furigana, if a reader would supply the same."""
    if not character.in_kana or "furigana" in character.given:
        return character
    bare = replace(character, furigana="")
    return bare if kana_stem(bare) == character.furigana else character


@cache
def _may_change(char: str) -> bool:
    return _is_function_word(char) or fold(char) in _SILENT
