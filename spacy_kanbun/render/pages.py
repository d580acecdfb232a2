"""A handout's parts in order, and page breaking. Every format draws what is decided here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..kundoku.automaton import transduce
from ..kundoku.kunten import Character
from ..notations.source import LEADING
from .cells import Run, Typesetter
from .columns import Column, break_line, level_verse
from .prose import Word, kakikudashi_words, prose_cells
from .reading import lines, order_numbers
from .sheet import Sheet

NAME_FIELD = "　　年　　組　　番　氏名（　　　　　　　　　　）"
# Fonts that come with Windows, macOS and Linux, then those that have the rarer kanji.
FONTS = (
    *("Yu Mincho", "YuMincho", "Hiragino Mincho ProN", "Noto Serif CJK JP", "Noto Serif JP", "Source Han Serif"),
    *("IPAexMincho", "IPAmjMincho", "MS Mincho", "Songti SC", "SimSun", "SimSun-ExtB"),
)
_PRINTED_NOTES = frozenset(prefix + kind for prefix in ("", LEADING) for kind in ("note", "gaiji", "left"))
_LAYER_OF_KIND = {"tateten": "kaeriten", **{kind: kind for kind in ("kaeriten", "okurigana", "furigana", "order")}}


class Style(NamedTuple):
    """The size of a part's characters and the width of its columns, in ems of the kanji."""

    size: float
    width: float


STYLES = {
    "title": Style(1.25, 2.6),
    "kanbun": Style(1, 3.0),
    "heading": Style(0.75, 2.0),
    "note": Style(0.7, 1.3),
    "kakikudashi": Style(0.875, 2.0),
}


@dataclass
class Paragraph:
    """A line of the text, or of any other part, broken into columns.

    part (str): A key of `STYLES`.
    words (list[Word]): Its prose, for a format that breaks prose itself.
    ruled (bool): It is left blank, with a rule to write on beside each column.
    """

    part: str
    columns: list[Column]
    words: list[Word] = field(default_factory=list)
    ruled: bool = False


class PlacedColumn(NamedTuple):
    """A column on a page. `x` is its axis from the left edge of the paper, and `size` its em, in points."""

    paragraph: Paragraph
    runs: list[Run]
    x: float
    size: float


def compose(characters: Sequence[Character], sheet: Sheet, *, inline: bool = False) -> list[Paragraph]:
    """The title, the text, its notes and its 書き下し文, in that order, so that no layer moves the text."""
    paragraphs = [_prose("title", [Word(sheet.title)], sheet)] if sheet.title else []
    if sheet.has_kanbun:
        notes = printed_notes(characters)
        references = {index: number for number, index in enumerate(notes, 1)}
        numbers = order_numbers(characters) if sheet.has_room_for("order") else {}
        typesetter = Typesetter(characters, numbers, references, sheet.has_room_for("furigana"), inline)
        set_lines = [list(typesetter.cells(line)) for line in lines(characters)]
        level_verse(set_lines)
        paragraphs += [Paragraph("kanbun", break_line(line, column_length("kanbun", sheet))) for line in set_lines]
        if notes:
            paragraphs.append(_prose("heading", [Word("【注】")], sheet))
        for index, note in notes.items():
            paragraphs.append(_prose("note", [Word(f"{references[index]}　{characters[index].text}　{note}")], sheet))
    if sheet.has_room_for("kakikudashi") and characters:
        transduce(characters)  # So that an error counts from the start of the text, not of its line.
        if sheet.has_kanbun:
            paragraphs.append(_prose("heading", [Word("【書き下し文】")], sheet))
        for line in lines(characters):
            words = list(kakikudashi_words(characters[line.start : line.stop]))
            if not sheet.has_room_for("furigana"):
                words = [word._replace(furigana="") for word in words]
            paragraphs.append(_prose("kakikudashi", words, sheet))
            paragraphs[-1].ruled = bool(words) and "kakikudashi" in sheet.blanks
    return paragraphs


def printed_notes(characters: Sequence[Character]) -> dict[int, str]:
    """The notes that are listed after the text, by character. A notation's own markup is not among them."""
    return {
        index: "　".join(texts)
        for index, character in enumerate(characters)
        if (texts := [note.text for note in character.notes if note.kind in _PRINTED_NOTES])
    }


def column_length(part: str, sheet: Sheet) -> float:
    return (sheet.height - 2 * sheet.margin) / (sheet.size * STYLES[part].size)


def _prose(part: str, words: list[Word], sheet: Sheet) -> Paragraph:
    return Paragraph(part, break_line(prose_cells(words), column_length(part, sheet)), words)


def visible_runs(column: Column, sheet: Sheet) -> Iterator[Run]:
    """What the sheet prints of a column. A blank for the order is its empty circle."""
    for run in column.runs():
        if run.kind == "order" and "order" in sheet.blanks:
            yield run._replace(text="")
        elif run.kind == "kutoten":
            # Supplied punctuation is part of the reading, and no part of the 白文.
            if sheet.has_room_for("kaeriten") or sheet.has_room_for("okurigana") or sheet.has_room_for("order"):
                yield run
        elif run.kind not in _LAYER_OF_KIND or sheet.shows(_LAYER_OF_KIND[run.kind]):
            yield run


def paginate(characters: Sequence[Character], sheet: Sheet) -> list[list[PlacedColumn]]:
    """The pages of a handout, each with its columns from right to left."""
    pages: list[list[PlacedColumn]] = [[]]
    edge = sheet.width - sheet.margin
    for paragraph in compose(characters, sheet):
        size, width = (length * sheet.size for length in STYLES[paragraph.part])
        # A heading needs room for a column after it.
        needed = width + (STYLES["kakikudashi"].width * sheet.size if paragraph.part == "heading" else 0)
        for column in paragraph.columns:
            if edge - needed < sheet.margin:
                pages.append([])
                edge = sheet.width - sheet.margin
            runs = [] if paragraph.ruled else list(visible_runs(column, sheet))
            pages[-1].append(PlacedColumn(paragraph, runs, edge - width / 2, size))
            edge -= width
    if sheet.blanks:
        pages[0].append(_name_field(sheet))
    return pages


def _name_field(sheet: Sheet) -> PlacedColumn:
    """The student's name, in the margin, so that it moves nothing on an exercise sheet."""
    size = 10.5
    top = (sheet.height - 2 * sheet.margin) / size - len(NAME_FIELD)
    run = Run("text", NAME_FIELD, 0, top, 1, 1, -1)
    return PlacedColumn(Paragraph("note", []), [run], sheet.width - sheet.margin + size, size)
