"""Dividing a run of kanji with no kana between them into words, and reading the compounds."""

from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from .inflection import NOUN_TAIL, SURU_TAIL
from .single import CACHE_SIZE, Reading, plain_kana, spell
from .sound_changes import DOUBLING_NUMERALS, assimilate_ku, join_sounds
from .spelling import modern_ending, school_kana
from .tables import Word, kun_readings, neighbours, on_readings, words

# For each character of a run, its reading, or None if it is a word by itself.
Readings = tuple[Reading | None, ...]

COVERED = Reading("", "", True)


class Ending(IntEnum):
    """What a run's last character is, to judge by its okurigana."""

    NOUN = 0
    BEFORE_VERB = 1  # It has none, and a verb follows: 民益 + 貧し.
    SURU = 2
    KUN_OR_NOUN = 3  # A 訓, unless a listed word ends there: 夫の, but 大夫の.
    KUN = 4


class _Lexicon(NamedTuple):
    """words.tsv, indexed for searching.

    lengths (dict): For the first two characters of a word, the lengths it may have, longest first.
    inflected (frozenset): The last characters of the words that are listed with okurigana.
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
    return _Lexicon(plain, lengths, frozenset(row.text[-1] for row in rows if row.okurigana))


@cache
def _classes(headword: str) -> frozenset[str]:
    return frozenset(row.word_class for row in kun_readings(headword))


@cache
def _read_word(word: Word) -> tuple[Reading, ...]:
    parts = word.furigana.split()
    everyday = bool(word.everyday)
    if len(parts) == 1:
        return (spell(parts[0], everyday, span=len(word.text)), *[COVERED] * (len(word.text) - 1))
    return tuple(
        spell(assimilate_ku(part, after), everyday) for part, after in zip(parts, [*parts[1:], ""], strict=True)
    )


def _on_kana(text: str, index: int) -> str:
    for rule in neighbours().get(text[index], ()):
        if (index and text[index - 1] in rule.after) or (index + 1 < len(text) and text[index + 1] in rule.before):
            return rule.reading
    on = on_readings().get(text[index])
    return on.kana if on else ""


def _read_on(text: str, start: int, end: int) -> list[Reading]:
    """Characters read by their 音. An even number are taken to be words of two."""
    table = on_readings()
    kana = [_on_kana(text, index) for index in range(start, end)]
    for index in range(len(kana) - 1):
        if (index % 2 == 0 and len(kana) % 2 == 0) or kana[index] in DOUBLING_NUMERALS:
            kana[index : index + 2] = join_sounds(kana[index], kana[index + 1])
    everyday = all(char in table and table[char].everyday for char in text[start:end])
    return [spell(part, everyday) for part in kana]


def _read_unlisted(text: str, start: int, end: int, ending: Ending) -> list[Reading | None]:
    """A stretch with no listed word in it."""
    if start == end:
        return []
    if ending >= Ending.KUN_OR_NOUN:
        return [*_read_unlisted(text, start, end - 1, Ending.BEFORE_VERB), None]
    if ending == Ending.BEFORE_VERB and "adverb" in _classes(text[end - 1]):
        return [*_read_unlisted(text, start, end - 1, Ending.NOUN), None]
    if ending == Ending.SURU and end - start > 1:
        if "adverb" in _classes(text[end - 2]):
            return [*_read_unlisted(text, start, end - 2, Ending.NOUN), None, None]
        first = _classes(text[start])
        if ("adverb" in first and end - start == 3) or ("subject" in first and end - start == 2):
            return [None, *_read_unlisted(text, start + 1, end, ending)]
    return [None] if end - start == 1 else [*_read_on(text, start, end)]


def _read_beside_word(text: str, start: int, end: int, ending: Ending) -> list[Reading | None]:
    """The same next to a listed word, where a single character is more often an affix: 諸 + 大夫, 長安 + 中."""
    if end - start == 1 and ending <= Ending.BEFORE_VERB and not (ending and "adverb" in _classes(text[start])):
        return [*_read_on(text, start, end)]
    return _read_unlisted(text, start, end, ending)


@lru_cache(CACHE_SIZE)
def _divide(text: str, ending: Ending, bound: bool) -> Readings:
    plain, lengths, _ = _lexicon()
    limit = len(text) - (ending == Ending.KUN)
    readings: list[Reading | None] = []
    read_stretch = _read_unlisted
    index = 0
    while index < len(text):
        start = len(readings)
        for length in lengths.get(text[index : index + 2], ()):
            if index + length <= limit and (word := plain.get(text[index : index + length])):
                readings += [*_read_beside_word(text, start, index, Ending.NOUN), *_read_word(word)]
                read_stretch = _read_beside_word
                break
        else:
            if not bound and "solo" in _classes(text[index]):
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
def _ending(okurigana: str, is_kun: bool) -> Ending:
    kana = plain_kana(okurigana)
    if SURU_TAIL.match(kana):
        return Ending.KUN_OR_NOUN if is_kun else Ending.SURU
    if NOUN_TAIL.match(kana):
        return Ending.KUN_OR_NOUN if is_kun else Ending.NOUN
    return Ending.KUN if is_kun else Ending.NOUN


def _inflected_word(text: str, okurigana: str) -> Word | None:
    """The listed word that ends the run and has these okurigana: 以為ヘラク."""
    kana = plain_kana(okurigana)
    for row in words().get(text[-2:], ()):
        if row.okurigana and kana.startswith((school_kana(row.okurigana), modern_ending(row.okurigana))):
            return row
    return None


def read_run(text: str, okurigana: str, is_kun: bool, before_verb: bool, bound: bool) -> Readings:
    """The readings of a run of two or more headwords.

    okurigana (str): Those of the last character.
    is_kun (bool): They fit a 訓 of that character.
    before_verb (bool): The last character could be an adverb to what follows the run.
    bound (bool): The run is known to be one word.
    """
    if okurigana and text[-1] in _lexicon().inflected and (word := _inflected_word(text, okurigana)):
        return (*_divide(text[:-2], Ending.BEFORE_VERB, False), *_read_word(word))
    return _divide(text, Ending.BEFORE_VERB if before_verb else _ending(okurigana, is_kun), bound)
