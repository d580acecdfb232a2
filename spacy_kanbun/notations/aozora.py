"""Aozora Bunko: 教‐［＃二］育［＃（ス）］之《これ》［＃（ヲ）］［＃一］。"""

import re
from collections.abc import Iterator, Sequence

from ..kundoku.forms import fold
from ..kundoku.function_words import SECOND_READINGS
from ..kundoku.kunten import Character, Note, is_kanbun
from . import gaiji, inline
from .inline import LABEL, InlineWriter, labelled, ruby_start, unlabelled
from .losses import NO_BARE_TWICE, UNPRINTED
from .notation import Notation
from .prose import KATAKANA_TOKEN, ProseReader, marks_in_notation
from .signs import BLOCK_CLASS, KANA_CLASS, MARK_CLASS, TO_KANBUN_BLOCK
from .source import LEADING

# Notes nest: one may quote a 外字, whose description may quote another.
_BODY = r"(?:[^［］\n]|［(?:[^［］\n]|［[^［］\n]*+］)*+］)*+"
_KAERITEN = f"［＃[{MARK_CLASS}]{{1,3}}］"
_LINE_BREAK = "［＃改行］"
# The key at the head of a file shows the notation itself.
_OKURIGANA_IN_LEGEND = "［＃（…）］"
_GAIJI = re.compile(f"※［＃({_BODY})］")
_MARK_IN_NOTE = re.compile(_KAERITEN)
_LEFT_RUBY = re.compile("「(.+?)」の左に「(.+)」のルビ")
_LABELLED = re.compile(LABEL)
_SYNTAX_IN_NOTE = re.compile("[《》［］｜※]")


class _Reader(ProseReader):
    tokens = re.compile(
        "|".join(
            [
                f"(?P<kaeriten>{_KAERITEN})",
                f"(?P<okurigana>［＃（{_BODY}(?<=）)］)",
                "(?P<warichu>［＃(?:ここから)?割り注］(?:(?!［＃(?:ここから|ここで)?割り注).)*+［＃(?:ここで)?割り注終わり］)",
                f"(?P<note>［＃{_BODY}］)",
                f"(?P<gaiji>※(?!{_KAERITEN}|［＃（[^［］]*）］)［＃{_BODY}］)",
                "(?P<unclosed>［＃)",
                r"(?P<ruby>《[^《》\n]++》)",
                rf"(?P<open_ruby>｜(?=(?:［＃{_BODY}］|[^｜《\n])++《))",
                f"(?P<in_kana>〈[{KANA_CLASS}]*+〉)",
                "(?P<dash>‐+)",
                KATAKANA_TOKEN,
                inline.BLOCK_TOKEN,
            ]
        )
    )
    kaeriten_pattern = _KAERITEN
    after_tateten = "［｜"
    _second_ruby_on: Character | None = None

    def kaeriten(self, token: str, offset: int) -> None:
        self.source.add_kaeriten(token[2:-1], offset)

    def okurigana(self, token: str, offset: int) -> None:
        if token == _OKURIGANA_IN_LEGEND:
            self.note(token, offset)
            return
        follows_second_ruby = self.characters and self.characters[-1] is self._second_ruby_on
        add = self.source.add_second_reading if follows_second_ruby else self.source.add_okurigana
        add(_resolve(token[3:-2]), offset)

    def ruby(self, token: str, offset: int) -> None:
        if self.source.at_line_start and is_kanbun(token[1]):
            # A title, as in 《論語》.
            self.source.add_text(token, offset)
        elif not self._is_second_ruby(token, offset):
            self.close_ruby(_resolve(token[1:-1]), offset)

    def in_kana(self, token: str, offset: int) -> bool:
        """Kawabata's dialect: 不〈ず〉 is written in kana, and 而〈〉 is a 置き字."""
        if not self.characters or not is_kanbun((character := self.characters[-1]).text):
            return False
        if len(token) == 2:
            character.silent = True
        elif not self._is_second_ruby(token, offset):
            character.in_kana = True
            self.source.add_furigana(token[1:-1], len(self.characters) - 1, offset)
        return True

    def _is_second_ruby(self, token: str, offset: int) -> bool:
        """Take a further ruby on a 再読文字 as its second reading, as Kawabata's dialect does."""
        if self.ruby_opened_at is not None or not self.characters:
            return False
        character = self.characters[-1]
        is_further = character.furigana or (character.okurigana and token[0] == "〈")
        if not is_further or fold(character.text) not in SECOND_READINGS:
            return False
        self.source.add_second_reading(token[1:-1], offset)
        self._second_ruby_on = character
        return True

    def gaiji(self, token: str, offset: int) -> None:
        description = token[3:-1]
        char = gaiji.resolve(description)
        self.source.add_text(char, offset)
        if description != gaiji.describe(char):
            self.source.add_note("gaiji", description)

    def warichu(self, token: str, offset: int) -> None:
        text = token[token.index("］") + 1 : token.rindex("［")].replace(_LINE_BREAK, "\n")
        neutral = _MARK_IN_NOTE.sub(lambda match: match[0][2:-1].translate(TO_KANBUN_BLOCK), text)
        self.source.add_note("warichu", _resolve(neutral))

    def note(self, token: str, offset: int) -> None:
        body = token[2:-1]
        left = _LEFT_RUBY.fullmatch(body) if body.endswith("」のルビ") else None
        if left and self.characters and _GAIJI.sub(_resolved, left[1]) == self.characters[-1].text:
            self.source.add_left_ruby(_resolve(left[2]), offset)
        elif _LABELLED.match(body):
            self.source.add_note(*unlabelled(_resolve(body.replace(_LINE_BREAK, "\n"))))
        elif body in ("割り注", "ここから割り注"):
            self.source.add_fault(offset, "A 割り注 is not closed on its line", "Add ［＃割り注終わり］")
        else:
            self.source.add_note("aozora", body)

    def unclosed(self, token: str, offset: int) -> None:
        self.source.add_fault(offset, "［＃ is not closed on its line", "Add ］, and nest notes three deep at most")


