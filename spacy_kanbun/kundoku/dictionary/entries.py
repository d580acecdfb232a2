"""What an entry of the user dictionary fixes about the characters it matches."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..alignment import AlignmentError, align
from ..automaton import reading_order
from ..function_words import KANA_FORMS
from ..kakikudashi import pieces
from ..kana import split_second_reading
from ..kunten import Character, is_kanbun, is_readable, split_characters, unmarked
from ..segments import PUNCTUATION_KEYS, UNKNOWN, runs

MAX_PHRASE = 100
MAX_READING = 10 * MAX_PHRASE

Pins = dict[str, Any]

_KANA = "[ぁ-ゖゝゞァ-ヺーヽヾ]"
_ONLY_KANA = re.compile(f"{_KANA}+")
_FURIGANA = re.compile(rf"\(({_KANA}+)\)")
# As NFKC leaves …, ‥, ～ and 〜.
_OPEN_ENDING = re.compile(r"(?:\.{2,}|[~〜])$")


class DictionaryError(ValueError):
    """A dictionary, or an entry, that cannot be used."""


class Wording(NamedTuple):
    """The kanji of a sentence, as entries are matched.

    keys (str): Their folded forms.
    indices (list[int]): Where each stands in the text.
    commas (frozenset[int]): The places in `keys` that have punctuation before them.
    """

    keys: str
    indices: list[int]
    commas: frozenset[int]


def wordings(characters: Sequence[Character]) -> Iterator[Wording]:
    for run in runs(characters):
        keys: list[str] = []
        indices, commas = [], []
        for key, index in zip(*run, strict=True):
            if key in PUNCTUATION_KEYS:
                commas.append(len(keys))
            else:
                keys.append(characters[index].text[0] if key == UNKNOWN else key)
                indices.append(index)
        yield Wording("".join(keys), indices, frozenset(commas))


class Entry(NamedTuple):
    """
    phrase (str), reading (str): As the user wrote them.
    keys (str), commas (frozenset[int]): As in `Wording`. A text may lack these commas, but have no others.
    pins (list[Pins]): For each key, the fields of its Character that the entry fixes.
    """

    phrase: str
    reading: str
    keys: str
    commas: frozenset[int]
    pins: list[Pins]


def make_entry(phrase: str, reading: str = "") -> Entry:
    """
    phrase (str): One or more kanji, within one sentence.
    reading (str): Its furigana, its 書き下し文, or nothing for a word that is only to be kept together.
    RAISES (DictionaryError): If the two do not make an entry.
    """
    if len(phrase) > MAX_PHRASE or len(reading) > MAX_READING:
        raise DictionaryError(f"A phrase may have {MAX_PHRASE} characters at most, and its reading {MAX_READING}.")
    phrase, reading = "".join(phrase.split()), "".join(reading.split())
    keys, indices, commas = _wording_of(phrase)
    commas -= {len(keys)}
    pins = _pins(phrase, unicodedata.normalize("NFKC", reading), keys, indices)
    for place, fields in enumerate(pins[:-1], start=1):
        if place not in commas:
            fields["kutoten"] = ""
        elif fields.get("compound"):
            raise DictionaryError(f"{phrase} has punctuation, so it is not one word. Give its 書き下し文.")
    return Entry(phrase, reading, keys, commas, pins)


def _wording_of(phrase: str) -> Wording:
    characters = unmarked(phrase)
    for character in characters:
        if is_readable(character.text) and not is_kanbun(character.text):
            raise DictionaryError(
                f"{phrase} has {character.text}, which is not a kanji. "
                "Write the phrase in kanji alone, then a tab, comma or space, then its reading."
            )
    found = list(wordings(characters))
    if len(found) != 1:
        raise DictionaryError(
            f"{phrase} is more than one sentence. Give each its own entry." if found else "The phrase has no kanji."
        )
    return found[0]


def _pins(phrase: str, reading: str, keys: str, indices: list[int]) -> list[Pins]:
    if not reading:
        if len(keys) == 1:
            raise DictionaryError(f"{phrase} has no reading. Give one after it.")
        return _word_pins(len(keys))
    reading, is_open = _OPEN_ENDING.subn("", reading)
    if not _ONLY_KANA.fullmatch(reading):
        try:
            return _house_pins(phrase, reading, indices, bool(is_open))
        except AlignmentError as error:
            raise DictionaryError(f"{reading} is not a reading of {phrase}. {error}") from None
    if len(keys) > 1 and all(key in KANA_FORMS for key in keys):
        # 而已 のみ is a 書き下し文, though it has no kanji.
        with suppress(AlignmentError):
            return _house_pins(phrase, reading, indices, bool(is_open))
    furigana, okurigana = split_second_reading(reading)
    pins = _word_pins(len(keys)) if len(keys) > 1 else [{}]
    pins[0] |= {"furigana": furigana or reading, "ruby_span": len(keys)}
    if furigana and okurigana and "ー" not in okurigana:
        pins[-1]["okurigana"] = okurigana
    else:
        pins[0]["furigana"] = reading
    return pins


def _word_pins(length: int) -> list[Pins]:
    """A word's marks are left open: it may be returned from, or to, as a whole."""
    kanji = {"silent": False, "twice": False, "in_kana": False}
    return [*({**kanji, "compound": True, "okurigana": ""} for _ in range(length - 1)), kanji]


