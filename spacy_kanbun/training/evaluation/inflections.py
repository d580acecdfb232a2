"""The forms that a kanji and its first kana can be, by school paradigms and the words that UniDic has.

It shares no rule with the decoder, so that it can measure the decoder.
"""

from collections.abc import Iterator
from enum import Flag, auto
from functools import lru_cache

from ...historical.unidic import entries
from ...historical.words import Tag
from ...kundoku.kana import is_hiragana, to_hiragana


class Is(Flag):
    """What a word is to the next one."""

    IRREALIS = auto()
    CONTINUATIVE = auto()
    CONCLUSIVE = auto()
    ATTRIBUTIVE = auto()
    REALIS = auto()
    IMPERATIVE = auto()
    NOUN = auto()
    PARTICLE = auto()
    # What べし follows: a verb's 終止形, but the 連体形 of whatever inflects like あり.
    MODAL_BASE = auto()
    # What the perfective り follows.
    PERFECT_BASE = auto()
    # A 連用形 whose sound has changed before て.
    EUPHONIC = auto()
    # The 連用形 of す, which unlike others is never a noun or an adverb.
    SHI = auto()
    # The 未然形 of 四段, the only one that る follows.
    PASSIVE_BASE = auto()


# Endings, each with what it makes of a word.
Paradigm = list[tuple[str, Is]]
_SIX_FORMS = (Is.IRREALIS, Is.CONTINUATIVE, Is.CONCLUSIVE, Is.ATTRIBUTIVE, Is.REALIS, Is.IMPERATIVE)


def paradigm(*endings: str, like_ari: bool = False) -> Paradigm:
    """endings (str): Of the six forms, in the school's order. A space parts alternatives; "-" is a missing form."""
    base = Is.ATTRIBUTIVE if like_ari else Is.CONCLUSIVE
    return [
        (ending, form | Is.MODAL_BASE if form == base and (not like_ari or ending.endswith("る")) else form)
        for spellings, form in zip(endings, _SIX_FORMS, strict=True)
        for ending in spellings.split(" ")
        if ending != "-"
    ]


def after(stem: str, endings: Paradigm) -> Paradigm:
    return [(stem + ending, form) for ending, form in endings]


ARI = paradigm("ら", "り", "り", "る", "れ", "れ", like_ari=True)
SURU = [*paradigm("せ", "-", "す", "する", "すれ", "せよ"), ("し", Is.SHI), ("せ", Is.PERFECT_BASE)]
KU = [
    *paradigm("から け", "く かり う", "し", "き かる", "けれ", "かれ", like_ari=True),
    ("さ", Is.NOUN),
    ("い", Is.EUPHONIC),
]
_ZURU = [*paradigm("ぜ", "じ", "ず", "ずる", "ずれ", "ぜよ"), ("ぜ", Is.PERFECT_BASE)]
_SHIKU = [(ending if ending == "し" else f"し{ending}", form) for ending, form in KU]
_ICHIDAN = paradigm("", "", "る", "る", "れ", "よ")
_ROWS = ["かきくけ", "がぎぐげ", "さしすせ", "ざじずぜ", "たちつて", "だぢづで", "なにぬね"]
_ROWS += ["はひふへ", "ばびぶべ", "まみむめ", "やいゆえ", "らりるれ", "わゐうゑ"]
_EUPHONIC = {"く": "い", "ぐ": "い", "つ": "つ", "ふ": "つう", "る": "つ", "ぶ": "ん", "む": "んう", "ぬ": "ん"}
_TODAY = str.maketrans("はひふへほゐゑをぢづ", "わいうえおいえおじず")
# These keep one vowel in classical grammar too. Today's other 一段 verbs were 二段.
_ICHIDAN_VERBS = ("見る", "着る", "似る", "煮る", "居る", "射る", "鋳る", "干る", "みる", "いる")
# 得 and 経 hold their ending in the kanji.
_ONE_SYLLABLE = {"得る", "経る", "寝る", "来る", "為る"}
_KANA_CLASSES = ("副詞", "形状詞", "接続詞", "代名詞", "連体詞", "感動詞")
# Common in kundoku, and not in UniDic as one word.
_KUNDOKU_WORDS = frozenset(
    "いづくんぞ いはんや おもへらく こひねがはくは もつて やんぬるかな しからずんば".split()
    + "ふたつ みつ よつ いつつ むつ たちどころ みづから ほとんど".split()
)


