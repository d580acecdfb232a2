"""What a translation may take over from a classical word, and what it owes to it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from .inflection import stem_and_ending
from .words import Word

_MODERN_KANA = str.maketrans("はひふへほ", "わいうえお")
_OBSOLETE_KANA = str.maketrans("ゐゑ", "いえ")
_OKURIGANA = re.compile("(?<=[一-鿿])[ぁ-ん]+")
_ENDINGS = {
    "く": "かきくけこい", "ぐ": "がぎぐげごい", "す": "さしすせそ", "つ": "たちつてとっ", "ぶ": "ばびぶべぼん",
    "む": "まみむめもん", "う": "わいうえおっ",
}  # fmt: skip
_QUOTES = frozenset("「」『』（）()")
_NEGATIVE_LEXEMES = frozenset({"無い", "非ず", "莫れ", "勿れ"})
_MODERN_NEGATION = re.compile("な(?:い|く|かっ|かろ|けれ|し|さ|き|かれ)|[無不非未ずぬ]|まい|ませ|ざる|ねば|^ん$")


@lru_cache(maxsize=100_000)
def copies(word: Word) -> tuple[str, str, str]:
    """The word itself in today's kana, its stem, and the stem of its lexeme: 思ひ, 思, 思 or おどろき, おどろ, 驚."""
    text = word.text
    # The は that ends 或は is still written so.
    if not is_kept(word) and not (text.endswith("は") and word.tag.pos in ("副詞", "接続詞")):
        text = _OKURIGANA.sub(lambda kana: kana[0].translate(_MODERN_KANA), text).translate(_OBSOLETE_KANA)
    if not word.tag.conjugation or word.tag.word_class == "助動詞":
        return text, "", word.lexeme
    return text, text[: len(stem_and_ending(word.text, word.tag)[0])], re.sub("(?<=.)[すず]る$|.$", "", word.lexeme)


def modern_endings(word: Word) -> str:
    """The kana that may follow the stem of a 四段 verb today, potential forms included; "" for any other word."""
    if "四段" not in word.tag.conjugation:
        return ""
    return _ENDINGS.get(word.lexeme[-1], "") + "っ" * word.lexeme.endswith("行く")


def is_content(word: Word) -> bool:
    return word.tag.pos.startswith(("名詞", "動詞-一般", "形容詞-一般", "形状詞-一般", "形状詞-タリ", "副詞"))


def is_name(word: Word) -> bool:
    return "固有名詞" in word.tag.pos


def is_kept(word: Word) -> bool:
    """Whether a translation must have the word as it stands: names, quotation marks, digits and foreign words."""
    return is_name(word) or word.text in _QUOTES or not re.search("[、。，,．・ぁ-ヺー々一-鿿]", word.text)


def is_negative(word: Word) -> bool:
    is_negative_conjunction = word.text == "で" and word.lexeme == "で" and word.tag.pos == "助詞-接続助詞"
    return word.tag.is_negative or word.lexeme in _NEGATIVE_LEXEMES or is_negative_conjunction


def negates(modern: str) -> bool:
    """Whether a word or an ending of today's Japanese can carry a negation."""
    return bool(_MODERN_NEGATION.search(modern))


def untranslatable(words: Sequence[Word]) -> str:
    """Why this is no sentence to translate, or ""."""
    text = "".join(word.text for word in words)
    if re.search("[ぁ-ヺ]", text):
        return ""
    if len(re.findall("[一-鿿]", text)) > 8 and len(words) > 5:
        return "it has no kana; read kanbun as Japanese first"
    return "it is not Japanese" if re.search(r"[^\W\d々一-鿿]{2}", text) else ""
