"""みんなで翻刻 (Koji): ／宜（よろ｜べし）￣シク＿レ教ー＿二育￣ス／之（これ）￣ヲ＿一。"""

import re
from collections.abc import Iterator

from ..kundoku.kunten import Note
from ..kundoku.marks import MARKS
from . import inline
from .inline import ESCAPED, InlineWriter, enclosed, escapes, is_kana, unescape
from .losses import NO_BARE_TWICE, UNPRINTED
from .notation import Notation
from .prose import KATAKANA_TOKEN, ProseReader, marks_in_notation
from .signs import KANA_CLASS, MARK_CLASS, TO_KANBUN_BLOCK

KAERITEN = f"[＿_][{MARK_CLASS}]"
_ESCAPES = escapes("（）《》【】｜／")
_SIDE = rf"(?:{ESCAPED}|[^｜《》\n])*+"
_SIDES = re.compile(f"((?:{ESCAPED}|[^｜])*+)｜?(.*)", re.DOTALL)
_KANA_RUBY = re.compile(f"[{KANA_CLASS}ー]+(?:｜.*)?|｜.+")
_BASE = rf"(?:{ESCAPED}|{enclosed('《', '》')}|[^／（\n])"
_LATER_RUBY = re.compile(f"{enclosed('（', '）')}{_BASE}++（")
_MARK_IN_NOTE = re.compile(f"{ESCAPED}|＿([{MARK_CLASS}]レ?)")


class _Reader(ProseReader):
    tokens = re.compile(
        "|".join(
            [
                f"(?P<kaeriten>{KAERITEN}(?:(?<!レ)[レ㆑])?)",
                f"(?P<okurigana>￣[{KANA_CLASS}]+)",
                f"(?P<open_ruby>／(?={_BASE}++（))",
                f"(?P<ruby>{enclosed('（', '）')})",
                rf"(?P<open_long_ruby>《振り仮名：(?={_SIDE}｜{_SIDE}(?:｜{_SIDE})?》))",
                f"(?P<close_long_ruby>｜{_SIDE}(?:｜{_SIDE})?》)",
                f"(?P<long_form>《(?:返り点|送り仮名)：{_SIDE}》)",
                f"(?P<editorial_note>{enclosed('【', '】')})",
                "(?P<unclosed_ruby>《振り仮名：)",
                inline.NOTE_TOKEN,
                KATAKANA_TOKEN,
                inline.DASH_TOKEN,
                inline.BLOCK_TOKEN,
                inline.ESCAPE_TOKEN,
            ]
        )
    )
    kaeriten_pattern = KAERITEN
    after_tateten = "＿_￣／《"
    _in_long_ruby = False

    def kaeriten(self, token: str, offset: int) -> None:
        self.source.add_kaeriten(token[1:], offset)

    def okurigana(self, token: str, offset: int) -> None:
        self.source.add_okurigana(token[1:], offset)

    def long_form(self, token: str, offset: int) -> None:
        label, _, text = unescape(token[1:-1]).partition("：")
        (self.source.add_kaeriten if label == "返り点" else self.source.add_okurigana)(text, offset)

    def ruby(self, token: str, offset: int) -> bool:
        if self.ruby_opened_at is None and (self.source.base_index() < 0 or not _KANA_RUBY.fullmatch(token[1:-1])):
            return False
        self._add_sides(token[1:-1], offset)
        return True

    def open_long_ruby(self, token: str, offset: int) -> None:
        self.open_ruby(token, offset)
        self._in_long_ruby = True

    def unclosed_ruby(self, token: str, offset: int) -> None:
        self.source.add_fault(offset, f"{token} is not complete on its line", "Write 《振り仮名：之｜これ》")

    def close_long_ruby(self, token: str, offset: int) -> bool:
        if not self._in_long_ruby:
            return False
        self._in_long_ruby = False
        self._add_sides(token[1:-1], offset)
        return True

    def _add_sides(self, sides: str, offset: int) -> None:
        right, left = _SIDES.findall(sides)[0] if "｜" in sides else (sides, "")
        # A left ruby alone may stand inside a longer base, which it leaves open.
        if right or not left or not self._base_goes_on(offset):
            self.close_ruby(unescape(right), offset)
        if left:
            self.source.add_left_ruby(unescape(left), offset)

    def _base_goes_on(self, offset: int) -> bool:
        return self.ruby_opened_at is not None and bool(_LATER_RUBY.match(self.source.text, offset))

    def editorial_note(self, token: str, offset: int) -> None:
        self.source.add_note("note", unescape(token[1:-1]))

    def labelled_note(self, token: str, offset: int) -> None:
        neutral = _MARK_IN_NOTE.sub(lambda match: match[1].translate(TO_KANBUN_BLOCK) if match[1] else match[0], token)
        super().labelled_note(neutral, offset)


class _Writer(InlineWriter):
    reader = _Reader
    syntax = re.compile(
        f"[／【]|[＿_](?=[{MARK_CLASS}])|￣(?=[{KANA_CLASS}])|（(?=[{KANA_CLASS}ー｜])|《(?=振り仮名：|返り点：|送り仮名：)"
        f"|{inline.LONE_DASH}|{inline.SHARED_SYNTAX}"
    )

    def open_ruby(self, start: int, end: int, earliest: int) -> str:
        return "／"

    def escape_in_ruby(self, text: str) -> str:
        return self.escape(text) if text[0] == "（" else text

    def annotate(self, text: str, index: int, furigana: str, grouped: bool) -> str:
        character = self.characters[index]
        if character.second_reading:
            text += f"（{furigana.translate(_ESCAPES)}｜{character.second_reading.translate(_ESCAPES)}）"
        elif furigana:
            text += f"（{furigana.translate(_ESCAPES)}）"
        # Before the okurigana, where the site's own parser cannot take it for a long vowel.
        if character.tateten:
            text += self.tateten(index, "ー")
        if okurigana := character.okurigana:
            runs_on = not character.kaeriten and is_kana(self.following(index)[0])
            short = is_kana(okurigana) and not runs_on
            text += "￣" + okurigana if short else f"《送り仮名：{okurigana.translate(_ESCAPES)}》"
        if kaeriten := character.kaeriten:
            short = kaeriten in MARKS and self.following(index)[0] != "レ"
            text += "＿" + kaeriten if short else f"《返り点：{kaeriten}》"
        return text

    def spellings(self, note: Note) -> Iterator[str]:
        if note.kind == "note" and "\n" not in note.text:
            yield f"【{note.text.translate(escapes('【】／（'))}】"
        if note.kind == "warichu":
            yield "《割書：" + marks_in_notation(note.text, "＿{}").replace("\n", "｜") + "》"
        yield from super().spellings(note)


NOTATION = Notation(_Reader.read, _Writer.write, {**UNPRINTED, **NO_BARE_TWICE})
