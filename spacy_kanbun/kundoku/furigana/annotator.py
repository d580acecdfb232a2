"""Finding the words of a marked text and writing their furigana."""

from collections.abc import Sequence
from functools import cache

from ..forms import fold
from ..function_words import KANA_FORMS
from ..kunten import REPEAT_MARKS, Character, is_kanbun
from ..marks import RE
from ..styles import STYLES
from .context import WAITING_MARKS, is_final, is_object
from .runs import Ending, ending_of, may_be_adverb, read_run
from .single import Reading, plain_kana, read_single
from .tables import headword_of


def add_furigana(characters: list[Character], *, style: str = "school", which: str = "all") -> None:
    """Give furigana to the kanji that have none. Their marks and okurigana must be set already.

    Silent characters, those under an earlier `ruby_span` and those with "furigana" in `given` are left alone.

    characters (list[Character]): The text, which is changed in place.
    style (str): "school" for historical kana, or "modern".
    which (str): "all", or "hard" for only what a high-school textbook would gloss.
    RAISES (ValueError): If `style` or `which` is unknown.
    """
    if style not in STYLES:
        raise ValueError(f'Unknown style {style!r} for furigana. Use "school" or "modern".')
    if which not in ("all", "hard"):
        raise ValueError(f'Unknown choice of furigana {which!r}. Use "all" or "hard".')
    is_modern, only_hard = style == "modern", which == "hard"
    covered = 0
    for character, reading in zip(characters, _readings(characters), strict=True):
        if covered:
            covered -= 1
        elif character.ruby_span > 1:
            covered = character.ruby_span - 1
        elif reading and not (character.furigana or "furigana" in character.given or (only_hard and reading.everyday)):
            character.furigana = reading.modern if is_modern else reading.school
            if reading.span > 1:
                character.ruby_span = reading.span


def _readings(characters: Sequence[Character]) -> list[Reading | None]:
    """A reading for each character that can take one."""
    readings: list[Reading | None] = []
    headwords = ["" if c.in_kana or c.silent else _headword_if_kanbun(c.text) for c in characters]
    headwords.append("")
    run = ""
    for index, character in enumerate(characters):
        headword = headwords[index]
        if not headword:
            is_missing = character.in_kana and not (character.furigana or character.silent)
            readings.append(_function_word(characters, index) if is_missing else None)
            continue
        if headword in REPEAT_MARKS and headwords[index - 1]:
            headword = headwords[index] = headwords[index - 1]
        if not character.okurigana and headwords[index + 1] and _runs_on(characters, index):
            run += headword
        elif run:
            readings += _read_run(characters, index, run + headword)
            run = ""
        else:
            readings.append(read_single(characters, index, headword))
    return readings


@cache
def _headword_if_kanbun(char: str) -> str:
    return headword_of(char) if is_kanbun(char) else ""


def _runs_on(characters: Sequence[Character], index: int) -> bool:
    """Whether the next character is read straight after this one."""
    character = characters[index]
    if character.tateten or character.compound:
        return True
    if character.kaeriten or character.pause or character.kutoten:
        return False
    following = characters[index + 1]
    if following.kaeriten in WAITING_MARKS or following.tateten:
        return False
    return not index or not (characters[index - 1].tateten or RE in characters[index - 1].kaeriten)


def _function_word(characters: Sequence[Character], index: int) -> Reading | None:
    """The 書き下し文 prints this furigana in the character's place, so it is never left out as everyday."""
    character = characters[index]
    reading = read_single(characters, index, headword_of(character.text))
    word = reading.school + plain_kana(character.okurigana)
    is_function_word = any(form.pattern.match(word) for form in KANA_FORMS.get(fold(character.text), ()))
    return reading._replace(everyday=False) if is_function_word else None


def _read_run(characters: Sequence[Character], last: int, text: str) -> Sequence[Reading | None]:
    """The readings of kanji with no kana between them, which end at `last` and have the headwords `text`."""
    first = last + 1 - len(text)
    okurigana = characters[last].okurigana
    if okurigana:
        ending = ending_of(okurigana, read_single(characters, last, text[-1]).ending)
    elif may_be_adverb(text[-1]) and not (is_final(characters, last) or is_object(characters, last)):
        ending = Ending.BEFORE_VERB
    else:
        ending = Ending.NOUN
    bound = characters[last - 1].tateten or (characters[last - 1].compound and characters[first].compound)
    readings = list(read_run(text, okurigana, ending, bound))
    for offset, reading in enumerate(readings):
        if reading is None:
            readings[offset] = read_single(characters, first + offset, text[offset])
        elif reading.span > 1 and any(map(_is_settled, characters[first + offset : first + offset + reading.span])):
            # One ruby cannot cover a character that has its own, and no part of it would be right for the rest.
            readings[offset] = reading._replace(school="", modern="", span=1)
    return readings


def _is_settled(character: Character) -> bool:
    return bool(character.furigana) or not character.given.isdisjoint(("furigana", "ruby_span"))
