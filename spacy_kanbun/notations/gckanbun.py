r"""The LaTeX package gckanbun, version 2.6: \振り{宜}{よろ}[べ]\送り{シク}[シ]\返り{レ}教\返り{二}\KanHyphen 育."""

from ..kundoku.kana import split_second_reading, to_hiragana, to_katakana
from .losses import NO_BARE_TWICE, UNPRINTED
from .notation import Notation
from .tex import NO_CONTROLS, TexReader, TexWriter, escape

_COMBINED = {"一レ": "IchiRe", "上レ": "JyouRe", "甲レ": "KouRe", "天レ": "TenRe"}


class _Reader(TexReader):
    commands = {
        **dict.fromkeys(["振り", "グ振り", "gckanbunruby", "gckanbungroupruby"], "ruby"),
        **dict.fromkeys(["送り", "gckanbunokurigana"], "okurigana"),
        **dict.fromkeys(["返り", "gckanbunkaeriten"], "kaeriten"),
        "KanHyphen": "tateten",
    }
    symbols = {name: sign for sign, name in _COMBINED.items()}

    def ruby(self, offset: int) -> None:
        self.optional("[")
        start = len(self.source.characters)
        self.read_span(self.required(offset))
        if furigana := self.text_of(self.required(offset)):
            self.source.add_furigana(furigana, start, offset)
        if second := self.text_of(self.optional("[")):
            self.source.add_second_reading(to_hiragana(second), offset)

    def okurigana(self, offset: int) -> None:
        self.optional("[")
        self.source.add_okurigana(self.text_of(self.required(offset)), offset)
        if second := self.text_of(self.optional("[")):
            self.source.add_second_reading(to_katakana(second), offset)

    def kaeriten(self, offset: int) -> None:
        if self.source.text.startswith("-", self.position):
            self.position += 1
            self.tateten(offset)
        self.optional("[")
        self.source.add_kaeriten(self.text_of(self.required(offset)), offset)

    def tateten(self, offset: int) -> None:
        self.source.base("A 竪点", offset).tateten = True


class _Writer(TexWriter):
    warichu = r"{\scriptsize\shortstack[l]{%s}}"

    def open_ruby(self, start: int, end: int, earliest: int) -> str:
        return "\\グ振り{" if start < end else "\\振り{"

    def annotate(self, text: str, index: int, furigana: str, grouped: bool) -> str:
        character = self.characters[index]
        stem, ending = split_second_reading(character.second_reading) if character.second_reading else ("", "")
        if furigana:
            text += f"}}{{{escape(furigana)}}}"
        elif stem:
            text = f"\\振り{{{text}}}{{}}"
        if stem:
            text += f"[{stem}]"
        if character.okurigana or ending:
            text += f"\\送り{{{escape(character.okurigana)}}}" + (ending and f"[{escape(ending)}]")
        if sign := character.kaeriten:
            text += f"\\返り{{\\{_COMBINED[sign]}}}" if sign in _COMBINED else f"\\返り{{{escape(sign)}}}"
        return text + "\\KanHyphen " if character.tateten else text


NOTATION = Notation(_Reader.read, _Writer.write, {**UNPRINTED, **NO_BARE_TWICE, **NO_CONTROLS}, by_line=False)
