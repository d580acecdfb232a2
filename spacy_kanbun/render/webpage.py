"""The handout as one HTML file that needs no other, and no script."""

from html import escape

from .content import Content
from .markup import asset, column_css, runs_html
from .pages import PlacedColumn, document_title, paginate
from .sheet import Sheet

_SWITCHES = {
    "kaeriten": "返り点",
    "okurigana": "送り仮名",
    "furigana": "振り仮名",
    "order": "読む順",
    "kakikudashi": "書き下し文",
    "glosses": "語釈",
    "translation": "現代語訳",
}


def write(content: Content, sheet: Sheet) -> bytes:
    pages = paginate(content, sheet)
    switches = "".join(
        f'<label><input type="checkbox" id="{layer}" checked> {name}</label>'
        for layer, name in _SWITCHES.items()
        if sheet.shows(layer)
    )
    body = "\n".join(_page(page, number if len(pages) > 1 else 0) for number, page in enumerate(pages, 1))
    # A page a little shorter than the paper cannot spill onto another by rounding.
    return f"""<!DOCTYPE html>
<html lang="ja">
<head>
<meta charset="utf-8">
<title>{escape(document_title(content, sheet))}</title>
<style>
@page {{ size: {sheet.width:.2f}pt {sheet.height:.2f}pt; margin: 0; }}
.page {{ width: {sheet.width:.2f}pt; height: {sheet.height - 1:.2f}pt; }}
.kanbun-column {{ top: {sheet.margin:.2f}pt; bottom: {sheet.margin:.2f}pt; }}
{column_css()}{asset("page.css")}</style>
</head>
<body>
<nav>{switches}</nav>
{body}
</body>
</html>
""".encode()


def _page(columns: list[PlacedColumn], number: int) -> str:
    content = "\n".join(
        f'<div class="kanbun-column {column.paragraph.part}{" ruled" * column.paragraph.ruled}" '
        f'style="left:{column.x:.2f}pt;font-size:{column.size:g}pt">{runs_html(column.runs)}</div>'
        for column in columns
    )
    folio = f'<div class="folio">{number}</div>' if number else ""
    return f'<section class="page">\n{content}{folio}</section>'
