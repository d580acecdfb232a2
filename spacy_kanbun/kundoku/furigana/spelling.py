"""The tables' kana in each style. The tables are in historical kana with small letters (くゎう, しゃう)."""

import re
from functools import cache

from .sound_changes import ASSIMILATED_KU

_FULL_SIZE = str.maketrans("ゃゅょっゎ" + ASSIMILATED_KU, "やゆよつわく")
_INSIDE_A_WORD = str.maketrans("はひふへほ", "わいうえお")
_MERGED_KANA = str.maketrans("ゐゑをぢづ" + ASSIMILATED_KU, "いえおじずっ")
_KEPT_VOICING = {"つず": "つづ", "ちじ": "ちぢ"}
_BEFORE_U = {
    **dict(zip("あかがさざただなはばぱまやらわゃ", "おこごそぞとどのほぼぽもよろおょ", strict=True)),
    **{e: i + "ょ" for e, i in zip("けげせぜてでねへべぺめれ", "きぎしじちじにひびぴみり", strict=True)},
    **{i: i + "ゅ" for i in "きぎしじちにひびぴみり"},
    "え": "よ",
    "い": "ゆ",
}
_LONG_VOWEL = re.compile(".(?=う)")


def school_kana(kana: str) -> str:
    """Historical kana as textbooks print them, all full size."""
    return kana.translate(_FULL_SIZE)


def modern_ending(kana: str) -> str:
    """An ending in modern kana, which leave its vowels apart from the stem's: 言ふ → 言う."""
    return kana.translate(_INSIDE_A_WORD).translate(_MERGED_KANA)


@cache
def modern_kana(kana: str) -> str:
    """One character's reading in modern kana: くゎう → こう, せふ → しょう."""
    kana = kana.replace("くゎ", "か").replace("ぐゎ", "が")
    kana = kana[:1].translate(_MERGED_KANA) + modern_ending(kana[1:])
    for merged, kept in _KEPT_VOICING.items():
        kana = kana.replace(merged, kept)
    return _LONG_VOWEL.sub(lambda match: _BEFORE_U.get(match[0], match[0]), kana)
