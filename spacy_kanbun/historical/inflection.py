"""Stems and dictionary forms, from a word's spelling and its UniDic tag."""

import re
from functools import lru_cache

from ..kundoku.kana import to_hiragana
from .words import Tag

_FINAL_KANA = dict(zip("アカガサザタダナハバマヤラワ", "うくぐすずつづぬふぶむゆるう", strict=True))
# What follows the syllable that alternates in a 二段 or irregular verb, and the stem in a 一段 verb.
_ADDED = {"連体形": "[るん]", "已然形": "れ", "仮定形": "れ", "命令形": "[よろい]", "意志推量形": "[やよ]?う"}
_ADJECTIVE_ENDING = "(?:く|き|けれ|け|う|ゅう|い|か[らりるれんっつろ])"
# One syllable long, so the kanji holds the ending too.
_SHORT_VERBS = frozenset("得獲経歴寝寐来為")
# What a form adds that `stem_and_ending` would leave on the stem: 見よ(う), あらう, すらく, なさ, 勿れ.
_SURPLUS = [
    ("意志推量形", "一段|[サカ]行変格", "[よや]う?"),
    ("意志推量形", "ラ行変格|形容詞", "う"),
    ("ク語法", "[一二]段|サ行変格", "らく"),
    ("語幹-サ", "形容詞", "さ"),
    ("命令形", "形容詞", "(?<![ぁ-ん])れ"),
]
# Auxiliaries whose kanji holds the whole word.
_WHOLE_AUXILIARIES = frozenset("也哉不")
_I_AND_E = dict(
    zip(
        "うくぐすずつづぬふぶむゆる",
        "いえ きけ ぎげ しせ じぜ ちて じで にね いえ びべ みめ いえ りれ".split(),
        strict=True,
    )
)


@lru_cache(maxsize=100_000)
def stem_and_ending(text: str, tag: Tag) -> tuple[str, str]:
    """The part of a word that does not change, and the ending of its dictionary form: 言へ → 言, ふ."""
    kind, _, row = tag.conjugation.partition("-")
    form = tag.form.partition("-")[0]
    added = _ADDED.get(form, "")
    if kind == "文語形容詞" and row == "シク":
        stem = re.sub(f"(?<=.)[しじ]{_ADJECTIVE_ENDING}?$", "", text)
        return stem, "じ" if text[len(stem) :].startswith("じ") else "し"
    if "形容詞" in kind:
        stem = text if form == "語幹" else re.sub(f"(?<=.)(?:{_ADJECTIVE_ENDING}|し)$", "", text)
        return stem, "し" if kind == "文語形容詞" else "い"
    if "助動詞" in kind:
        return _auxiliary(text, row)
    if "一段" in kind:
        return re.sub(f"(?<=.){added or ('る' if form == '終止形' else '')}$", "", text), "る"
    if kind.endswith(("四段", "五段")):
        extra = "[うく]?" if form in ("意志推量形", "ク語法") else ""
        return re.sub(f"(?<=.)[ぁ-ん]{extra}$", "", text), _FINAL_KANA.get(row[:1], "")
    if kind.endswith(("二段", "変格")):
        is_classical = kind.startswith("文語")
        added = "" if "ラ行変格" in kind else added or ("る" if form == "終止形" and not is_classical else "")
        stem = re.sub(f"[ぁ-ん]?(?:{added})?$" if added else "[ぁ-ん]$", "", text, count=1)
        ending = "り" if "ラ行変格" in kind else _FINAL_KANA.get((row or kind.removeprefix("文語"))[0], "")
        if ending == "す" and text[len(stem) :].startswith(("じ", "ず", "ぜ")):
            ending = "ず"
        if stem[-1:] in _SHORT_VERBS and (len(stem) == 1 or ending != "す") and row[:1] not in ("ラ", "タ"):
            ending = ""
        return stem, ending + ("" if is_classical else "る")
    return text, ""


def _auxiliary(text: str, name: str) -> tuple[str, str]:
    """UniDic names an auxiliary's conjugation after the auxiliary itself."""
    base = to_hiragana(name.partition("-")[0])
    if text[0] >= "\u3400":
        return text[0], base[-1]
    return "", "られる" if base == "れる" and text.startswith("ら") else base


@lru_cache(maxsize=100_000)
def dictionary_form(text: str, tag: Tag) -> str:
    """The 終止形, in the word's own spelling."""
    if text in _WHOLE_AUXILIARIES and "助動詞" in tag.conjugation:
        return text
    for form, kinds, surplus in _SURPLUS:
        if tag.form == form and re.search(kinds, tag.conjugation):
            text = re.sub(f"(?<=.){surplus}$", "", text)
    stem, ending = stem_and_ending(text, tag)
    # 得する and 寝ね have an ending, though 得 and 寝 alone have none.
    if stem == "得" and tag.conjugation.endswith("サ行変格"):
        return stem + "す" + ending
    return stem + "ぬ" if text in ("寝ね", "寐ね") else stem + ending


def modern_form(base: str, tag: Tag) -> str:
    """What a dictionary form has become today, which is how UniDic names a lexeme: 恐る → 恐れる."""
    kind, stem, last = tag.conjugation, base[:-1], base[-1]
    if kind.startswith("文語形容詞"):
        return (base if kind.endswith("シク") else stem) + "い"
    if "二段" in kind:
        return stem + _I_AND_E[last]["下二段" in kind] + "る" if last in _I_AND_E else base + "る"
    if kind == "文語サ行変格":
        return base + "る"
    if kind == "文語ラ行変格":
        return stem + "る"
    return stem + "う" if kind and last == "ふ" else base
