"""Marked kanbun as text: each notation is a reader and a writer over `list[Character]`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..kundoku.kunten import Character
from . import aozora, brackets, conllu, gckanbun, honkoku, jsonl, plain, sfkanbun, tei, unicode
from .detection import detect
from .losses import Loss, LossWarning, count_losses
from .notation import Line, Notation, Syntax, split_lines
from .source import NotationError, Source

__all__ = [
    "NOTATIONS",
    "READABLE",
    "Dumped",
    "Line",
    "Loss",
    "LossWarning",
    "NotationError",
    "Source",
    "Syntax",
    "detect",
    "dump",
    "dump_lines",
    "parse",
    "scan",
    "split_lines",
]

NOTATIONS: dict[str, Notation] = {
    "brackets": brackets.NOTATION,
    "aozora": aozora.NOTATION,
    "unicode": unicode.NOTATION,
    "honkoku": honkoku.NOTATION,
    "tei": tei.NOTATION,
    "gckanbun": gckanbun.NOTATION,
    "sfkanbun": sfkanbun.NOTATION,
    "conllu": conllu.NOTATION,
    "jsonl": jsonl.NOTATION,
    "plain": plain.PLAIN,
    "kakikudashi": plain.KAKIKUDASHI,
}
READABLE = [name for name, notation in NOTATIONS.items() if notation.read]


class Dumped(NamedTuple):
    """A text in a notation, and what the notation could not hold."""

    text: str
    losses: list[Loss]


def parse(text: str, notation: str | None = None) -> list[Character]:
    """The characters of a marked text, with their kunten.

    notation (str | None): One of `READABLE`. Detected if not given.
    RAISES (NotationError): If the syntax or the marks are invalid. It gives the line and column.
    """
    return scan(text, notation).require_valid()


def scan(text: str, notation: str | None = None, *, first_line: int = 1) -> Source:
    """Read as much as can be read, without judging the marks. `Source.errors` lists all that is wrong."""
    name = detect(text, first_line=first_line) if notation is None else notation
    read = NOTATIONS[name].read if name in NOTATIONS else None
    if read is None:
        raise ValueError(f"{name!r} is not a notation that can be read. Choose from {', '.join(READABLE)}.")
    if name in ("conllu", "jsonl"):
        text = re.sub("\r(?!\n)", "\n", text)
    source = Source(text if name == "plain" else text.removeprefix("\ufeff"), first_line)
    read(source)
    source.finish()
    return source


def dump(characters: Sequence[Character], notation: str, *, syntax: Sequence[Syntax] = ()) -> Dumped:
    """The characters in a notation, with a list of what it cannot hold.

    notation (str): One of `NOTATIONS`.
    syntax (Sequence[Syntax]): A parse, one entry for each character, for CoNLL-U.
    """
    losses: list[Loss] = []
    return Dumped("".join(dump_lines(split_lines(characters, syntax), notation, losses)), losses)


def dump_lines(lines: Iterable[Line], notation: str, losses: list[Loss]) -> Iterator[str]:
    """`dump` for a stream: the text piece by piece. What is lost is added to `losses` on the way."""
    if notation not in NOTATIONS:
        raise ValueError(f"{notation!r} is not a notation. Choose from {', '.join(NOTATIONS)}.")
    return NOTATIONS[notation].write(count_losses(lines, notation, NOTATIONS[notation], losses))
