"""The kinds of text that a stage can be confined to. Each function gives the stretches of its kind."""

import re
from collections.abc import Callable, Iterable

Stretches = Iterable[tuple[int, int]]

_KANJI = "[々〆㐀-鿿\U00020000-\U000323af]"
_WITHOUT_HIRAGANA = re.compile("[^ぁ-ゖ「」『』]{3,}")
# Katakana doing the work of particles and endings. 霞ヶ関, 竹ノ塚 and 米ドル are not enough.
_KATAKANA_GRAMMAR = re.compile(
    f"{_KANJI}(?:[ァ-ヴ]{{0,3}}ヲ|(?:ナリ|ナル|タリ|タル|セリ|スル|シテ|[ァ-ヴ]?[ベヘ]シ|[ァ-ヴ]?[ラカ]ズ|ニ[ハモテ]|ト[スハモ]|アリ|ナシ)(?![ァ-ヴー])"
    f"|[ハニガモテシスズ](?:{_KANJI}|[、。])|ノ{_KANJI}+[ハニガノトモ](?![ァ-ヴー])|[ハニガトモバ](?:アリ|アラ|ナシ|ナリ|シテ|コレ|ソノ))"
)
_LINE = re.compile("[^\n\r]+")
_VOICED = re.compile("[がぎぐげござじずぜぞだぢづでどばびぶべぼぱぴぷぺぽっゃゅょ]")


def katakana_text(text: str) -> Stretches:
    """Stretches without hiragana in which katakana carry the grammar."""
    if not _KATAKANA_GRAMMAR.search(text):
        return ()
    return (m.span() for m in _WITHOUT_HIRAGANA.finditer(text) if _KATAKANA_GRAMMAR.search(m[0]))


def unvoiced_text(text: str) -> Stretches:
    """Lines whose hiragana have no voicing mark at all."""
    return (line.span() for line in _LINE.finditer(text) if not _VOICED.search(line[0]))


SCOPES: dict[str, Callable[[str], Stretches]] = {
    "any text": lambda text: ((0, len(text)),),
    "katakana text": katakana_text,
    "unvoiced text": unvoiced_text,
}
