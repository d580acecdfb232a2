"""What the LaTeX notations share: escaping, notes, and reading commands with their arguments."""

import re
from collections.abc import Sequence
from typing import ClassVar

from ..kundoku.kunten import Character, Note, plain_text
from .inline import LABEL, InlineWriter, labelled, unlabelled
from .notation import Finder
from .source import Source

_NAMED = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}
_CONTROL_CLASS = "\x00-\x09\x0b-\x1f\x7f-\x9f"
_ESCAPES = str.maketrans(
    {
        **{char: "\\" + char for char in "#$%&_{} "},
        **{char: f"\\{name}{{}}" for char, name in _NAMED.items()},
        # Bare, these would open or close an optional argument.
        **{char: f"{{{char}}}" for char in "[]()*"},
        **dict.fromkeys(re.findall(f"[{_CONTROL_CLASS}]", "".join(map(chr, range(0xA0)))), ""),
        "\n": "\\\\{}",
    }
)
_SYMBOLS = {**{name: char for char, name in _NAMED.items()}, **{char: char for char in "#$%&_{} "}}
_LAYOUT = frozenset(
    ["noindent", "leavevmode", "relax", "scriptsize", "small", "large", "Large", "LARGE", "huge", "Huge"]
)

_TOKEN = re.compile(
    r"\\(?P<command>[A-Za-z]++|グ?振り|送り|返り|.|$)(?:(?<=[A-Za-z])[ \t]*+)?"
    r"|(?P<blank_line>\n(?:[ \t\r]*+\n)++)|%[^\n]*+(?:\n(?![ \t\r]*+\n))?|[{}\n\r]|[ \t]++",
    re.DOTALL,
)
_GROUP = r"\{(?:[^{}\\]|\\.)*+\}"
for _ in range(3):
    _GROUP = rf"\{{(?:[^{{}}\\]|\\.|{_GROUP})*+\}}"
_ARGUMENTS = {
    "{": re.compile(rf"\s*+({_GROUP})", re.DOTALL),
    **{
        pair[0]: re.compile(rf"({re.escape(pair[0])}(?:[^{{}}\\{re.escape(pair)}]|\\.|{_GROUP})*+{re.escape(pair[1])})")
        for pair in ("[]", "<>", "()")
    },
}
_BODY = re.compile(r"^[^%\n]*?\\begin\{document\}", re.MULTILINE)
_LABELLED = re.compile(LABEL)
_CONTROL = re.compile(f"[{_CONTROL_CLASS}]")

Span = tuple[int, int]


def escape(text: str) -> str:
    return text if text.isalpha() else text.translate(_ESCAPES)


def _control_characters(characters: Sequence[Character]) -> list[Character]:
    return [c for c in characters if c.text < "\xa0" and _CONTROL.match(c.text)]


NO_CONTROLS: dict[str, Finder] = {"tabs and other control characters": _control_characters}


class TexReader:
    """Reads LaTeX, handing each of the package's commands to the method that `commands` names."""

    commands: ClassVar[dict[str, str]]
    # Commands that stand for a text, such as a combined mark.
    symbols: ClassVar[dict[str, str]]

    def __init__(self, source: Source) -> None:
        self.source = source
        self.position = 0
        self.end = len(source.text)

    @classmethod
    def read(cls, source: Source) -> None:
        body = _BODY.search(source.text)
        if body:
            source.skipped.add("the preamble")
        cls(source).read_span((body.end() if body else 0, len(source.text)))

    def read_span(self, span: Span) -> None:
        source, text = self.source, self.source.text
        outer = self.position, self.end
        self.position, self.end = span
        while match := _TOKEN.search(text, self.position, self.end):
            if match.start() > self.position:
                source.add_text(text[self.position : match.start()], self.position)
            self.position = match.end()
            if match.lastgroup == "command":
                self._command(match["command"], match.start())
            elif match.lastgroup == "blank_line" and not source.at_line_start:
                source.add_text("\n", match.start())
        if self.end > self.position:
            source.add_text(text[self.position : self.end], self.position)
        self.position, self.end = outer

    def _command(self, name: str, offset: int) -> None:
        source = self.source
        if method := self.commands.get(name):
            getattr(self, method)(offset)
        elif symbol := _SYMBOLS.get(name) or self.symbols.get(name):
            source.add_text(symbol, offset)
        elif name in ("par", "\\"):
            self.optional("[")
            source.add_text("\n", offset)
        elif name == "footnote":
            text = self.text_of(self.required(offset))
            source.add_note(*(unlabelled(text) if _LABELLED.match(text) else ("note", text)))
        elif name in ("shortstack", "tagyobox"):
            self.optional("[")
            source.add_note("warichu", self.text_of(self.required(offset)))
        elif name in ("begin", "end"):
            self._environment(name, offset)
        elif name not in _LAYOUT:
            source.add_fault(offset, f"\\{name} is not a command of this notation", "Remove it")

    def _environment(self, command: str, offset: int) -> None:
        if (name := self.text_of(self.required(offset))) != "document":
            self.source.skipped.add(f"the environment {name}")
        while command == "begin" and self.source.text.startswith(("{", "["), self.position):
            if not (self.optional("[") or self.optional("{")):
                break

    def optional(self, opener: str) -> Span | None:
        """Pass over an argument in these brackets, if one follows. Returns where its content is."""
        if match := _ARGUMENTS[opener].match(self.source.text, self.position, self.end):
            self.position = match.end()
            return match.start(1) + 1, match.end() - 1
        return None

    def required(self, offset: int) -> Span:
        if span := self.optional("{"):
            return span
        mend = "Add { or }, and nest braces four deep at most"
        self.source.add_fault(offset, "This command lacks an argument, or a brace is not closed", mend)
        self.position = self.end
        return self.end, self.end

    def text_of(self, span: Span | None) -> str:
        """An argument as plain text."""
        text = self.source.text[span[0] : span[1]] if span else ""
        if not span or not text or text.isalpha():
            return text
        inner = Source(text)
        type(self)(inner).read_span((0, len(text)))
        for error in inner.faults:
            self.source.add_fault(span[0], error.cause, error.mend)
        return plain_text(inner.characters)


class TexWriter(InlineWriter):
    syntax = re.compile("[" + re.escape("".join(map(chr, _ESCAPES))) + "]")
    # Sets the lines of a 割注, which are parted by \\.
    warichu: ClassVar[str]

    def escape(self, text: str) -> str:
        if text[0] != "\n":
            return escape(text)
        return ("\\par\n" if len(self.characters) > 1 else "\\leavevmode\\par\n") + text[1:]

    def note(self, note: Note) -> str:
        if note.kind == "warichu":
            return self.warichu % escape(note.text)
        needs_label = note.kind != "note" or _LABELLED.match(note.text)
        return f"\\footnote{{{escape(labelled(note) if needs_label else note.text)}}}"
