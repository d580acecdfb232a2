"""A handout's parts in order, and page breaking. Every format draws what is decided here."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..kundoku.automaton import transduce
from ..kundoku.kunten import Character
from ..notations.source import LEADING
from .cells import Run, Typesetter, printed
from .columns import Column, break_line, level_verse
from .content import Content
from .prose import Word, kakikudashi_words, prose_cells
from .reading import lines, order_numbers
from .sheet import Sheet

NAME_FIELD = "　　年　　組　　番　氏名（　　　　　　　　　　）"
MACHINE_OUTPUT = "（機械による自動生成。誤りを含むことがあります）"
# Fonts that come with Windows, macOS and Linux, then those that have the rarer kanji.
FONTS = (
    *("Yu Mincho", "YuMincho", "Hiragino Mincho ProN", "Noto Serif CJK JP", "Noto Serif JP", "Source Han Serif"),
    *("IPAexMincho", "IPAmjMincho", "MS Mincho", "Songti SC", "SimSun", "SimSun-ExtB"),
)
# A translation is longer than its source, and handwriting larger than print.
_ROOM_TO_TRANSLATE = 2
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
    "japanese": Style(1, 2.2),
    "glosses": Style(0.75, 1.5),
    "translation": Style(0.8125, 1.75),
}


@dataclass
class Paragraph:
    """A line of the text, or of any other part, broken into columns.

    part (str): A key of `STYLES`.
    words (list[Word]): Its prose, for a format that breaks prose itself.
    ruled (bool): It has a rule to write on beside each column, and is blank but for any prompt.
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


def compose(content: Content, sheet: Sheet, *, inline: bool = False) -> list[Paragraph]:
    """The title, the text, its notes, 書き下し文, 語釈 and 現代語訳, in that order, so that no layer moves the text."""
    paragraphs = [_prose("title", [Word(sheet.title)], sheet)] if sheet.title else []
    if content.is_japanese:
        paragraphs += [
            _prose("japanese", [Word(_joined_repeat_marks(line))], sheet) for line in content.japanese.splitlines()
        ]
    elif sheet.has_kanbun:
        paragraphs += _kanbun(content.characters, sheet, inline)
    if sheet.has_room_for("kakikudashi") and content.characters:
        paragraphs += _kakikudashi(content.characters, sheet)
    if content.glosses:
        paragraphs += _glosses(content, sheet)
    if sheet.has_room_for("translation") and content.japanese.strip():
        paragraphs += _translation(content, sheet)
    return paragraphs


def document_title(content: Content, sheet: Sheet) -> str:
    return printed(sheet.title) or ("古文" if content.is_japanese else "漢文")


def _joined_repeat_marks(text: str) -> str:
    """The くの字点 that horizontal text has to imitate."""
    return text.replace("／″＼", "〴〵").replace("／＼", "〳〵")


def _kanbun(characters: Sequence[Character], sheet: Sheet, inline: bool) -> Iterator[Paragraph]:
    notes = printed_notes(characters)
    references = {index: number for number, index in enumerate(notes, 1)}
    numbers = order_numbers(characters) if sheet.has_room_for("order") else {}
    typesetter = Typesetter(characters, numbers, references, sheet.has_room_for("furigana"), inline)
    set_lines = [list(typesetter.cells(line)) for line in lines(characters)]
    level_verse(set_lines)
    yield from (Paragraph("kanbun", break_line(line, column_length("kanbun", sheet))) for line in set_lines)
    if notes:
        yield _prose("heading", [Word("【注】")], sheet)
    for index, note in notes.items():
        yield _prose("note", [Word(f"{references[index]}　{characters[index].text}　{note}")], sheet)


def _kakikudashi(characters: Sequence[Character], sheet: Sheet) -> Iterator[Paragraph]:
    transduce(characters)  # So that an error counts from the start of the text, not of its line.
    if sheet.has_kanbun:
        yield _prose("heading", [Word("【書き下し文】")], sheet)
    for line in lines(characters):
        words = list(kakikudashi_words(characters[line.start : line.stop]))
        if not sheet.has_room_for("furigana"):
            words = [word._replace(furigana="") for word in words]
        paragraph = _prose("kakikudashi", words, sheet)
        yield _rules("kakikudashi", len(paragraph.columns)) if words and "kakikudashi" in sheet.blanks else paragraph


def _glosses(content: Content, sheet: Sheet) -> Iterator[Paragraph]:
    yield _prose("heading", [Word(f"【語釈】{MACHINE_OUTPUT}")], sheet)
    is_blank = "glosses" in sheet.blanks
    for gloss in content.glosses:
        entry = f"○{gloss.text}{'' if is_blank else gloss.explanation}"
        yield replace(_prose("glosses", [Word(_joined_repeat_marks(entry))], sheet), ruled=is_blank)


def _translation(content: Content, sheet: Sheet) -> Iterator[Paragraph]:
    is_blank = "translation" in sheet.blanks
    yield _prose("heading", [Word(f"【現代語訳】{'' if is_blank else MACHINE_OUTPUT}")], sheet)
    for line in (content.japanese if is_blank else content.translation).strip().splitlines():
        if is_blank and line.strip():
            yield _rules("translation", math.ceil(_ROOM_TO_TRANSLATE * len(line) / column_length("translation", sheet)))
        else:
            yield _prose("translation", [Word(line)], sheet)


def _rules(part: str, count: int) -> Paragraph:
    return Paragraph(part, [Column() for _ in range(count)], ruled=True)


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


def paginate(content: Content, sheet: Sheet) -> list[list[PlacedColumn]]:
    """The pages of a handout, each with its columns from right to left."""
    pages: list[list[PlacedColumn]] = [[]]
    edge = sheet.width - sheet.margin
    for paragraph in compose(content, sheet):
        size, width = (length * sheet.size for length in STYLES[paragraph.part])
        # A heading needs room for a column after it.
        needed = width + (STYLES["kakikudashi"].width * sheet.size if paragraph.part == "heading" else 0)
        for column in paragraph.columns:
            if edge - needed < sheet.margin:
                pages.append([])
                edge = sheet.width - sheet.margin
            pages[-1].append(PlacedColumn(paragraph, list(visible_runs(column, sheet)), edge - width / 2, size))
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
