"""What Aozora Bunko and みんなで翻刻 share: Japanese prose may stand among the kanbun, so bare kana are text."""

import re
from typing import ClassVar

from .inline import InlineReader
from .signs import FROM_KANBUN_BLOCK, KANJI_CLASS, KATAKANA_CLASS
from .source import Source

KATAKANA_TOKEN = f"(?P<katakana>[{KATAKANA_CLASS}]+)"
_BLOCK_MARK = re.compile("[㆒-㆟]㆑?|㆑")


def marks_in_notation(text: str, template: str) -> str:
    """A 割注 keeps its marks as signs of the Kanbun block. Write them in a notation's own way."""
    return _BLOCK_MARK.sub(lambda match: template.format(match[0].translate(FROM_KANBUN_BLOCK)), text)


class ProseReader(InlineReader):
    """Takes bare katakana as okurigana only in a line that puts a mark after some, as in 読ム＿レ書ヲ."""

    kaeriten_pattern: ClassVar[str]

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._line_end = -1
        self._has_bare_okurigana = False

    def katakana(self, token: str, offset: int) -> None:
        if offset > self._line_end:
            text = self.source.text
            self._line_end = end if (end := text.find("\n", offset)) >= 0 else len(text)
            marked_kana = re.compile(f"[{KANJI_CLASS}》）][{KATAKANA_CLASS}]++(?:{self.kaeriten_pattern}|[㆑-㆟])")
            self._has_bare_okurigana = bool(marked_kana.search(text, max(offset - 1, 0), self._line_end))
        if self._has_bare_okurigana:
            self.kana(token, offset)
        else:
            self.source.add_text(token, offset)
