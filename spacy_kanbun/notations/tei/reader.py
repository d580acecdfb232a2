"""Reading TEI, whole or a fragment. No entity is expanded and nothing is fetched."""

import re
from dataclasses import dataclass
from typing import NoReturn
from xml.parsers import expat

from ...kundoku.marks import MARKS
from ..gaiji import UNKNOWN, resolve
from ..inline import is_kana
from ..signs import FROM_KANBUN_BLOCK, TATETEN
from ..source import NotationError, Source
from .writer import FLAGS, TAXONOMY

_LINES = frozenset(["p", "l", "ab", "head", "item", "byline", "trailer"])
_ASIDES = frozenset(["teiHeader", "facsimile", "standOff", "sourceDoc", "fw", "rp"])
# The variants that are not the text to read stay as notes.
_VARIANTS = {"del": None, "rdg": None, "sic": "choice", "orig": "choice", "abbr": "choice"}
_COLLECTED = frozenset(["rt", "add", "metamark", "note", "g", "supplied_pc", "variant", "aside"])
_STRUCTURE = frozenset(["TEI", "text", "body", "w", "ruby", "rb", "lb", "pc", "c", "choice", "gap"]) | _LINES
_COMMONEST = frozenset(["w", "ruby", "rb", "rt", "add", "metamark"])
_WARICHU = re.compile("wari|割")
_INDENT = re.compile(r"[ \t]*+\n[ \t\n]*+")
_PROLOG = re.compile(r"\s*<(?:\?xml|!DOCTYPE)")


@dataclass(slots=True)
class _Element:
    name: str
    attributes: dict[str, str]
    first_character: int