def _resolved(match: re.Match[str]) -> str:
    return gaiji.resolve(match[1])


def _resolve(text: str) -> str:
    """Put in the 外字 that Unicode has. Others keep their description."""

    def resolve_known(match: re.Match[str]) -> str:
        char = _resolved(match)
        return char if char != gaiji.UNKNOWN or match[1] == gaiji.describe(char) else match[0]

    return _GAIJI.sub(resolve_known, text) if "※" in text else text


def _as_gaiji(char: str) -> str:
    return f"※［＃{gaiji.describe(char[0])}］{char[1:]}"


def _escape_note(text: str) -> str:
    return text if text.isalpha() else _SYNTAX_IN_NOTE.sub(lambda match: _as_gaiji(match[0]), text)


def _own_description(character: Character) -> Note | None:
    """The first note after the character, if the character can be written as that 外字."""
    note = next((note for note in character.notes if not note.kind.startswith(LEADING)), None)
    if note is None or note.kind != "gaiji" or gaiji.resolve(note.text) != character.text:
        return None
    source = f"※［＃{note.text}］"
    token = _Reader.tokens.match(source)
    return note if token and token.lastgroup == "gaiji" and token[0] == source else None


class _Writer(InlineWriter):
    reader = _Reader
    syntax = re.compile(f"[《》｜※{BLOCK_CLASS}]|［(?=＃)|〈(?=[{KANA_CLASS}]*+〉)|(?<=[^\x00-\x7f‐])‐(?!‐)")

    def escape(self, text: str) -> str:
        return _as_gaiji(text)

    def escaped_texts(self) -> list[str]:
        texts = super().escaped_texts()
        for index, character in enumerate(self.characters):
            if character.notes and (note := _own_description(character)):
                texts[index] = f"※［＃{note.text}］"
        return texts

    def notes_of(self, character: Character) -> Sequence[Note]:
        notes = list(character.notes)
        if written := _own_description(character):
            notes.remove(written)
        return notes

    def open_ruby(self, start: int, end: int, earliest: int) -> str:
        return "" if ruby_start(self.characters, end, earliest) == start else "｜"

    def annotate(self, text: str, index: int, furigana: str, grouped: bool) -> str:
        character = self.characters[index]
        kunten = f"《{_escape_note(furigana)}》" if furigana else ""
        if character.second_reading:
            kunten += f"［＃「{text}」の左に「{_escape_note(character.second_reading)}」のルビ］"
        if character.okurigana:
            kunten += f"［＃（{_escape_note(character.okurigana)}）］"
        if character.tateten:
            kunten += self.tateten(index, "‐")
        return f"{text}{kunten}［＃{character.kaeriten}］" if character.kaeriten else text + kunten

    def spellings(self, note: Note) -> Iterator[str]:
        if note.kind == "aozora":
            yield f"［＃{note.text}］"
        if note.kind == "warichu":
            for text in (marks_in_notation(note.text, "［＃{}］"), _escape_note(note.text)):
                yield "［＃割り注］" + text.replace("\n", _LINE_BREAK) + "［＃割り注終わり］"
        yield "［＃" + _escape_note(labelled(note)).replace("\n", _LINE_BREAK) + "］"


NOTATION = Notation(_Reader.read, _Writer.write, {**UNPRINTED, **NO_BARE_TWICE})
