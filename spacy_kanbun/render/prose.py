"""Cells for running Japanese, which is set solid: the 書き下し文, titles and notes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..kundoku.kakikudashi import pieces
from ..kundoku.kunten import BRACKETS, Character, split_characters
from .cells import CLOSING, HALF, RIGHT_LANE, Cell, Run, lane_run, printed

_NEVER_FIRST = CLOSING | frozenset("々〻ゝゞヽヾー・〵ぁぃぅぇぉっゃゅょァィゥェォッャュョ")


class Word(NamedTuple):
    """A stretch of prose with the furigana over it, and the character of the text that it comes from."""

    text: str
    furigana: str = ""
    source: int = -1


def kakikudashi_words(line: Sequence[Character]) -> Iterator[Word]:
    """The 書き下し文 of one line, with the furigana of the kanji that it keeps."""
    parts = pieces(line)
    position = 0
    while position < len(parts):
        first = parts[position]
        group = parts[position : position + max(1, line[first.index].ruby_span)]
        in_a_row = all(part.index == first.index + n and part.base for n, part in enumerate(group))
        if not in_a_row or any(part.kana for part in group[:-1]):
            group = [first]
        if first.base:
            yield Word("".join(part.base for part in group), line[first.index].furigana, first.index)
        if group[-1].kana:
            yield Word(group[-1].kana, "", group[-1].index)
        position += len(group)


def prose_cells(words: Iterable[Word]) -> list[Cell]:
    cells: list[Cell] = []
    for word in words:
        chars = split_characters(printed(word.text))
        for text in ["".join(chars)] if word.furigana and len(chars) <= 4 else chars:
            cell = _cell(word._replace(text=text, furigana=word.furigana if text.startswith(chars[0]) else ""))
            if cells:
                _join(cells[-1], cell)
            cells.append(cell)
    return cells


def _cell(word: Word) -> Cell:
    base = Run("text", word.text, 0, 0, 1, 1, word.source)
    cell = Cell([base], body=base.end, binds=word.text in BRACKETS)
    if word.furigana:
        ruby = lane_run("furigana", word.furigana, RIGHT_LANE, 0, word.source)
        cell.runs.append(ruby._replace(y=max(0, base.end - ruby.end) / 2))
        cell.kana = cell.runs[-1].end
    return cell


def _join(cell: Cell, following: Cell) -> None:
    before, after = cell.runs[0].text, following.runs[0].text
    cell.binds = cell.binds or after in _NEVER_FIRST
    if not following.kana:
        # Furigana may overhang the next character when that has none of its own.
        cell.kana = max(0, cell.kana - HALF)
    if before in "、。」』）" and (after in CLOSING or after in BRACKETS):
        cell.body = cell.pitch = HALF
