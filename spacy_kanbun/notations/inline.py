"""The reader and writer behind the notations that put kunten into running text.

Brackets, みんなで翻刻 and the Kanbun block define no escape, and only みんなで翻刻 has notes. All three
get the same two additions: a backslash makes the next sign text, and 《label：…》 is a note.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from ..kundoku.kunten import CLOSERS, Character, Note, is_kanbun, is_readable
from .notation import Line
from .signs import BLOCK_CLASS, KANA_CLASS, TATETEN
from .source import LEADING, Source

DASH_CLASS = r"\-‐—―ー－"
_LABELS = {"note": "注", "warichu": "割書", "gaiji": "外字"}
_KINDS = {label: kind for kind, label in _LABELS.items()}
_PRIVATE_KIND = "[a-z][a-z0-9_]{0,30}+"
LABEL = f"(?:{'|'.join(_KINDS)}|{_PRIVATE_KIND})："

ESCAPED = rf"\\(?:[^\w\s]|[_ー{KANA_CLASS}{BLOCK_CLASS}])"
ESCAPE_TOKEN = f"(?P<escaped>{ESCAPED})"
BLOCK_TOKEN = f"(?P<block_marks>[{BLOCK_CLASS}]+)"
KANA_TOKEN = f"(?P<kana>[{KANA_CLASS}]+)"
DASH_TOKEN = f"(?P<dash>[{DASH_CLASS}]+)"
NOTE_TOKEN = rf"(?P<labelled_note>《{LABEL}(?:{ESCAPED}|[^《》\n]|《[^《》\n]*+》)*+》)|(?P<unclosed_note>《{LABEL})"
SHARED_SYNTAX = rf"[\\{BLOCK_CLASS}]|《(?={LABEL})"
LONE_DASH = rf"(?<=[^\x00-\x7f{DASH_CLASS}{KANA_CLASS}])[{DASH_CLASS}](?![{DASH_CLASS}])"
FIRST_KANA = f"(?<=[^{KANA_CLASS}])[{KANA_CLASS}]"

is_kana = re.compile(f"[{KANA_CLASS}]+").fullmatch
_ESCAPED = re.compile(ESCAPED)
_NOTE_PARTS = re.compile(f"{ESCAPED}|《[^《》]*+》|（[^（）]*+）|｜")


def enclosed(opener: str, closer: str) -> str:
    """A pattern for a pair of brackets and what they hold, on one line."""
    return rf"{re.escape(opener)}(?:{ESCAPED}|[^{re.escape(opener + closer)}\n])*+{re.escape(closer)}"


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: match[0][1], text) if "\\" in text else text


def escapes(signs: str) -> dict[int, str]:
    """A table for `str.translate` that puts a backslash before these signs and itself."""
    return {ord(sign): "\\" + sign for sign in signs + "\\"}


def labelled(note: Note) -> str:
    """A note's text after its label, as in 割書：去声."""
    private = note.kind if re.fullmatch(_PRIVATE_KIND, note.kind) else _LABELS["note"]
    return f"{_LABELS.get(note.kind, private)}：{note.text}"


def unlabelled(text: str) -> Note:
    """The inverse of `labelled`."""
    label, _, text = text.partition("：")
    return Note(_KINDS.get(label, label), text)


def ruby_start(characters: Sequence[Character], last: int, earliest: int) -> int:
    """Where ruby that ends at `last` begins if nothing says so: at the start of a run of one script."""
    start = last
    script = _script(characters[last].text)
    while start > earliest and script and _script((before := characters[start - 1]).text) == script:
        if before.kaeriten or before.okurigana or before.tateten or before.second_reading or before.kutoten:
            break
        if any(note.kind != "gaiji" for note in before.notes):
            break
        start -= 1
    return start


def _script(char: str) -> str:
    if is_kanbun(char) or char in "ヶ〆":
        return "kanji"
    if is_kana(char):
        return "hiragana" if char < "ァ" else "katakana"
    return "letters" if is_readable(char) else ""


class InlineReader:
    """Hands each token to the method named like its group; all between is text.

    A method returns False to decline a token, whose first character is then text.
    """

    tokens: ClassVar[re.Pattern[str]]
    # What may follow a dash that is a 竪点, besides a kanji.
    after_tateten: ClassVar[str] = ""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.characters = source.characters
        self.ruby_opened_at: int | None = None
        self._ruby_end = 0

    @classmethod
    def read(cls, source: Source) -> None:
        reader = cls(source)
        text, search, add_text = source.text, cls.tokens.search, source.add_text
        position = 0
        while match := search(text, position):
            start, end = match.span()
            if start > position:
                add_text(text[position:start], position)
            if getattr(reader, match.lastgroup or "")(match[0], start) is False:
                add_text(text[start], start)
                end = start + 1
            position = end
        add_text(text[position:], position)

    def escaped(self, token: str, offset: int) -> None:
        self.source.add_text(token[1], offset + 1)

    def block_marks(self, token: str, offset: int) -> None:
        self.source.add_kaeriten(token, offset)

    def kana(self, token: str, offset: int) -> None:
        """Bare kana are okurigana after a kanji, or after the bracket that closes its quotation."""
        last = self.characters[-1].text if self.characters else " "
        base = self.source.base_index() if last in CLOSERS else -1
        if is_kanbun(self.characters[base].text if base >= 0 else last):
            self.source.add_okurigana(token, offset)
        else:
            self.source.add_text(token, offset)

    def dash(self, token: str, offset: int) -> None:
        following = self.source.text[offset + 1 : offset + 2] or " "
        joins = is_kanbun(following) or following in self.after_tateten or "㆑" <= following <= "㆟"
        if joins and self.characters and is_kanbun(self.characters[-1].text):
            self.characters[-1].tateten = True
        else:
            self.source.add_text(token, offset)

    def labelled_note(self, token: str, offset: int) -> None:
        text = _NOTE_PARTS.sub(lambda match: "\n" if match[0] == "｜" else unescape(match[0]), token[1:-1])
        self.source.add_note(*unlabelled(text))

    def unclosed_note(self, token: str, offset: int) -> None:
        self.source.add_fault(offset, f"{token} is not closed on its line", "Add 》")

    def open_ruby(self, token: str, offset: int) -> None:
        self.ruby_opened_at = len(self.characters)

    def close_ruby(self, kana: str, offset: int) -> None:
        """Set furigana from where its start was marked, or else over the run of kanji before it."""
        start = self.ruby_opened_at
        if start is None:
            last = len(self.characters) - 1
            start = -1 if self.source.at_line_start else ruby_start(self.characters, last, self._ruby_end)
        self.source.add_furigana(kana, start, offset)
        self.ruby_opened_at, self._ruby_end = None, len(self.characters)