def nidan(vowel: str, final: str) -> Paradigm:
    return paradigm(vowel, vowel, final, f"{final}る", f"{final}れ", f"{vowel}よ")


def _spellings(text: str) -> set[str]:
    """As it is, and in today's kana. は to ほ keep their sound at the start of a word."""
    kept = int(text[0] in "はひふへほ")
    return {text, text[:kept] + text[kept:].translate(_TODAY)}


def is_listed(kanji: str, furigana: str, okurigana: str) -> bool:
    """Whether UniDic spells an inflected word with this kanji, read so, and some of these okurigana."""
    return any(
        entry.tag.form and to_hiragana(entry.kana).startswith(tuple(_spellings(furigana)))
        for cut in range(1, len(okurigana) + 1)
        for entry in entries(kanji + okurigana[:cut])
    )


def _lexemes(spelling: str, *conjugations: str) -> set[str]:
    """The words that UniDic has with this dictionary form, in either kana, and one of these conjugations."""
    return {
        entry.lexeme
        for text in _spellings(spelling)
        for entry in entries(text)
        if entry.tag.form.startswith("終止形") and any(kind in entry.tag.conjugation for kind in conjugations)
    }


def _verb_endings(stem: str) -> Iterator[tuple[str, Is]]:
    for a, i, u, e in map(tuple, _ROWS):
        if _lexemes(stem + u, "四段", "五段") and u != "う":
            yield from [*paradigm(a, i, u, u, e, e), (e, Is.PERFECT_BASE), (a, Is.PASSIVE_BASE)]
            yield from ((kana, Is.EUPHONIC) for kana in _EUPHONIC.get(u, ""))
        for vowel, level in ((i, "上"), (e, "下")):
            if _lexemes(stem + u, f"{level}二段") or _lexemes(f"{stem}{vowel}る", f"{level}一段") - _potentials(
                stem, u
            ):
                yield from nidan(vowel, u)
    one_vowel = _lexemes(f"{stem}る", "一段", "カ行変格")
    if any(lexeme.endswith(_ICHIDAN_VERBS) for lexeme in one_vowel):
        yield from _ICHIDAN
    if one_vowel & _ONE_SYLLABLE:
        yield from nidan("", "")
    if _lexemes(f"{stem}り", "ラ行変格"):
        yield from ARI
    if _lexemes(f"{stem}ぬ", "ナ行変格"):
        yield from paradigm("な", "に", "ぬ", "ぬる", "ぬれ", "ね")


def _potentials(stem: str, final: str) -> set[str]:
    """UniDic files 書ける under 書く, and it is no sign of a 二段 verb."""
    return _lexemes(stem + final, "五段")


@lru_cache(maxsize=50_000)
def endings_of(stem: str) -> Paradigm:
    """Every ending that some word takes after this stem, which is a kanji or its furigana, and any kana."""
    found = list(_verb_endings(stem))
    if _lexemes(f"{stem}し", "形容詞-シク") or _lexemes(f"{stem}しい", "形容詞"):
        found += _SHIKU
    if _lexemes(f"{stem}し", "形容詞-ク") or (_lexemes(f"{stem}い", "形容詞") and not stem.endswith("し")):
        found += [(ending, form) for ending, form in KU if not (stem.endswith("じ") and ending == "し")]
        found += [("", Is.CONCLUSIVE)] * stem.endswith("じ")
    if _lexemes(f"{stem}する", "サ行変格"):
        found += SURU
    if _lexemes(f"{stem}ずる", "サ行変格") or stem.endswith(("ん", "う")):
        found += _ZURU
    if stem in _KUNDOKU_WORDS or any(
        _is_uninflected(text, entry.tag) for text in _spellings(stem) for entry in entries(text)
    ):
        found.append(("", Is.NOUN))
    return found


def _is_uninflected(text: str, tag: Tag) -> bool:
    """Almost any kana spell some noun, so a noun counts only with its kanji."""
    if is_hiragana(text[0]) and tag.word_class not in _KANA_CLASSES:
        return tag.form == "ク語法"
    return tag.form == "ク語法" or not (tag.form or "固有名詞" in tag.pos or "記号" in tag.pos)