def read(source: Source) -> None:
    _Reader(source).run()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.characters = source.characters
        self.open: list[_Element] = []
        self.words: dict[str, range] = {}
        self.open_series: set[str] = set()
        # The element whose text is an annotation, not part of the text, as its depth.
        self.collecting = 0
        self.pending: list[str] = []
        self.pending_offset = 0
        self.break_is_due = self.is_own_file = False
        self.is_fragment = not _PROLOG.match(source.text)
        # By the parser's line numbers, which count from 1 and include the line that wraps a fragment.
        self.line_starts = [0] * (2 + self.is_fragment) + [
            match.end() for match in re.finditer("\r\n?|\n", source.text)
        ]
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = self.start
        parser.EndElementHandler = self.end
        parser.CharacterDataHandler = self.data
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self.refuse_entity

    def run(self) -> None:
        text = f"<text>\n{self.source.text}</text>" if self.is_fragment else self.source.text
        try:
            self.parser.Parse(text.encode(errors="surrogatepass"), True)
        except expat.ExpatError as error:
            offset = self.offset()
            self.source.add_fault(offset, f"This is not well-formed XML: {expat.ErrorString(error.code)}", "Correct it")
        except NotationError as error:
            self.source.faults.append(error)

    def offset(self) -> int:
        """Where the parser is, or where it failed."""
        return self.line_starts[self.parser.CurrentLineNumber] + self.parser.CurrentColumnNumber

    def refuse_entity(self, name: str, *_: object) -> NoReturn:
        raise self.source.error_at(self.offset(), f"The entity {name} is not expanded", "Write out its text")

    def data(self, text: str) -> None:
        if not self.pending and not self.collecting:
            self.pending_offset = self.offset()
        self.pending.append(text)

    def take_pending(self) -> str:
        text = "".join(self.pending)
        self.pending.clear()
        return _INDENT.sub("", text) if "\n" in text else text

    def flush_text(self) -> None:
        indent = _INDENT.match("".join(self.pending)) if self.pending[0] < "!" else None
        if text := self.take_pending():
            self.add_text(text, self.pending_offset + (indent.end() if indent else 0))

    def add_text(self, text: str, offset: int) -> None:
        if self.break_is_due:
            if not text.strip(" \t"):
                return
            self.add_break()
        self.source.add_text(text, offset)

    def add_break(self) -> None:
        self.source.add_text("\n", self.offset())
        self.break_is_due = False
        self.open_series.clear()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.collecting:
            self.start_in_annotation(tag, attributes)
            return
        if self.pending:
            self.flush_text()
        name = tag if tag in _COMMONEST else self.role(tag.rpartition(":")[2], attributes)
        if name in _LINES and self.break_is_due:
            self.add_break()
        if name in _COLLECTED:
            self.collecting, self.pending_offset = len(self.open) + 1, self.offset()
        elif name not in _STRUCTURE:
            self.source.skipped.add(f"<{name}>")
        self.open.append(_Element(name, attributes, len(self.characters) + self.break_is_due))

    def role(self, name: str, attributes: dict[str, str]) -> str:
        kind = attributes.get("type")
        parent = self.open[-1].name if self.open else ""
        if name == "seg" and kind in ("ruby", "rb", "rt", "rp"):
            name = kind
        if name == "pc" and kind == "supplied":
            return "supplied_pc"
        if name in _VARIANTS and _VARIANTS[name] in (None, parent):
            attributes["type"] = name
            return "variant"
        if name in _ASIDES:
            attributes["type"] = name
            return "aside"
        return name

    def start_in_annotation(self, tag: str, attributes: dict[str, str]) -> None:
        self.open.append(_Element("", attributes, 0))
        if tag == "lb" or attributes.get("unit") == "wrb":
            # Kept apart from the line breaks that only indent the source.
            self.pending.append("\ufffe")
        elif tag == "g" and "n" in attributes:
            self.pending.append(_glyph(attributes))
        elif tag == "taxonomy" and attributes.get("xml:id") == TAXONOMY:
            self.is_own_file = True

    def end(self, tag: str) -> None:
        depth = len(self.open)
        element = self.open.pop()
        if depth == self.collecting:
            self.collecting = 0
            getattr(self, element.name)(self.take_pending().replace("\ufffe", "\n"), element)
        elif not self.collecting:
            if self.pending:
                self.flush_text()
            if element.name == "w":
                self.end_word(element)
            elif element.name in _LINES:
                self.break_is_due = True
            elif element.name == "lb":
                self.line_beginning(element)
            elif element.name == "gap":
                self.add_text("〓", self.offset())

    def end_word(self, element: _Element) -> None:
        word = range(element.first_character, len(self.characters))
        if word and "xml:id" in element.attributes:
            self.words["#" + element.attributes["xml:id"]] = word
        if word and "ana" in element.attributes:
            for flag in element.attributes["ana"].replace("#", "").split():
                if flag in FLAGS:
                    setattr(self.characters[-1], flag, True)

    def line_beginning(self, element: _Element) -> None:
        """A line of the page may end in the middle of a return; the text then goes on."""
        last = self.characters[-1] if self.characters else None
        is_waiting = self.open_series or (last and (last.tateten or last.kaeriten.endswith("レ")))
        if self.break_is_due:
            self.add_break()
        elif is_waiting or element.attributes.get("break") == "no":
            self.source.skipped.add("<lb> inside a word or a return")
        elif not self.source.at_line_start:
            self.add_break()

    def rt(self, text: str, element: _Element) -> None:
        if element.attributes.get("place") == "left":
            self.source.add_left_ruby(text, self.pending_offset)
        else:
            self.source.add_furigana(text, self.open[-1].first_character if self.open else -1, self.pending_offset)

    def add(self, text: str, element: _Element) -> None:
        if not (
            is_kana(text) or (self.open and self.open[-1].name == "w") or "okuri" in element.attributes.get("type", "")
        ):
            self.source.skipped.add("<add>")
            self.add_text(text, self.pending_offset)
        elif element.attributes.get("place") == "left":
            self.source.add_left_ruby(text, self.pending_offset)
        else:
            self.source.add_okurigana(text, self.pending_offset)

    def metamark(self, text: str, element: _Element) -> None:
        sign = text.strip().translate(FROM_KANBUN_BLOCK)
        mark = MARKS.get(sign)
        if not mark and TATETEN not in sign and element.attributes.get("function") != "transposition":
            self.source.add_note("metamark", text)
            return
        if mark and mark.series:
            (self.open_series.add if mark.stop else self.open_series.discard)(mark.series)
        word = self.words.get(element.attributes.get("target", ""))
        if not word:
            self.source.add_kaeriten(sign, self.pending_offset)
            return
        members = self.characters[word.start : word.stop]
        # A word that is returned to is a compound, whose mark stands on its first character.
        if is_compound := members[0].tateten or bool(mark and mark.stop):
            for member in members[:-1]:
                member.tateten = True
        self.source.add_kaeriten(sign, self.pending_offset, members[0 if is_compound else -1])

    def note(self, text: str, element: _Element) -> None:
        kind = element.attributes.get("type", "note")
        is_warichu = _WARICHU.search(kind + element.attributes.get("rend", ""))
        self.source.add_note("warichu" if is_warichu else kind, text)

    variant = note

    def aside(self, text: str, element: _Element) -> None:
        if not self.is_own_file and element.attributes["type"] != "rp":
            self.source.skipped.add(f"<{element.attributes['type']}>")

    def supplied_pc(self, text: str, element: _Element) -> None:
        if self.source.at_line_start:
            self.add_text(text, self.pending_offset)
        else:
            self.characters[-1].kutoten = text

    def g(self, text: str, element: _Element) -> None:
        self.add_text(text or _glyph(element.attributes), self.pending_offset)
        if "ref" in element.attributes:
            self.source.add_note("gaiji", element.attributes["ref"])


def _glyph(attributes: dict[str, str]) -> str:
    code = attributes.get("n", "")
    return chr(int(code[2:], 16)) if re.fullmatch(r"U\+00[01][0-9A-F]", code) else resolve(code) if code else UNKNOWN
