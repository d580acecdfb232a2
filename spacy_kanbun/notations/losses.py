"""Finding and counting what a notation cannot hold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from ..kundoku.kunten import Character
from .conventions import kana_stem, looks_silent
from .notation import Finder, Line, Notation


class LossWarning(UserWarning):
    """Something was left out because the notation, or the kunten model, cannot hold it."""


@dataclass
class Loss:
    """One kind of thing that was not written.

    notation (str): The notation that cannot hold it.
    what (str): Its name.
    count (int): On how many characters.
    line (int): The line of the first, from 1.
    character (str): The first.
    """

    notation: str
    what: str
    count: int
    line: int
    character: str

    def __str__(self) -> str:
        others = f" and {self.count - 1} more" if self.count > 1 else ""
        return f"{self.notation} cannot hold {self.what}: left out at {self.character!r} on line {self.line}{others}."


def describe_skipped(markup: Iterable[str]) -> str:
    """The report on what a reader passed over."""
    return f"Only the text and its kunten were read. Left out: {', '.join(sorted(markup))}."


def count_losses(lines: Iterable[Line], name: str, notation: Notation, losses: list[Loss]) -> Iterator[Line]:
    """Pass the lines on, adding to `losses` what the notation will drop from them."""
    counted: dict[str, Loss] = {}
    for number, line in enumerate(lines, 1):
        for what, find in notation.lacks.items():
            if lost := find(line.characters):
                if what not in counted:
                    counted[what] = Loss(name, what, 0, number, lost[0].text)
                    losses.append(counted[what])
                counted[what].count += len(lost)
        yield line


def having(field: str) -> Finder:
    """Finds the characters on which a field is set."""
    is_set = attrgetter(field)
    return lambda characters: list(filter(is_set, characters))


def _unusual_silent(characters: Sequence[Character]) -> list[Character]:
    return [c for index, c in enumerate(characters) if c.silent and not looks_silent(characters, index)]


def _unusual_kana(characters: Sequence[Character]) -> list[Character]:
    return [c for c in characters if c.in_kana and not kana_stem(c)]


def _given_phrasing(characters: Sequence[Character]) -> list[Character]:
    return [
        c for c in characters if c.given and (c.pause and "pause" in c.given or c.compound and "compound" in c.given)
    ]


def _covered_furigana(characters: Sequence[Character]) -> list[Character]:
    covered, end = [], 0
    for index in [index for index, c in enumerate(characters) if c.furigana]:
        if index < end:
            covered.append(characters[index])
        else:
            end = index + characters[index].ruby_span
    return covered


NO_NESTED_RUBY: dict[str, Finder] = {"furigana under other furigana": _covered_furigana}
NO_BARE_TWICE: dict[str, Finder] = {
    "a 再読文字 without its second reading": lambda characters: [
        c for c in characters if c.twice and not c.second_reading
    ]
}
# No edition prints these. They are lost only where its reader would not supply them by convention.
UNPRINTED: dict[str, Finder] = {
    "that a character is a 置き字": _unusual_silent,
    "that a character is written in kana": _unusual_kana,
    "the commas and word joins of a given 書き下し文": _given_phrasing,
    **NO_NESTED_RUBY,
}
