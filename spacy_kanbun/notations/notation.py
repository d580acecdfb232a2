"""What every notation provides, and the line of text that writers are given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..kundoku.kunten import Character
from .source import Source

# Picks from a line the characters that have something a notation cannot hold.
Finder = Callable[[Sequence[Character]], list[Character]]


class Syntax(NamedTuple):
    """A character's place in a parse. `head` is the distance to its head, 0 for a root."""

    starts_sentence: bool
    pos: str = ""
    head: int = 0
    dep: str = ""


@dataclass(slots=True)
class Line:
    """One line to write.

    characters (Sequence[Character]): Ending in the line break, if there is one.
    syntax (Sequence[Syntax]): One for each character, or none. CoNLL-U writes it.
    extra (Mapping[str, Any]): Further fields, such as an id. JSONL writes them.
    translation (str): A 書き下し文 is followed by it, as a second column.
    """

    characters: Sequence[Character]
    syntax: Sequence[Syntax] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)
    translation: str = ""

    @property
    def has_break(self) -> bool:
        return bool(self.characters) and self.characters[-1].text == "\n"


@dataclass(frozen=True)
class Notation:
    """A reader and a writer.

    read (Callable | None): Adds a source's characters to it. None for a form that is only written.
    write (Callable): Yields the text piece by piece, each as soon as its line has arrived.
    lacks (Mapping[str, Finder]): What it cannot hold, by name.
    by_line (bool): Each line of a file can be read without the others.
    is_edition (bool): It holds what print shows, and leaves 置き字 and kana spellings to the reader.
    """

    read: Callable[[Source], None] | None
    write: Callable[[Iterable[Line]], Iterator[str]]
    lacks: Mapping[str, Finder] = field(default_factory=dict)
    by_line: bool = True
    is_edition: bool = True


def split_lines(characters: Sequence[Character], syntax: Sequence[Syntax] = ()) -> Iterator[Line]:
    """The lines of a text. An empty text is one empty line."""
    start = 0
    for end in [index for index, character in enumerate(characters, 1) if character.text == "\n"]:
        yield Line(characters[start:end], syntax[start:end])
        start = end
    if start < len(characters) or not characters:
        yield Line(characters[start:], syntax[start:])
