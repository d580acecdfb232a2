"""The two styles of 書き下し文. Readings are learned in school style and respelled for the other."""

import re
from functools import cache
from typing import Literal, NamedTuple, get_args

from .forms import fold

Style = Literal["school", "modern"]
STYLES: tuple[Style, ...] = get_args(Style)


class Kana(NamedTuple):
    """The hiragana of one step of a reading.

    stem (str): What is written in place of the kanji (ざ for 不); empty if the kanji stays.
    okurigana (str): What follows (るなり).
    """

    stem: str
    okurigana: str

    @property
    def label(self) -> str:
        return f"{self.stem}|{self.okurigana}"


@cache
def parse_label(label: str) -> Kana:
    stem, _, okurigana = label.partition("|")
    return Kana(stem, okurigana)


_KEEP_KANJI = frozenset([*((fold(char), "ごと") for char in "如若"), (fold("可"), "べ")])
_RESPELLED = {
    fold(char): (re.compile(old), new)
    for char, old, new in [
        ("曰", "^はく", "く"),
        ("亦", "^$", "た"),
        ("先", "^づ", "ず"),
        ("自", "^づから", "ずから"),
        ("用", "^ゐ(?=[るれ])", "う"),
    ]
}
# The characters whose okurigana do not follow the general rules.
IRREGULAR_KEYS = frozenset([*_RESPELLED, "雨"])
_MODERN_KANA = str.maketrans("ひふへほゐゑぢ", "いうえおいえじ")
# は is a particle at the end, and after a particle or a finished verb. Elsewhere it is read わ.
_HA_IN_A_WORD = re.compile("(?<![にてとるくのり])は(?=.)|は(?=[んば])")


@cache
def modernise(key: str, kana: Kana, before_auxiliary: bool) -> Kana:
    """A step of a school reading in modern style.

    key (str): The folded character.
    before_auxiliary (bool): An auxiliary follows that takes the 未然形, so a final は is an inflection.
    """
    okurigana = kana.okurigana
    if key in _RESPELLED:
        old, new = _RESPELLED[key]
        okurigana = old.sub(new, okurigana)
    if not (key == "雨" and okurigana.startswith("ふ")):  # 雨ふる is two words
        okurigana = okurigana.translate(_MODERN_KANA)
    okurigana = _HA_IN_A_WORD.sub("わ", okurigana).replace("つて", "って")
    if before_auxiliary and okurigana.endswith("は"):
        okurigana = okurigana[:-1] + "わ"
    return Kana("" if (key, kana.stem) in _KEEP_KANJI else kana.stem, okurigana)