def _house_pins(phrase: str, reading: str, indices: list[int], is_open: bool) -> list[Pins]:
    characters = align(phrase, _FURIGANA.sub("", reading))
    _add_furigana(characters, reading)
    pins = {index: _exact_pins(characters[index]) for index in indices}
    order = reading_order(characters)
    _open_ending(characters[order[-1]], pins[order[-1]], is_open)

    # The last character may yet take an object (不能 + 走), or the 一 of an outer return.
    last = max(order)
    if not characters[last].kaeriten:
        _unpin(pins[last], "kaeriten", "tateten", "twice")
    # So that the last word can be returned to whole (三省す + 吾身), its kanji are joined instead of marked.
    while order[-1] == max(order) and last - 1 in pins and _runs_on(characters[last - 1]):
        last -= 1
        _unpin(pins[last], "kaeriten", "tateten")
        pins[last]["compound"] = True
    return list(pins.values())


def _runs_on(character: Character) -> bool:
    return not any((character.kaeriten, character.okurigana, character.in_kana, character.silent, character.pause))


def _exact_pins(character: Character) -> Pins:
    if character.silent:
        return {"silent": True}
    always = ("kaeriten", "tateten", "silent", "twice", "okurigana", "in_kana", "pause")
    where_set = [field for field in ("furigana", "second_reading") if getattr(character, field)]
    return {field: getattr(character, field) for field in (*always, *where_set)}


def _open_ending(character: Character, pins: Pins, is_open: bool) -> None:
    """Leave to the model what the entry does not say about the word that is read last."""
    _unpin(pins, "pause")
    if character.read_twice:
        if is_open:
            _unpin(pins, "second_reading")
    elif is_open and character.in_kana:
        _unpin(pins, "okurigana", "furigana")
    elif is_open or not character.okurigana:
        _unpin(pins, "okurigana")


def _unpin(pins: Pins, *fields: str) -> None:
    for field in fields:
        pins.pop(field, None)


def _add_furigana(characters: list[Character], reading: str) -> None:
    """Give each kanji the kana in parentheses after it: 説(よろこ)ぶ."""
    written = [characters[piece.index] for piece in pieces(characters) if piece.base and is_readable(piece.base)]
    parts = _FURIGANA.split(re.sub(r"\{[^{}]*\}", "、", reading))
    count = 0
    for text, furigana in zip(parts[::2], parts[1::2], strict=False):
        chars = split_characters(text)
        count += sum(map(is_kanbun, chars))
        if not chars or not is_kanbun(chars[-1]) or count > len(written):
            raise DictionaryError(f"The furigana ({furigana}) must stand straight after a kanji.")
        written[count - 1].furigana = furigana
