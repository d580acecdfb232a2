"""The model-labelled tables of readings, each read when it is first needed."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ..forms import fold, merge


class On(NamedTuple):
    """The usual 音 of a character, and whether it is an everyday one that needs no gloss."""

    kana: str
    everyday: bool


class Kun(NamedTuple):
    """A row of kun.tsv; docs/furigana.md explains the columns."""

    character: str
    furigana: str
    okurigana: str
    word_class: str
    when: str
    everyday: str
    modern: str


class Word(NamedTuple):
    """A row of words.tsv. Its furigana has a part for each character, or one for them all."""

    text: str
    furigana: str
    okurigana: str
    native: str
    everyday: str


class Neighbour(NamedTuple):
    """A row of neighbours.tsv: a character's reading after, or before, any of some characters."""

    character: str
    reading: str
    after: str
    before: str


def _lines(name: str) -> list[str]:
    return files(__package__).joinpath(name).read_text(encoding="utf-8").splitlines()[1:]


def _rows(name: str) -> Iterator[list[str]]:
    return (line.split("\t") for line in _lines(name))


@cache
def _on_readings() -> dict[str, On]:
    table: dict[str, On] = {}
    for kana, everyday, hard in _rows("on.tsv"):
        table |= dict.fromkeys(everyday, On(kana, True)) | dict.fromkeys(hard, On(kana, False))
    return table


@cache
def on_of(headword: str) -> On:
    """A character's usual 音, which is empty if the tables lack it."""
    return _on_readings().get(headword) or On("", False)


@cache
def _kun_lines() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for line in _lines("kun.tsv"):
        table.setdefault(line[0], []).append(line)
    return table


def kun_readings(headword: str) -> list[Kun]:
    """A character's rows in order of preference."""
    return [Kun._make(line.split("\t")) for line in _kun_lines().get(headword, ())]


@cache
def characters_in_class(word_class: str) -> frozenset[str]:
    """The characters that have a row of this class in kun.tsv."""
    lines = (line for own in _kun_lines().values() for line in own if word_class in line)
    return frozenset(line[0] for line in lines if Kun._make(line.split("\t")).word_class == word_class)


@cache
def words() -> dict[str, list[Word]]:
    table: dict[str, list[Word]] = {}
    for row in _rows("words.tsv"):
        table.setdefault(row[0], []).append(Word._make(row))
    return table


@cache
def neighbours() -> dict[str, list[Neighbour]]:
    table: dict[str, list[Neighbour]] = {}
    for row in _rows("neighbours.tsv"):
        table.setdefault(row[0], []).append(Neighbour._make(row))
    return table


@cache
def _headwords_by_key(with_kun: bool) -> dict[str, str]:
    # Where distinct characters share a key (舎, 捨), other forms stand for the one that is listed first.
    chars = _kun_lines() if with_kun else [char for char in _on_readings() if char not in _kun_lines()]
    return {fold(char): char for char in reversed(chars)}


@cache
def headword_of(char: str) -> str:
    """The form in which the tables list a character, or the bare character if they lack it."""
    if char[0] in _on_readings():
        return char[0]
    for key in (fold(char), merge(fold(char))):
        # Folding is most of the loading time, so the rarer characters wait until one is asked for.
        if headword := _headwords_by_key(True).get(key) or _headwords_by_key(False).get(key):
            return headword
    return char[0]