class InlineWriter:
    """Writes each character, then its kunten, its notes and any punctuation that was added to it."""

    reader: ClassVar[type[InlineReader]]
    # Matches each character of a line's plain text that would be taken for syntax.
    syntax: ClassVar[re.Pattern[str]]
    _NOTE_ESCAPES = escapes("《》｜＃＿_")

    def __init__(self) -> None:
        self.characters: Sequence[Character] = ()

    @classmethod
    def write(cls, lines: Iterable[Line]) -> Iterator[str]:
        writer = cls()
        for line in lines:
            yield writer.line(line.characters)

    def line(self, characters: Sequence[Character]) -> str:
        self.characters = characters
        parts = self.escaped_texts()
        start = end = -1
        for index, character in enumerate(characters):
            opener = ""
            if character.furigana and index > end:
                earliest = end + 1
                start, end = index, self.ruby_end(index)
                opener = self.open_ruby(start, end, earliest)
                if start < end:
                    parts[start : end + 1] = map(self.escape_in_ruby, parts[start : end + 1])
            if index == end:
                parts[index] = self.annotate(parts[index], index, characters[start].furigana, start < end)
            elif self.has_kunten(character):
                parts[index] = self.annotate(parts[index], index, "", False)
            if opener:
                parts[index] = opener + parts[index]
            if character.notes:
                parts[index] = self._with_notes(parts[index], character)
            if character.kutoten:
                parts[index] += self.kutoten(character.kutoten)
        return "".join(parts)

    def escaped_texts(self) -> list[str]:
        texts = [character.text for character in self.characters]
        for match in self.syntax.finditer("".join([text[0] for text in texts])):
            texts[match.start()] = self.escape(texts[match.start()])
        return texts

    @staticmethod
    def has_kunten(character: Character) -> object:
        return (
            character.okurigana
            or character.kaeriten
            or character.tateten
            or character.second_reading
            or character.twice
        )

    def ruby_end(self, start: int) -> int:
        span = self.characters[start].ruby_span
        if span <= 1:
            return start
        return min(start + span, len(self.characters) - (self.characters[-1].text == "\n")) - 1

    def open_ruby(self, start: int, end: int, earliest: int) -> str:
        """What marks the start of a ruby. `earliest` is the first character after the last ruby."""
        return ""

    def annotate(self, text: str, index: int, furigana: str, grouped: bool) -> str:
        """The escaped character with its kunten.

        furigana (str): The ruby that ends at this character.
        grouped (bool): That ruby covers several characters.
        """
        raise NotImplementedError

    def escape(self, text: str) -> str:
        return "\\" + text

    def escape_in_ruby(self, text: str) -> str:
        """Escape what is syntax only in the base of a ruby."""
        return text

    def kutoten(self, mark: str) -> str:
        return mark

    def following(self, index: int) -> str:
        return self.characters[index + 1].text if index + 1 < len(self.characters) else " "

    def tateten(self, index: int, dash: str) -> str:
        """A dash is a 竪点 only between kanji; elsewhere the Kanbun block's own sign says so."""
        character = self.characters[index]
        if not character.tateten:
            return ""
        between_kanji = is_kanbun(character.text) and is_kanbun(self.following(index))
        return dash if between_kanji and not (character.notes or character.kutoten) else TATETEN

    def _with_notes(self, text: str, character: Character) -> str:
        before = [Note(kind.removeprefix(LEADING), body) for kind, body in character.notes if kind.startswith(LEADING)]
        after = [note for note in self.notes_of(character) if not note.kind.startswith(LEADING)]
        return "".join([*map(self.note, before), text, *map(self.note, after)])

    def notes_of(self, character: Character) -> Sequence[Note]:
        return character.notes

    def note(self, note: Note) -> str:
        """The plainest spelling of the note that reads back as itself."""
        for spelling in self.spellings(note):
            source = Source("文" + spelling)
            self.reader.read(source)
            if source.characters == [Character("文", notes=(note,))] and not source.errors():
                break
        return spelling

    def spellings(self, note: Note) -> Iterator[str]:
        yield "《" + labelled(note).translate(self._NOTE_ESCAPES).replace("\n", "｜") + "》"
