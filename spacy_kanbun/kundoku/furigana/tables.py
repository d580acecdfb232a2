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
def on_readings() -> dict[str, On]:
    table: dict[str, On] = {}
    for kana, everyday, hard in _rows("on.tsv"):
        table |= dict.fromkeys(everyday, On(kana, True)) | dict.fromkeys(hard, On(kana, False))
    return table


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
def _headwords_by_key() -> dict[str, str]:
    # Where distinct characters share a key (舎, 捨), other forms stand for the one that kun.tsv has first.
    return {fold(char): char for char in (*on_readings(), *reversed(_kun_lines()))}


@cache
def headword_of(char: str) -> str:
    """The form in which the tables list a character, or the bare character if they lack it."""
    if char[0] in on_readings():
        return char[0]
    by_key = _headwords_by_key()
    return by_key.get(fold(char)) or by_key.get(merge(fold(char)), char[0])
