"""The readings of words of several characters: those that words.tsv lists, and the rest by their 音."""

from functools import cache

from .single import Reading, plain_kana, spell
from .sound_changes import DOUBLING_NUMERALS, assimilate_ku, join_sounds
from .spelling import modern_ending, school_kana
from .tables import Word, neighbours, on_of, words

# 十三 is じふさん, though 十歳 is じつさい.
_TEENS = frozenset("十" + digit for digit in "三四七八九")
_COVERED = Reading("", "", True)


@cache
def _plain_words() -> dict[str, list[Word]]:
    """The words listed without okurigana, by their first two characters and longest first."""
    table: dict[str, list[Word]] = {}
    for text in sorted(words(), key=len, reverse=True):
        table.setdefault(text[:2], []).extend(word for word in words()[text] if not word.okurigana)
    return table


def word_at(text: str, start: int, limit: int) -> Word | None:
    """The longest listed word that starts at `start` and ends by `limit`."""
    for word in _plain_words().get(text[start : start + 2], ()):
        if text.startswith(word.text, start, limit):
            return word
    return None


def inflected_word(text: str, okurigana: str) -> Word | None:
    """The word if it is listed with these okurigana: 以為ヘラク."""
    for word in words().get(text, ()):
        ending = word.okurigana
        if ending and plain_kana(okurigana).startswith((school_kana(ending), modern_ending(ending))):
            return word
    return None


@cache
def read_word(word: Word) -> tuple[Reading, ...]:
    parts = word.furigana.split()
    everyday = bool(word.everyday)
    if len(parts) == 1:
        return (spell(parts[0], everyday, span=len(word.text)), *[_COVERED] * (len(word.text) - 1))
    return tuple(
        spell(assimilate_ku(part, after), everyday) for part, after in zip(parts, [*parts[1:], ""], strict=True)
    )


def _kana_in_context(text: str, index: int) -> str:
    for rule in neighbours().get(text[index], ()):
        if (index and text[index - 1] in rule.after) or (index + 1 < len(text) and text[index + 1] in rule.before):
            return rule.reading
    return on_of(text[index]).kana


def read_on(text: str, start: int, end: int) -> list[Reading | None]:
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
