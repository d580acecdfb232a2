"""Text with no kunten: the 白文, and the 書き下し文, which is only written."""

from collections.abc import Iterable, Iterator

from ..kundoku.kakikudashi import kakikudashi
from .notation import Line, Notation


def _write_text(lines: Iterable[Line]) -> Iterator[str]:
    for line in lines:
        yield "".join([character.text for character in line.characters])


def _write_kakikudashi(lines: Iterable[Line]) -> Iterator[str]:
    for line in lines:
        reading = kakikudashi(line.characters)
        if line.translation:
            columns = (column.replace("\t", " ") for column in (reading.removesuffix("\n"), line.translation))
            reading = "\t".join(columns) + "\n" * line.has_break
        yield reading


PLAIN = Notation(lambda source: source.add_text(source.text, 0), _write_text)
KAKIKUDASHI = Notation(None, _write_kakikudashi, is_edition=False)
