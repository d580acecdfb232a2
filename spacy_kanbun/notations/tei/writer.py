"""Writing TEI: a paragraph for each line, and a `w` for each character that has kunten."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from ...kundoku.kunten import Character, Note
from ..inline import InlineWriter
from ..notation import Line
from ..signs import TATETEN, TO_KANBUN_BLOCK

TAXONOMY = "kunten"
FLAGS = {
    "silent": "置き字",
    "in_kana": "Written in kana in the 書き下し文",
    "twice": "再読文字",
    "pause": "Followed by a comma in the 書き下し文",
    "compound": "Read on into the next character",
}
_CATEGORIES = "".join(
    f'<category xml:id="{name}"><catDesc>{text}</catDesc></category>\n' for name, text in FLAGS.items()
)
_HEAD = f"""<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader>
<fileDesc>
<titleStmt><title>漢文</title></titleStmt>
<publicationStmt><p>Unpublished</p></publicationStmt>
<sourceDesc><p>Written by ja-kanbun</p></sourceDesc>
</fileDesc>
<encodingDesc><classDecl><taxonomy xml:id="{TAXONOMY}">
{_CATEGORIES}</taxonomy></classDecl></encodingDesc>
</teiHeader>
<text><body>
"""
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "<lb/>"}
_SYNTAX = re.compile('[&<>"\x00-\x08\x0a-\x1f\ud800-\udfff\ufffe\uffff]')


def write(lines: Iterable[Line]) -> Iterator[str]:
    writer = _Writer()
    yield _HEAD
    line = None
    for line in lines:
        yield f"<p>{writer.line(line.characters)}</p>\n"
    ending = "<p/>\n" if line is None else "<lb/>\n" if line.has_break else ""
    yield ending + "</body></text>\n</TEI>\n"


def _escape(text: str) -> str:
    """XML has no way to write a control character, so a `g` names it."""
    if text.isalpha():
        return text
    return _SYNTAX.sub(lambda match: _ENTITIES.get(match[0]) or f'<g n="U+{ord(match[0]):04X}"/>', text)


class _Writer(InlineWriter):
    syntax = _SYNTAX

    def __init__(self) -> None:
        super().__init__()
        self._ids = count(1)

    def escape(self, text: str) -> str:
        return _escape(text.removeprefix("\n"))

    @staticmethod
    def has_kunten(character: Character) -> object:
        return InlineWriter.has_kunten(character) or _has_flag(character)

    def open_ruby(self, start: int, end: int, earliest: int) -> str:
        return "<ruby><rb>" if start < end else ""

    def annotate(self, text: str, index: int, furigana: str, grouped: bool) -> str:
        character = self.characters[index]
        right = furigana and f"<rt>{_escape(furigana)}</rt>"
        ruby = "" if grouped else right
        if character.second_reading:
            ruby += f'<rt place="left">{_escape(character.second_reading)}</rt>'
        if ruby:
            text = f"<ruby><rb>{text}</rb>{ruby}</ruby>"
        if character.okurigana:
            text += f"<add>{_escape(character.okurigana)}</add>"
        attributes = marks = ""
        if character.tateten:
            marks = f"<metamark>{TATETEN}</metamark>"
        if character.kaeriten:
            name, sign = f"w{next(self._ids)}", _escape(character.kaeriten.translate(TO_KANBUN_BLOCK))
            attributes = f' xml:id="{name}"'
            marks += f'<metamark function="transposition" target="#{name}" place="margin-left">{sign}</metamark>'
        if _has_flag(character):
            attributes += ' ana="' + " ".join([f"#{flag}" for flag in FLAGS if getattr(character, flag)]) + '"'
        text = f"<w{attributes}>{text}</w>{marks}"
        return f"{text}</rb>{right}</ruby>" if grouped else text

    def kutoten(self, mark: str) -> str:
        return f'<pc type="supplied">{_escape(mark)}</pc>'

    def note(self, note: Note) -> str:
        name = re.sub(r"\W", "_", note.kind)
        kind = "" if name == "note" else f' type="{name}"'
        return f"<note{kind}>{_escape(note.text)}</note>"


def _has_flag(character: Character) -> bool:
    return character.silent or character.in_kana or character.twice or character.pause or character.compound
