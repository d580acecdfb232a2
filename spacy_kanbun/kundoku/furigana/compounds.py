"""Dividing a run of kanji with no kana between them into words, and reading the compounds."""

from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from .inflection import NOUN_TAIL, SURU_TAIL
from .single import CACHE_SIZE, Reading, plain_kana, spell
from .sound_changes import DOUBLING_NUMERALS, assimilate_ku, join_sounds
from .spelling import modern_ending, school_kana
from .tables import Word, characters_in_class, neighbours, on_of, words

# For each character of a run, its reading, or None if it is a word by itself.
Readings = tuple[Reading | None, ...]

_TEENS = frozenset("十" + digit for digit in "三四七八九")
COVERED = Reading("", "", True)


class Ending(IntEnum):
    """What a run's last character is, to judge by its okurigana."""

    NOUN = 0
    BEFORE_VERB = 1  # It has none, and a verb follows: 民益 + 貧し.
    SURU = 2
    KUN_OR_SURU = 3  # A 訓 in す, unless it ends a compound: 移す, but 推移す.
    KUN_OR_NOUN = 4  # A 訓, unless a listed word ends there: 夫の, but 大夫の.
    KUN = 5


class _Lexicon(NamedTuple):
    """words.tsv, indexed for searching.

    lengths (dict): For the first two characters of a word, the lengths it may have, longest first.
    inflected (frozenset): The words that are listed with okurigana.
    """

    plain: dict[str, Word]
    lengths: dict[str, list[int]]
    inflected: frozenset[str]


@cache
def _lexicon() -> _Lexicon:
    rows = [row for same_text in words().values() for row in same_text]
    plain = {row.text: row for row in rows if not row.okurigana}
    lengths: dict[str, list[int]] = {}
    for text in sorted(plain, key=len, reverse=True):
        lengths.setdefault(text[:2], []).append(len(text))
    return _Lexicon(plain, lengths, frozenset(row.text for row in rows if row.okurigana))


def may_be_adverb(headword: str) -> bool:
    return headword in characters_in_class("adverb")


def _may_lead(headword: str) -> bool:
    """Whether it is often a word by itself before a verb."""
    return headword in characters_in_class("subject") or may_be_adverb(headword)


@cache
def _read_word(word: Word) -> tuple[Reading, ...]:
    parts = word.furigana.split()
    everyday = bool(word.everyday)
    if len(parts) == 1:
        return (spell(parts[0], everyday, span=len(word.text)), *[COVERED] * (len(word.text) - 1))
    return tuple(
        spell(assimilate_ku(part, after), everyday) for part, after in zip(parts, [*parts[1:], ""], strict=True)
    )


def _kana_in_context(text: str, index: int) -> str:
    for rule in neighbours().get(text[index], ()):
        if (index and text[index - 1] in rule.after) or (index + 1 < len(text) and text[index + 1] in rule.before):
            return rule.reading
    return on_of(text[index]).kana


def _read_on(text: str, start: int, end: int) -> list[Reading | None]:
    """Characters read by their 音. An even number are taken to be words of two."""
    kana, everyday = [], True
    variable = neighbours()
    for index in range(start, end):
        on = on_of(text[index])
        kana.append(_kana_in_context(text, index) if text[index] in variable else on.kana)
        everyday &= on.everyday
    in_pairs = len(kana) % 2 == 0
    for index in range(len(kana) - 1):
        is_one_word = (in_pairs and index % 2 == 0) or kana[index] in DOUBLING_NUMERALS
        if is_one_word and text[start + index : start + index + 2] not in _TEENS:
            kana[index], kana[index + 1] = join_sounds(kana[index], kana[index + 1])
    return [spell(part, everyday) for part in kana]


def _stands_last(text: str, start: int, end: int, ending: Ending) -> bool:
    """Whether the last character of a stretch is a word by itself."""
    if ending == Ending.BEFORE_VERB:
        return may_be_adverb(text[end - 1])
    if ending == Ending.SURU:
        # 相 + 愛す, and 文公 + 卒す.
        is_third = (end - start) % 2 and (text[end - 1] in characters_in_class("suru") or not _may_lead(text[start]))
        return bool(is_third) or may_be_adverb(text[end - 2])
    if ending == Ending.KUN_OR_SURU:
        return end - start > 2 or _may_lead(text[start])
    return ending != Ending.NOUN


