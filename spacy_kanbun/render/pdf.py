"""The handout as a PDF, drawn by Typst, which finds the installed fonts and embeds what is used of them."""

import json
import re
from collections.abc import Iterator

import typst

from .columns import HEADROOM
from .content import Content
from .markup import asset
from .pages import FONTS, PlacedColumn, document_title, paginate
from .sheet import Sheet

_MISSING_GLYPH = re.compile(r'the text `?"(?:\\u\{([0-9a-f]+)\}|(.)).*could not be displayed')


def write(content: Content, sheet: Sheet) -> bytes:
    data = {
        "title": document_title(content, sheet),
        "width": sheet.width,
        "height": sheet.height,
        "fonts": FONTS,
        "pages": [[mark for column in page for mark in _marks(column, sheet)] for page in paginate(content, sheet)],
    }
    try:
        # PDF/A refuses a character that no font has, where a plain PDF would print an empty box.
        return typst.compile(
            asset("handout.typ").encode(), sys_inputs={"data": json.dumps(data)}, pdf_standards=["a-2b"], pdf_tags=False
        )
    except typst.TypstError as error:
        if missing := _MISSING_GLYPH.search(error.message):
            char = missing[2] or chr(int(missing[1], 16))
            raise ValueError(
                f"No installed font has the character {char} (U+{ord(char):04X}), so the PDF cannot show it. Install "
                "one (Noto Serif CJK JP for Japanese, IPAmjMincho for rare kanji), or make an HTML or Word handout."
            ) from None
        raise ValueError(f"The PDF could not be made: {error.message}. Make an HTML or Word handout.") from None


def _marks(column: PlacedColumn, sheet: Sheet) -> Iterator[tuple[str, str, float, float, float]]:
    """Each thing to draw: its kind, its text, and the left, top and side of its square in points."""
    em = column.size
    if column.paragraph.ruled:
        top = sheet.margin + HEADROOM * em
        yield "rule", "", column.x - 0.9 * em, top, sheet.height - sheet.margin - top
    for run in column.runs:
        kind = "title" if column.paragraph.part == "title" else run.kind
        left = column.x + (run.x - run.size / 2) * em
        for position, glyph in enumerate(run.glyphs):
            if not glyph.isspace():
                yield kind, glyph, left, sheet.margin + (run.y + position * run.step) * em, run.size * em
