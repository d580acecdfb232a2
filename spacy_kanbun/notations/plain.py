"""Text with no kunten: the 白文, and the 書き下し文, which is only written."""

from collections.abc import Iterable, Iterator

from ..kundoku.kakikudashi import kakikudashi
from .notation import Line, Notation


def _write_text(lines: Iterable[Line]) -> Iterator[str]:
    for line in lines:
        yield "".join([character.text for character in line.characters])


PLAIN = Notation(lambda source: source.add_text(source.text, 0), _write_text)
KAKIKUDASHI = Notation(None, lambda lines: (kakikudashi(line.characters) for line in lines), is_edition=False)
