"""What a correction changes. Each names its fields in `Character.given`; the model then fills in the rest."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from ...kundoku.kakikudashi import kakikudashi
from ...kundoku.kana import to_hiragana, to_katakana
from ...kundoku.kunten import PUNCTUATION, Character, is_readable, plain_text
from ...kundoku.marks import MARKS
from ...notations import dump
from ...notations.pairs import from_pair

MAX_KANA = 20
_ORDER_FIELDS = ("kaeriten", "tateten", "silent", "twice")
_READING_FIELDS = (*_ORDER_FIELDS, "okurigana", "in_kana", "pause", "second_reading")
_SWITCHES = ("tateten", "silent", "twice", "in_kana")
_SCRIPTS: dict[str, Callable[[str], str]] = {"okurigana": to_katakana, "furigana": to_hiragana, "second_reading": str}


def given_only(character: Character) -> Character:
    """The character without anything that a model said of it."""
    fields = {field: getattr(character, field) for field in character.given | {"notes"}}
    return Character(character.text, given=character.given, **fields)


def give(character: Character, **fields: Any) -> Character:
    return replace(character, given=character.given.union(fields), **fields)


def withdraw(character: Character, fields: Iterable[str]) -> Character:
    """Leave these fields to the model again."""
    blank = Character(character.text)
    defaults = {field: getattr(blank, field) for field in fields}
    return replace(character, given=character.given.difference(defaults), **defaults)


def set_field(characters: Sequence[Character], index: int, field: str, value: str | bool) -> list[Character]:
    """The characters with one field of one of them corrected, and whatever contradicts that withdrawn."""
    character = characters[index]
    if not is_readable(character.text):
        raise ValueError(f"{character.text!r} is not read, so it takes no kunten. Choose a kanji.")
    value = _checked(field, value)
    if field == "kutoten":
        return _punctuate(characters, index, str(value))
    if field == "silent" and value:
        character = withdraw(character, (*_READING_FIELDS, "furigana", "ruby_span", "compound"))
    elif value and character.silent:
        character = withdraw(character, ["silent"])

    if field == "twice":
        character = withdraw(character, ["second_reading", "tateten"] if value else ["second_reading"])
    elif field == "second_reading" and value:
        character = withdraw(character, ["twice"])
    elif field == "kaeriten" and not value and "twice" not in character.given:
        character = withdraw(character, ["twice", "second_reading"])
    elif field == "furigana":
        # The new furigana cover what the old ones were seen to cover.
        character = give(character, ruby_span=character.ruby_span if value else 1)
    elif field == "kaeriten" and value and character.tateten:
        character = give(character, tateten=True)
    elif field == "in_kana" and value:
        if not character.furigana:
            raise ValueError(f"Give {character.text} its furigana first: they are what is written in its place.")
        character = give(character, furigana=character.furigana)
    return [*characters[:index], give(character, **{field: value}), *characters[index + 1 :]]


def _checked(field: str, value: str | bool) -> str | bool:
    if field in _SWITCHES and isinstance(value, bool):
        return value
    if (field == "kaeriten" and value in ("", *MARKS)) or (field == "kutoten" and value in ("", "、", "。")):
        return value
    if field in _SCRIPTS and isinstance(value, str):
        kana = unicodedata.normalize("NFKC", value).strip()
        if len(kana) > MAX_KANA or not kana.isprintable():
            raise ValueError(f"Give at most {MAX_KANA} kana, on one line.")
        return _SCRIPTS[field](kana)
    raise ValueError(f"{value!r} is not a value for {field!r}.")


def _punctuate(characters: Sequence[Character], index: int, sign: str) -> list[Character]:
    """The text's own punctuation is changed in the text. Elsewhere the sign is supplied, as the model's is."""
    character, rest = withdraw(characters[index], ["kutoten"]), list(characters[index + 1 :])
    if not (rest and rest[0].text in PUNCTUATION):
        character = give(character, kutoten=sign)
    elif sign:
        rest[0] = replace(rest[0], text=sign)
    else:
        character = replace(character, notes=character.notes + rest.pop(0).notes)
    return [*characters[:index], character, *rest]


def set_reading(sentence: Sequence[Character], reading: str) -> list[Character]:
    """The sentence marked so that it has this 書き下し文.

    RAISES (ValueError): If the reading is not one of this sentence.
    """
    aligned = from_pair(dump(sentence, "jsonl").text, reading)
    wanted = kakikudashi(aligned)
    last = max((index for index, character in enumerate(aligned) if character.given), default=0)
    for index, (old, new) in enumerate(zip(sentence, aligned, strict=True)):
        # Supplied punctuation stays where the reading has it too, and at the end.
        if old.kutoten and not new.kutoten:
            new.kutoten = old.kutoten
            if index < last and kakikudashi(aligned) != wanted:
                new.kutoten = ""
    return [
        _adopt(withdraw(old, ["furigana", "ruby_span"]) if new.silent or old.in_kana else old, new, new.given)
        for old, new in zip(sentence, aligned, strict=True)
    ]


def set_order(sentence: Sequence[Character], marked: Sequence[Character]) -> list[Character]:
    """The sentence with the marks of another reading of it, and its okurigana left to follow."""
    if plain_text(list(marked)) != plain_text(list(sentence)):
        raise ValueError("That reading is of another sentence.")
    return [_adopt(character, other, _ORDER_FIELDS) for character, other in zip(unread(sentence), marked, strict=True)]


def unread(sentence: Sequence[Character]) -> list[Character]:
    """The sentence without anything that ties its order down. The furigana of its kanji stay."""
    return [withdraw(character, (*_READING_FIELDS, *["furigana"] * character.in_kana)) for character in sentence]


def _adopt(character: Character, source: Character, fields: Iterable[str]) -> Character:
    if not is_readable(character.text):
        return character
    return give(character, **{field: getattr(source, field) for field in fields})


def forget(characters: Sequence[Character], only: int | None = None) -> list[Character]:
    """The characters with the corrections of one, or of all, withdrawn. Punctuation and notes stay."""
    return [
        withdraw(character, character.given - {"notes", "kutoten"}) if only in (None, index) else character
        for index, character in enumerate(characters)
    ]
