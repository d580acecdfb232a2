"""Finding the words of a marked text and writing their furigana."""

from collections.abc import Sequence

from ..kunten import REPEAT_MARKS, Character, is_kanbun
from ..styles import STYLES
from .compounds import read_run
from .context import WAITING_MARKS, is_final, is_object
from .single import Reading, on_reading, read_single
from .tables import headword_of

WHICH = ("all", "hard")


def add_furigana(characters: list[Character], *, style: str = "school", which: str = "all") -> None:
    """Give furigana to the kanji that have none. Their marks and okurigana must be set already.

    Silent characters, those under an earlier `ruby_span` and those with "furigana" in `given` are left alone.

    characters (list[Character]): The text, which is changed in place.
    style (str): "school" for historical kana, or "modern".
    which (str): "all", or "hard" for only what a high-school textbook would gloss.
    RAISES (ValueError): If `style` or `which` is unknown.
    """
    for name, value, allowed in (("style", style, STYLES), ("which", which, WHICH)):
        if value not in allowed:
            raise ValueError(f"Unknown {name} {value!r} for furigana. Use {' or '.join(map(repr, allowed))}.")
    is_modern, only_hard = style == "modern", which == "hard"
    covered = 0
    for index, reading in enumerate(_readings(characters)):
        character = characters[index]
        if index < covered:
            continue
        if character.furigana or character.ruby_span > 1:
            covered = index + character.ruby_span
        elif reading and "furigana" not in character.given and not (only_hard and reading.everyday):
            character.furigana = reading.modern if is_modern else reading.school
            if reading.span > 1:
                character.ruby_span = reading.span


def _readings(characters: Sequence[Character]) -> list[Reading | None]:
    """A reading for each character that can take one."""
    readings: list[Reading | None] = [None] * len(characters)
    start = -1
    for index, character in enumerate(characters):
        if character.silent or character.in_kana or not is_kanbun(character.text):
            if character.in_kana and not character.furigana and not character.silent:
                readings[index] = _function_word(characters, index)
        elif _runs_on(characters, index, character):
            if start < 0:
                start = index
        elif start < 0:
            readings[index] = read_single(characters, index, _char_at(characters, index))
        else:
            readings[start : index + 1] = _read_run(characters, start, index)
            start = -1
    return readings


def _runs_on(characters: Sequence[Character], index: int, character: Character) -> bool:
    """Whether the next character is a kanji that is read straight after this one, with no kana between."""
    if character.okurigana or index + 1 == len(characters):
        return False
    following = characters[index + 1]
    if following.silent or following.in_kana or not is_kanbun(following.text):
        return False
    if character.tateten or character.compound:
        return True
    if character.kaeriten or character.pause or character.kutoten or (index and characters[index - 1].tateten):
        return False
    return following.kaeriten not in WAITING_MARKS and not following.tateten


def _char_at(characters: Sequence[Character], index: int) -> str:
    text = characters[index].text
    return characters[index - 1].text if text in REPEAT_MARKS and index else text


def _function_word(characters: Sequence[Character], index: int) -> Reading | None:
    """The 書き下し文 prints this furigana in the character's place, so it is never a 音 and never left out."""
    reading = read_single(characters, index, characters[index].text)
    return None if reading is on_reading(headword_of(characters[index].text)) else reading._replace(everyday=False)


def _read_run(characters: Sequence[Character], first: int, last: int) -> list[Reading | None]:
    members = characters[first : last + 1]
    text = "".join([headword_of(_char_at(characters, index)) for index in range(first, last + 1)])
    okurigana = members[-1].okurigana
    alone = read_single(characters, last, text[-1])
    before_verb = not (okurigana or is_final(characters, last) or is_object(characters, last))
    bound = members[-2].tateten or (members[-2].compound and members[0].compound)
    readings = list(read_run(text, okurigana, alone.inflected, before_verb, bound))
    for offset, reading in enumerate(readings):
        if reading is None:
            readings[offset] = read_single(characters, first + offset, text[offset])
        elif reading.span > 1 and any(map(_is_settled, members[offset : offset + reading.span])):
            # One ruby cannot cover a character that has its own, and no part of it would be right for the rest.
            readings[offset] = reading._replace(school="", modern="", span=1)
    return readings


def _is_settled(character: Character) -> bool:
    return bool(character.furigana) or not character.given.isdisjoint(("furigana", "ruby_span"))
