"""Dividing a run of kanji with no kana between them into words."""

from enum import IntEnum
from functools import lru_cache

from .compounds import inflected_word, read_on, read_word, word_at
from .inflection import NOUN_TAIL, SURU_TAIL
from .single import CACHE_SIZE, Reading, plain_kana
from .tables import characters_in_class, words

# For each character of a run, its reading, or None if it is a word by itself.
Readings = tuple[Reading | None, ...]


class Ending(IntEnum):
    """What a run's last character is, to judge by its okurigana."""

    NOUN = 0
    BEFORE_VERB = 1  # It has none, and a verb follows: 民益 + 貧し.
    SURU = 2
    KUN_OR_SURU = 3  # A 訓, unless it ends a compound: 移す, but 推移す.
    KUN_OR_NOUN = 4  # A 訓, unless a listed word ends there: 夫の, but 大夫の.
    KUN = 5


def may_be_adverb(headword: str) -> bool:
    return headword in characters_in_class("adverb")


def _may_lead(headword: str) -> bool:
    """Whether it is often a word by itself before a verb."""
    return headword in characters_in_class("subject") or may_be_adverb(headword)


def _stands_last(text: str, start: int, end: int, ending: Ending) -> bool:
    """Whether the last character of a stretch is a word by itself."""
    if ending == Ending.BEFORE_VERB:
        return may_be_adverb(text[end - 1])
    if ending == Ending.SURU:
        # 相 + 愛す, and 文公 + 卒す.
        is_third = (end - start) % 2 and (text[end - 1] in characters_in_class("suru") or not _may_lead(text[start]))
        return bool(is_third) or may_be_adverb(text[end - 2])
    if ending == Ending.KUN_OR_SURU:
        return (end - start) % 2 == 1 or (end - start == 2 and _may_lead(text[start]))
    return ending != Ending.NOUN


def _stands_first(text: str, start: int, end: int, ending: Ending) -> bool:
    """Whether the first character of a stretch is a word by itself: 人 + 死す, 雲 + 飛揚す, 後 + 数日."""
    if ending == Ending.SURU:
        return end - start <= 3 and _may_lead(text[start])
    if end - start != 3:
        return False
    first, second, third = text[start], text[start + 1], text[start + 2]
    is_described = first != second and third in (second, "然")  # 葉 + 蓁蓁, 衆 + 欣然.
    return is_described or first in characters_in_class("subject")


def _read_unlisted(text: str, start: int, end: int, ending: Ending) -> list[Reading | None]:
    """A stretch with no listed word in it."""
    if end - start < 2:
        return [None] * (end - start)
    if _stands_last(text, start, end, ending):
        before = Ending.NOUN if ending == Ending.BEFORE_VERB else Ending.BEFORE_VERB
        return [*_read_unlisted(text, start, end - 1, before), None]
    if _stands_first(text, start, end, ending):
        return [None, *_read_unlisted(text, start + 1, end, ending)]
    return read_on(text, start, end)


def _read_beside_word(text: str, start: int, end: int, ending: Ending) -> list[Reading | None]:
    """The same next to a listed word, where a single character is more often an affix: 諸 + 大夫, 長安 + 中."""
    if end - start == 1 and ending <= Ending.BEFORE_VERB:
        is_subject = start == 0 and text[start] in characters_in_class("subject")
        if not (is_subject or _stands_last(text, start, end, ending)):
            return read_on(text, start, end)
    return _read_unlisted(text, start, end, ending)


@lru_cache(CACHE_SIZE)
def _divide(text: str, ending: Ending, bound: bool) -> Readings:
    solos = characters_in_class("solo")
    if len(text) == 2 and not bound and text not in words() and solos.isdisjoint(text) and text[0] != "者":
        return tuple(_read_unlisted(text, 0, 2, ending))  # The commonest case needs no search.
    limit = len(text) - (ending == Ending.KUN)
    readings: list[Reading | None] = []
    read_stretch = _read_unlisted
    index = 0
    while index < len(text):
        start = len(readings)
        if word := word_at(text, index, limit):
            read_stretch = _read_unlisted if word.native else _read_beside_word
            is_verb = ending in (Ending.SURU, Ending.KUN_OR_SURU) and index + len(word.text) == len(text)
            readings += read_stretch(text, start, index, Ending.BEFORE_VERB if is_verb else Ending.NOUN)
            readings += read_word(word)
        elif not bound and text[index] in solos:
            readings += [*read_stretch(text, start, index, Ending.NOUN), None]
            read_stretch = _read_unlisted
        elif not bound and text[index] == "者":  # It may end a compound, but never starts one.
            readings += _read_unlisted(text, start, index + 1, Ending.NOUN)
            read_stretch = _read_unlisted
        index = max(index + 1, len(readings))
    if bound:
        return (*readings, *read_on(text, len(readings), len(text)))
    return (*readings, *read_stretch(text, len(readings), len(text), ending))


@lru_cache(CACHE_SIZE)
def ending_of(okurigana: str, kun_ending: str) -> Ending:
    """The kind of ending that okurigana make, given the dictionary form of the 訓 that they fit, if any."""
    kana = plain_kana(okurigana)
    is_suru = SURU_TAIL.match(kana)
    if kana[0] in "ぜじず":  # Compounds take す, so 生ず stands alone.
        return Ending.KUN_OR_NOUN
    if not kun_ending:
        return Ending.SURU if is_suru else Ending.NOUN
    if is_suru and kun_ending in ("す", "る"):  # 移し, and the past し of 居る.
        return Ending.KUN_OR_SURU
    return Ending.KUN_OR_NOUN if is_suru or NOUN_TAIL.match(kana) else Ending.KUN


def read_run(text: str, okurigana: str, ending: Ending, bound: bool) -> Readings:
    """The readings of a run of two or more headwords.

    okurigana (str): Those of the last character.
    bound (bool): The run is known to be one word.
    """
    if okurigana and (word := inflected_word(text[-2:], okurigana)):
        return (*_divide(text[:-2], Ending.BEFORE_VERB, False), *read_word(word))
    return _divide(text, ending, bound)
