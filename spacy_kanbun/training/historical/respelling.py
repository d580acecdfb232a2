"""Writing an example as other editions would, so that the analyser does not depend on one editor's habits."""

import random
import re
import unicodedata

from ...historical.words import Bunsetsu
from .treebanks import Example, Label

_KANJI_AND_KANA = re.compile("([一-鿿]+)([ぁ-ん]*)")
_STOPS = ("補助記号-句点", "補助記号-読点", "補助記号[-|]句点", "補助記号[-|]読点")


def without_punctuation(example: Example) -> Example:
    return example.keeping([None if word.pattern.startswith(_STOPS) else word for word in example.words])


def respelled(example: Example) -> Example:
    """With some kana words in kanji, some okurigana left out, or no voicing marks."""
    words = example.words
    if random.random() < 0.35:
        words = [_in_kanji(word) if random.random() < 0.6 else word for word in words]
    if random.random() < 0.3:
        words = [_clipped(word, after) for word, after in zip(words, [*words[1:], words[-1]], strict=True)]
    if random.random() < 0.03:
        words = [
            word._replace(
                text=unicodedata.normalize("NFC", unicodedata.normalize("NFD", word.text).replace("\u3099", ""))
            )
            for word in words
        ]
    return example._replace(words=words)


def _in_kanji(word: Label) -> Label:
    """たまひ → 給ひ, from the lexeme 給う and its reading タマウ."""
    parts = _KANJI_AND_KANA.fullmatch(word.lexeme)
    if not parts or not re.fullmatch("[ぁ-ん]+", word.text) or word.lexeme == "為る":
        return word
    covered = len(word.reading) - len(parts[2])
    fits = 0 < covered <= len(word.text) if parts[2] else covered == len(word.text)
    return word._replace(text=parts[1] + word.text[covered:]) if fits else word


def _clipped(word: Label, after: Label) -> Label:
    """取りて → 取て and 其の → 其, as Meiji printers set them."""
    parts = _KANJI_AND_KANA.fullmatch(word.text)
    is_clipped = word.pattern.startswith(("副詞", "接続詞", "連体詞", "代名詞")) or (
        word.pattern.startswith("動詞") and after.text in ("て", "ば", "ども", "たる", "ざる")
    )
    if parts and parts[2] and is_clipped and random.random() < 0.5:
        return word._replace(text=parts[1] + parts[2][1:])
    return word


def joined(examples: list[Example]) -> tuple[Example, list[int]]:
    """One example of several, and the word at which each starts."""
    words: list[Label] = []
    bunsetsu: list[Bunsetsu] = []
    starts = []
    for example in examples:
        starts.append(shift := len(words))
        first = len(bunsetsu)
        bunsetsu += [Bunsetsu(b.start + shift, b.end + shift, b.head + first, b.role) for b in example.bunsetsu]
        words += example.words
    return Example(words, bunsetsu if all(example.bunsetsu for example in examples) else []), starts
