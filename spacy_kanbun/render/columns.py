"""Line breaking: from cells to columns of a given length."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..kundoku.kunten import split_characters
from .cells import HALF, Cell, Run, Warichu, printed

# Room above the first kanji, where an opening bracket hangs so that the rows stay level.
HEADROOM = 1.0
_MAX_VERSE_LENGTH = 8


@dataclass(slots=True)
class Column:
    """One vertical line: its cells, each with the distance to it from the top."""

    cells: list[tuple[float, Cell]] = field(default_factory=list)

    def place_for(self, cell: Cell) -> float:
        if not self.cells:
            return max(HEADROOM, cell.lead)
        top, last = self.cells[-1]
        return top + last.advance(cell)

    def runs(self) -> Iterator[Run]:
        """Its runs, measured from its top."""
        return (run._replace(y=top + run.y) for top, cell in self.cells for run in cell.runs)


def break_line(items: Iterable[Cell | Warichu], length: float) -> list[Column]:
    """The columns that one line of text takes. An empty line takes one."""
    columns = [Column()]
    for item in items:
        if isinstance(item, Warichu):
            _add_warichu(columns, item, length)
        else:
            _add_cell(columns, item, length)
    return columns


def _add_cell(columns: list[Column], cell: Cell, length: float) -> None:
    cells = columns[-1].cells
    if cells and columns[-1].place_for(cell) + max(cell.body, cell.kana) > length:
        kept = len(cells)
        while kept and cells[kept - 1][1].binds:
            kept -= 1
        # What is bound together moves as one, unless that would leave no room again.
        carried = cells[kept:] if kept and cells[kept - 1][0] > length / 2 else []
        del cells[len(cells) - len(carried) :]
        columns.append(Column())
        for _, earlier in carried:
            columns[-1].cells.append((columns[-1].place_for(earlier), earlier))
        _add_cell(columns, cell, length)
    else:
        cells.append((columns[-1].place_for(cell), cell))


def _add_warichu(columns: list[Column], note: Warichu, length: float) -> None:
    """Keep the note's own two lines where they fit. Otherwise each column takes a part, read right line first."""
    right, parted, left = (split_characters(printed(part)) for part in note.text.partition("\n"))
    chars = right + left
    start = 0
    while start < len(chars):
        room = math.floor((length - columns[-1].place_for(Cell())) / HALF)
        wanted = math.ceil((len(chars) - start) / 2)
        if room < min(wanted, 2):
            columns.append(Column())
            continue
        if parted and not start and max(len(right), len(left)) <= room:
            sides = right, left
        else:
            count = min(room, wanted)
            sides = chars[start : start + count], chars[start + count : start + 2 * count]
        start += len(sides[0]) + len(sides[1])
        runs = [
            Run("warichu", "".join(side), x, 0, HALF, HALF, note.source)
            for side, x in zip(sides, (HALF / 2, -HALF / 2), strict=True)
            if side
        ]
        end = max(run.end for run in runs)
        columns[-1].cells.append((columns[-1].place_for(Cell()), Cell(runs, body=end, pitch=end + HALF)))


def level_verse(lines: Sequence[Sequence[Cell | Warichu]]) -> None:
    """Line up the rows of a poem, however long the kana of any one line."""
    verses = [[item for item in line if isinstance(item, Cell)] for line in lines if line]
    if len(verses) < 2 or len({len(verse) for verse in verses}) > 1 or len(verses[0]) > _MAX_VERSE_LENGTH:
        return
    for row in range(len(verses[0]) - 1):
        pitch = max(verse[row].advance(verse[row + 1]) for verse in verses)
        for verse in verses:
            verse[row].pitch = pitch
