"""The handout as a Word file: vertical text with real ruby, in named styles that a teacher can change.

Word can set nothing on the left of a character, so second readings and order numbers stand in narrow
paragraphs of their own beside the column. The text is therefore broken into columns here; prose is left to flow.
"""

import math
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import groupby
from typing import NamedTuple
from xml.sax.saxutils import escape

import docx
from docx.blkcntnr import BlockItemContainer
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Pt

from .cells import HALF, RIGHT_LANE, Run, printed
from .columns import HEADROOM
from .content import Content
from .pages import NAME_FIELD, STYLES, Paragraph, column_length, compose, visible_runs
from .sheet import Sheet

_FONT = "ＭＳ 明朝"
_SPACE = "　"
# Wider than on the other handouts: a font with tall lines pushes its ruby outwards.
_COLUMN_WIDTH = 2.2
_LANE_WIDTH = 0.55
# Subscript keeps a full-size line, so ruby that runs on beside a mark stays in its lane. Narrowed to half an em.
_MARK_FORMAT = '<w:w w:val="86"/><w:vertAlign w:val="subscript"/>'
_REFERENCE_FORMAT = _MARK_FORMAT.replace("subscript", "superscript")
_CIRCLED = "○" + "".join(map(chr, [*range(0x2460, 0x2474), *range(0x3251, 0x3260), *range(0x32B1, 0x32C0)]))
_STYLE_NAMES = {
    "title": "題",
    "kanbun": "訓読文",
    "lane": "左傍",
    "margin": "欄外",
    "heading": "小見出し",
    "note": "注",
    "kakikudashi": "書き下し文",
    "japanese": "本文",
    "glosses": "語釈",
    "translation": "現代語訳",
}


class _Stretch(NamedTuple):
    """Text of one format within the column, from `top` to `end` in ems."""

    format: str
    text: str
    top: float
    end: float


def write(content: Content, sheet: Sheet) -> bytes:
    document = docx.Document()
    writer = _Writer(sheet)
    writer.set_up(document)
    body = [xml for paragraph in compose(content, sheet, inline=True) for xml in writer.paragraphs(paragraph)]
    end_of_body = document.element.body.sectPr
    for xml in body:
        end_of_body.addprevious(_element(xml))
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _element(xml: str) -> BaseOxmlElement:
    return parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>")[0]


def _set_margin_text(margin: BlockItemContainer, align: str, content: str) -> None:
    empty = margin.paragraphs[0]._p
    empty.getparent().replace(empty, _element(_paragraph("margin", content, f'<w:jc w:val="{align}"/>')))


