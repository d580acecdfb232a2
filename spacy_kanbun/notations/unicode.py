"""The Unicode Kanbun block, which has marks and nothing else: 宜㆑教㆐㆓育之㆒。"""

import re
from collections.abc import Sequence

from ..kundoku.kunten import Character
from . import inline
from .inline import InlineReader, InlineWriter
from .losses import UNPRINTED, having
from .notation import Notation
from .signs import BLOCK_CLASS, TATETEN, TO_KANBUN_BLOCK

_NOT_IN_BLOCK = re.compile(f"[^{BLOCK_CLASS}]")


class _Reader(InlineReader):
    tokens = re.compile("|".join([inline.BLOCK_TOKEN, inline.KANA_TOKEN, inline.NOTE_TOKEN, inline.ESCAPE_TOKEN]))


class _Writer(InlineWriter):
    reader = _Reader
    syntax = re.compile(f"{inline.FIRST_KANA}|{inline.SHARED_SYNTAX}")

    def annotate(self, text: str, index: int, furigana: str, grouped: bool) -> str:
        character = self.characters[index]
        if character.tateten:
            text += TATETEN
        return text + _in_block(character.kaeriten) if character.kaeriten else text


def _in_block(kaeriten: str) -> str:
    return _NOT_IN_BLOCK.sub("", kaeriten.translate(TO_KANBUN_BLOCK))


def _beyond_block(characters: Sequence[Character]) -> list[Character]:
    return [character for character in having("kaeriten")(characters) if not _in_block(character.kaeriten)]


NOTATION = Notation(
    _Reader.read,
    _Writer.write,
    {
        "返り点 beyond 四 and 丁": _beyond_block,
        "okurigana": having("okurigana"),
        "furigana": having("furigana"),
        "second readings": having("read_twice"),
        **UNPRINTED,
    },
)
