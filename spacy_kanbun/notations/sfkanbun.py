r"""The LaTeX package sfkanbun: \kundoku{宜}{よろ}{シク}{レ}<べシ>\kundoku{之}{これ}{ヲ}{一}(。)"""

from collections.abc import Sequence

from ..kundoku.kunten import Character
from .losses import NO_BARE_TWICE, UNPRINTED
from .notation import Notation
from .signs import TATETEN
from .tex import NO_CONTROLS, TexReader, TexWriter, escape

_COMBINED = {"一レ": "ichireten", "上レ": "uereten"}
_WITH_TATETEN = {"": "no", "二": "ni", "下": "ge"}
_PUNCTUATION = ("、", "。")


class _Reader(TexReader):
    commands = {"kundoku": "kundoku", "ongofu": "joined_mark", "kungofu": "joined_mark"}
    symbols = {
        **{name: sign for sign, name in _COMBINED.items()},
        **{f"{side}gofu{end}": TATETEN + sign for sign, end in _WITH_TATETEN.items() for side in ("on", "kun")},
        "reten": "レ",
        "ninojiten": "〻",
    }

    def kundoku(self, offset: int) -> None:
        source = self.source
        self.optional("[")
        base = self.required(offset)
        furigana, okurigana, kaeriten = [self.text_of(self.required(offset)) for _ in range(3)]
        # A レ on the shoulder of a character is the mark of the one above.
        if shoulder := self.text_of(self.optional("[")):
            source.add_kaeriten(shoulder, offset)
        start = len(source.characters)
        self.read_span(base)
        if furigana:
            source.add_furigana(furigana, start, offset)
        if okurigana:
            source.add_okurigana(okurigana, offset)
        if kaeriten:
            source.add_kaeriten(kaeriten, offset)
        if left := self.text_of(self.optional("<")):
            source.add_left_ruby(left, offset)
        if punctuation := self.optional("("):
            self.read_span(punctuation)

    def joined_mark(self, offset: int) -> None:
        self.source.add_text(TATETEN + self.text_of(self.required(offset)).strip(), offset)
        self.required(offset)


class _Writer(TexWriter):
    warichu = r"\tagyobox{%s}"

    def ruby_end(self, start: int) -> int:
        return start

    def escaped_texts(self) -> list[str]:
        texts = super().escaped_texts()
        for index in range(1, len(texts)):
            if texts[index] in _PUNCTUATION and self._takes_punctuation(self.characters[index - 1]):
                texts[index] = f"({texts[index]})"
        return texts

    def _takes_punctuation(self, character: Character) -> bool:
        return bool(character.furigana or self.has_kunten(character)) and not (character.notes or character.kutoten)

    def annotate(self, text: str, index: int, furigana: str, grouped: bool) -> str:
        character = self.characters[index]
        sign = character.kaeriten
        mark = "\\" + _COMBINED[sign] if sign in _COMBINED else escape(sign)
        if character.tateten:
            mark = "\\ongofu" + _WITH_TATETEN.get(sign, f"{{{mark}}}{{ー}}")
        left = character.second_reading and f"<{escape(character.second_reading)}>"
        return f"\\kundoku{{{text}}}{{{escape(furigana)}}}{{{escape(character.okurigana)}}}{{{mark}}}{left}"


def _group_rubies(characters: Sequence[Character]) -> list[Character]:
    return [character for character in characters if character.ruby_span > 1]


NOTATION = Notation(
    _Reader.read,
    _Writer.write,
    {"that furigana covers several characters": _group_rubies, **UNPRINTED, **NO_BARE_TWICE, **NO_CONTROLS},
    by_line=False,
)
