"""The brackets of kanbunHTML and the CTAN package `kanbun`: 宜(よろ)シク‹べ›«シ»[レ]教―[二]育ス之(これ)ヲ[一]。"""

import re

from ..kundoku.kana import split_second_reading, to_hiragana, to_katakana
from ..kundoku.kunten import is_kanbun
from . import inline
from .inline import ESCAPED, InlineReader, InlineWriter, enclosed, escapes, is_kana, unescape
from .losses import UNPRINTED
from .notation import Notation
from .signs import KANA_CLASS, MARK_CLASS

_PAIRS = dict(zip("[({‹«", "])}›»", strict=True))
_BRACKET_CLASS = re.escape("".join([*_PAIRS, *_PAIRS.values()]))
_ESCAPES = escapes("[](){}‹›«»‘’")


class _Reader(InlineReader):
    tokens = re.compile(
        "|".join(
            [
                # A line's number has nothing before it that it could be kunten of.
                r"(?P<line_number>(?<![^\n\r])[ \t\u3000]*+(?:\([\d一二三四五六七八九十]++\)|\[\d++\]))",
                inline.KANA_TOKEN,
                f"(?P<kaeriten>{enclosed('[', ']')}|［[{MARK_CLASS}]++］)",
                f"(?P<furigana>{enclosed('(', ')')}|（[{KANA_CLASS}]++）)",
                f"(?P<okurigana>{enclosed('{', '}')})",
                f"(?P<second_reading>{enclosed('‹', '›')}|{enclosed('«', '»')})",
                rf"(?P<open_ruby>‘(?=(?:{ESCAPED}|[^‘’\n])++’[(（]))",
                "(?P<end_of_base>’(?=[(（]))",
                f"(?P<unpaired>[{_BRACKET_CLASS}])",
                inline.DASH_TOKEN,
                inline.BLOCK_TOKEN,
                inline.NOTE_TOKEN,
                inline.ESCAPE_TOKEN,
            ]
        )
    )
    after_tateten = "[［‘"

    def line_number(self, token: str, offset: int) -> None:
        self.source.add_text(token, offset)

    def kaeriten(self, token: str, offset: int) -> None:
        if len(token) > 2:
            self.source.add_kaeriten(unescape(token[1:-1]), offset)
        else:
            self._pin_empty("kaeriten", token, offset)

    def okurigana(self, token: str, offset: int) -> None:
        if len(token) > 2:
            self.source.add_okurigana(unescape(token[1:-1]), offset)
        else:
            self._pin_empty("okurigana", token, offset)

    def furigana(self, token: str, offset: int) -> None:
        start = len(self.characters) - 1
        if self.ruby_opened_at is not None:
            start, self.ruby_opened_at = self.ruby_opened_at, None
        elif self.source.at_line_start:
            start = -1
        if len(token) > 2:
            self.source.add_furigana(unescape(token[1:-1]), start, offset)
        else:
            self._pin_empty("furigana", token, offset)

    def second_reading(self, token: str, offset: int) -> None:
        if len(token) > 2:
            to_script = to_hiragana if token[0] == "‹" else to_katakana
            self.source.add_second_reading(to_script(unescape(token[1:-1])), offset)
        else:
            self.source.base(token, offset).twice = True

    def end_of_base(self, token: str, offset: int) -> bool:
        return self.ruby_opened_at is not None

    def unpaired(self, token: str, offset: int) -> None:
        problem = f"is not closed by {_PAIRS[token]} on its line" if token in _PAIRS else "closes nothing"
        self.source.add_fault(offset, f"{token} {problem}", f"Complete the pair, or write \\{token} if it is text")

    def _pin_empty(self, field: str, token: str, offset: int) -> None:
        """Empty brackets tell the model to put nothing there."""
        self.source.base(token, offset).given |= {field}


class _Writer(InlineWriter):
    reader = _Reader
    syntax = re.compile(
        f"[{_BRACKET_CLASS}‘’]|［(?=[{MARK_CLASS}]++］)|{inline.FIRST_KANA}|{inline.LONE_DASH}|{inline.SHARED_SYNTAX}"
    )

    def open_ruby(self, start: int, end: int, earliest: int) -> str:
        return "‘" if start < end else ""

    def annotate(self, text: str, index: int, furigana: str, grouped: bool) -> str:
        character = self.characters[index]
        if furigana:
            text += ("’" if grouped else "") + _enclose("(", furigana)
        if okurigana := character.okurigana:
            text += okurigana if is_kana(okurigana) and is_kanbun(character.text) else _enclose("{", okurigana)
        if character.second_reading:
            stem, ending = split_second_reading(character.second_reading)
            text += (stem and _enclose("‹", stem)) + (ending and _enclose("«", ending))
        elif character.twice:
            text += "‹›"
        if character.tateten:
            text += self.tateten(index, "―")
        return f"{text}[{character.kaeriten}]" if character.kaeriten else text


def _enclose(opener: str, text: str) -> str:
    return opener + (text if text.isalpha() else text.translate(_ESCAPES)) + _PAIRS[opener]


NOTATION = Notation(_Reader.read, _Writer.write, UNPRINTED)