def _run(text: str, properties: str = "") -> str:
    if not text:
        return ""
    # The hint keeps signs such as ① upright.
    properties = f'<w:rFonts w:hint="eastAsia"/>{properties}'
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def _paragraph(style: str, content: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="Kanbun-{style}"/>{properties}</w:pPr>{content}</w:p>'


class _Writer:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet

    def _twips(self, ems: float) -> int:
        return round(ems * self.sheet.size * 20)

    def _half_points(self, ems: float) -> int:
        return round(ems * self.sheet.size * 2)

    def set_up(self, document: Document) -> None:
        sheet, section = self.sheet, document.sections[0]
        section.page_width, section.page_height = Pt(sheet.width), Pt(sheet.height)
        section.orientation = WD_ORIENT.LANDSCAPE if sheet.width > sheet.height else WD_ORIENT.PORTRAIT
        section.left_margin = section.right_margin = section.top_margin = Pt(sheet.margin)
        # Spare length, so that a column that has been edited need not wrap at once.
        section.bottom_margin = Pt(sheet.margin * 0.6)
        section.header_distance = Pt(sheet.margin / 2)
        section.footer_distance = Pt(sheet.margin / 5)
        field = '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
        _set_margin_text(section.footer, "center", field)
        if sheet.blanks:
            _set_margin_text(section.header, "right", _run(NAME_FIELD))
        grid = section._sectPr.find(qn("w:docGrid"))
        grid.addprevious(_element('<w:textDirection w:val="tbRl"/>'))
        document.core_properties.title = printed(sheet.title)[:255]
        document.core_properties.author = document.core_properties.comments = ""
        for style in self._styles():
            document.styles.element.append(_element(style))

    def _styles(self) -> Iterator[str]:
        own = {"kanbun": (1, _COLUMN_WIDTH), "lane": (HALF, _LANE_WIDTH)}
        own["margin"] = (10 / self.sheet.size, 12 / self.sheet.size)
        for part, (size, width) in (STYLES | own).items():
            indent = 0 if part in own else self._twips(HEADROOM * size)
            yield (
                f'<w:style w:type="paragraph" w:customStyle="1" w:styleId="Kanbun-{part}">'
                f'<w:name w:val="{_STYLE_NAMES[part]}"/><w:qFormat/><w:pPr>{"<w:keepNext/>" * (part == "heading")}'
                '<w:widowControl w:val="0"/><w:autoSpaceDE w:val="0"/><w:autoSpaceDN w:val="0"/>'
                '<w:snapToGrid w:val="0"/>'
                f'<w:spacing w:after="0" w:line="{self._twips(width)}" w:lineRule="exact"/><w:ind w:left="{indent}"/>'
                '<w:textAlignment w:val="baseline"/></w:pPr>'
                f'<w:rPr><w:rFonts w:ascii="{_FONT}" w:eastAsia="{_FONT}" w:hAnsi="{_FONT}"/>'
                f'{"<w:b/>" * (part == "title")}<w:sz w:val="{self._half_points(size)}"/>'
                '<w:lang w:val="ja-JP" w:eastAsia="ja-JP"/></w:rPr></w:style>'
            )

    def paragraphs(self, paragraph: Paragraph) -> Iterator[str]:
        if paragraph.part == "kanbun":
            for column in paragraph.columns:
                runs = list(visible_runs(column, self.sheet))
                if not self.sheet.shows("kaeriten"):
                    # Spaces in the marks' own format take exactly their room, whatever that is in this program.
                    runs += [r._replace(text=_SPACE * len(r.text)) for r in column.runs() if r.kind == "kaeriten"]
                yield from self._column(sorted(runs, key=lambda run: run.y))
        elif paragraph.ruled:
            end = self._twips(column_length("kanbun", self.sheet))
            tabs = f'<w:tabs><w:tab w:val="left" w:leader="dot" w:pos="{end}"/></w:tabs>'
            prompt = _run(printed("".join(word.text for word in paragraph.words)))
            for text in [prompt, *[""] * (len(paragraph.columns) - 1)]:
                yield _paragraph(paragraph.part, f"{text}<w:r><w:tab/></w:r>", tabs)
        else:
            size, furigana = STYLES[paragraph.part].size, self.sheet.shows("furigana")
            words = (self._ruby(_run(printed(w.text)), printed(w.furigana) * furigana, size) for w in paragraph.words)
            yield _paragraph(paragraph.part, "".join(words))

    def _ruby(self, base: str, kana: str, size: float, align: str = "center") -> str:
        if not kana.strip(_SPACE):
            return base
        small = self._half_points(size / 2)
        # LibreOffice would carry the previous run's format into the ruby.
        plain = f'<w:w w:val="100"/><w:position w:val="0"/><w:sz w:val="{small}"/><w:vertAlign w:val="baseline"/>'
        return (
            f'<w:r><w:ruby><w:rubyPr><w:rubyAlign w:val="{align}"/><w:hps w:val="{small}"/>'
            f'<w:hpsRaise w:val="{self._half_points(size) - 2}"/><w:hpsBaseText w:val="{self._half_points(size)}"/>'
            f'<w:lid w:val="ja-JP"/></w:rubyPr><w:rt>{_run(kana, plain)}</w:rt>'
            f"<w:rubyBase>{base}</w:rubyBase></w:ruby></w:r>"
        )

    def _column(self, runs: list[Run]) -> Iterator[str]:
        right = [run for run in runs if run.x >= RIGHT_LANE]
        left = [run for run in runs if run.x <= -RIGHT_LANE]
        body = [run for run in runs if abs(run.x) < RIGHT_LANE]
        kana = {
            math.floor(run.y / HALF + 0.01) + position: glyph
            for run in right
            for position, glyph in enumerate(run.glyphs)
        }
        content = []
        top = min((run.y for run in body), default=0)
        for stretch in self._stretches(body, top, (max(kana, default=0) + 1) * HALF if kana else 0):
            slots = range(round(stretch.top / HALF), round(stretch.end / HALF))
            over = "".join(kana.get(slot, _SPACE) for slot in slots).rstrip(_SPACE)
            content.append(self._ruby(_run(stretch.text, stretch.format), over, 1, "left"))

        lanes = [[run for run in left if (run.x < -1.2) == outer] for outer in (False, True)]
        while lanes and not lanes[-1]:
            lanes.pop()
        keep = "<w:keepNext/>"
        after = f'<w:spacing w:after="{self._twips((2 - len(lanes)) * _LANE_WIDTH)}"/>'
        indent = f'<w:ind w:left="{self._twips(top)}"/>'
        yield _paragraph("kanbun", "".join(content), (keep if lanes else after) + indent)
        for lane in lanes:
            stops = "".join(f'<w:tab w:val="left" w:pos="{self._twips(run.y)}"/>' for run in lane)
            tabs = f"<w:tabs>{stops}</w:tabs>" if lane else ""
            yield _paragraph("lane", self._lane(lane), tabs + after if lane is lanes[-1] else keep + tabs)

    def _lane(self, runs: list[Run]) -> str:
        content, end = "", -1.0
        for run in runs:
            text = run.text
            if run.kind == "order":
                text = _CIRCLED[int(text or 0)] if int(text or 0) < len(_CIRCLED) else text
            content += "<w:r><w:tab/></w:r>" * (run.y > end + 0.01) + _run(text)
            end = run.y + HALF * len(run.glyphs)
        return content

    def _stretches(self, runs: list[Run], top: float, length: float) -> Iterator[_Stretch]:
        """The runs one after another, with spaces between. A kanji shares one stretch with the plain text below it."""
        pending = None
        for stretch in self._spaced(runs, top, length):
            if pending and not pending.format and not stretch.format and not stretch.text[0].isalnum():
                pending = pending._replace(text=pending.text + stretch.text, end=stretch.end)
                continue
            if pending:
                yield pending
            pending = stretch
        if pending:
            yield pending

    def _spaced(self, runs: list[Run], top: float, length: float) -> Iterator[_Stretch]:
        for y, group in groupby(runs, key=lambda run: run.y):
            yield from self._spaces(top, y)
            stretch = self._stretch(list(group))
            yield stretch
            top = stretch.end
        yield from self._spaces(top, length)

    def _spaces(self, top: float, end: float) -> Iterable[_Stretch]:
        whole, half = divmod(max(0, round((end - top) / HALF)), 2)
        if whole:
            yield _Stretch("", _SPACE * whole, top, top + whole)
        if half:
            yield _Stretch(_MARK_FORMAT, _SPACE, top + whole, top + whole + HALF)

    def _stretch(self, runs: list[Run]) -> _Stretch:
        run = runs[0]
        end = max(run.end for run in runs)
        if run.kind == "warichu":
            count = round((end - run.y) / HALF)
            sides = {side.x > 0: side.text + _SPACE * (count - len(side.glyphs)) for side in runs}
            text = sides.get(True, _SPACE * count) + sides.get(False, _SPACE * count)
            return _Stretch(f'<w:eastAsianLayout w:id="{run.source + 1}" w:combine="1"/>', text, run.y, end)
        if run.kind == "kaeriten":
            return _Stretch(_MARK_FORMAT, run.text, run.y, end)
        if run.kind == "tateten":
            # Raised from the baseline, which lies left of the column's axis, to the axis.
            centred = f'<w:position w:val="{self._half_points(0.19)}"/><w:sz w:val="{self._half_points(HALF)}"/>'
            return _Stretch(centred, run.text, run.y, end)
        if run.kind == "reference":
            return _Stretch(_REFERENCE_FORMAT, _full_width(run.text) if len(run.text) == 1 else "＊", run.y, end)
        return _Stretch("", _full_width(run.text), run.y, end)


def _full_width(text: str) -> str:
    """Word would turn ASCII on its side, and set it narrower than its square."""
    return "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in text)