def _stands_first(text: str, start: int, end: int, ending: Ending) -> bool:
    """Whether the first character of a stretch is a word by itself: 人 + 死す, 雲 + 飛揚す, 後 + 数日."""
    if ending == Ending.SURU:
        return end - start <= 3 and _may_lead(text[start])
    return end - start == 3 and text[start] in characters_in_class("subject")


def _read_unlisted(text: str, start: int, end: int, ending: Ending) -> list[Reading | None]:
    """A stretch with no listed word in it."""
    if end - start < 2:
        return [None] * (end - start)
    if _stands_last(text, start, end, ending):
        before = Ending.NOUN if ending == Ending.BEFORE_VERB else Ending.BEFORE_VERB
        return [*_read_unlisted(text, start, end - 1, before), None]
    if _stands_first(text, start, end, ending):
        return [None, *_read_unlisted(text, start + 1, end, ending)]
    return _read_on(text, start, end)


def _read_beside_word(text: str, start: int, end: int, ending: Ending) -> list[Reading | None]:
    """The same next to a listed word, where a single character is more often an affix: 諸 + 大夫, 長安 + 中."""
    if end - start == 1 and ending <= Ending.BEFORE_VERB:
        is_alone = (
            text[start] in characters_in_class("subject") if start == 0 else ending and may_be_adverb(text[start])
        )
        if not is_alone:
            return _read_on(text, start, end)
    return _read_unlisted(text, start, end, ending)


@lru_cache(CACHE_SIZE)
def _divide(text: str, ending: Ending, bound: bool) -> Readings:
    plain, lengths, _ = _lexicon()
    solos = characters_in_class("solo")
    if len(text) == 2 and not bound and text not in plain and solos.isdisjoint(text) and text[0] != "者":
        return tuple(_read_unlisted(text, 0, 2, ending))  # The commonest case needs no search.
    limit = len(text) - (ending == Ending.KUN)
    readings: list[Reading | None] = []
    read_stretch = _read_unlisted
    index = 0
    while index < len(text):
        start = len(readings)
        for length in lengths.get(text[index : index + 2], ()):
            if index + length <= limit and (word := plain.get(text[index : index + length])):
                read_stretch = _read_unlisted if word.native else _read_beside_word
                readings += [*read_stretch(text, start, index, Ending.NOUN), *_read_word(word)]
                break
        else:
            if not bound and text[index] in solos:
                readings += [*read_stretch(text, start, index, Ending.NOUN), None]
                read_stretch = _read_unlisted
            elif text[index] == "者" and not bound:
                readings += _read_unlisted(text, start, index + 1, Ending.NOUN)
                read_stretch = _read_unlisted
        index = max(index + 1, len(readings))
    if bound:
        return (*readings, *_read_on(text, len(readings), len(text)))
    return (*readings, *read_stretch(text, len(readings), len(text), ending))


@lru_cache(CACHE_SIZE)
def ending_of(okurigana: str, kun_ending: str) -> Ending:
    """The kind of ending that okurigana make, given the dictionary form of the 訓 that they fit, if any."""
    kana = plain_kana(okurigana)
    is_suru = SURU_TAIL.match(kana)
    if not kun_ending:
        return Ending.SURU if is_suru else Ending.NOUN
    if is_suru and kun_ending == "す":
        return Ending.KUN_OR_SURU
    return Ending.KUN_OR_NOUN if is_suru or NOUN_TAIL.match(kana) else Ending.KUN


def _inflected_word(text: str, okurigana: str) -> Word | None:
    """The listed word that ends the run and has these okurigana: 以為ヘラク."""
    kana = plain_kana(okurigana)
    for row in words().get(text[-2:], ()):
        if row.okurigana and kana.startswith((school_kana(row.okurigana), modern_ending(row.okurigana))):
            return row
    return None


def read_run(text: str, okurigana: str, ending: Ending, bound: bool) -> Readings:
    """The readings of a run of two or more headwords.

    okurigana (str): Those of the last character.
    bound (bool): The run is known to be one word.
    """
    if okurigana and text[-2:] in _lexicon().inflected and (word := _inflected_word(text, okurigana)):
        return (*_divide(text[:-2], Ending.BEFORE_VERB, False), *_read_word(word))
    return _divide(text, ending, bound)
