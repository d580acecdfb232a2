"""Where everything stands around one kanji, after JIS X 4051. Lengths are in ems of the kanji."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..kundoku.kana import is_hiragana
from ..kundoku.kunten import (
    BRACKETS,
    CLOSERS,
    PUNCTUATION,
    Character,
    is_kanbun,
    is_readable,
    split_characters,
)
from ..notations.source import LEADING

HALF = 0.5
# A full em between kanji holds four kana, or a mark and punctuation, so most rows line up.
PITCH = 2.0
ORDER_SIZE = 0.7
RIGHT_LANE = 0.75
# Past these, kana shrink and punctuation starts a new cell, so that a cell fits the shortest column.
_MAX_KANA = 8
_MAX_PUNCTUATION = 2
_MAX_RUBY_SPAN = 4
# レ tucks up under the sign that it combines with.
_COMBINED_STEP = 0.25

CLOSING = PUNCTUATION | CLOSERS
_FULL_EM_PUNCTUATION = frozenset("！？：；")
_FULL_STOP = re.compile(r"(?<![0-9A-Za-z])\.")
_VERTICAL_FORMS = str.maketrans(",､｡!?:;()[]｢｣“”‘’", "、、。！？：；（）［］「」「」『』")


class Run(NamedTuple):
    """Characters set one under another.

    kind (str): "text", "punctuation", "kutoten", "kaeriten", "tateten", "furigana", "okurigana",
        "order" (a circled number), "reference" (a note's number) or "warichu".
    x (float): Its centre, from the column's axis; positive is right.
    y (float): Its top, from the top of the cell's first kanji.
    step (float): From one character to the next.
    source (int): The place in the text of the character that it belongs to.
    """

    kind: str
    text: str
    x: float
    y: float
    size: float
    step: float
    source: int

    @property
    def glyphs(self) -> list[str]:
        """What stands in each square. A number lies across one."""
        return [self.text] if self.kind in ("order", "reference") else split_characters(self.text)

    @property
    def end(self) -> float:
        return self.y + (len(self.glyphs) - 1) * self.step + self.size


@dataclass(slots=True)
class Cell:
    """What no line break may part: a kanji with its kunten and punctuation.

    lead (float): How far its opening brackets reach above it.
    body (float): Where its ink ends within the column.
    kana (float): Where its ink ends beside the column.
    pitch (float): The least distance to the next cell.
    binds (bool): The next cell should share its line.
    """

    runs: list[Run] = field(default_factory=list)
    lead: float = 0.0
    body: float = 0.0
    kana: float = 0.0
    pitch: float = 1.0
    binds: bool = False

    def advance(self, following: "Cell") -> float:
        return max(self.pitch, self.kana, self.body + following.lead)


class Warichu(NamedTuple):
    """A 割注, which is cut into cells only when the room left in its line is known."""

    text: str
    source: int


def printed(text: str) -> str:
    """The text as it is set vertically. What has no glyph, and would be invalid in XML, becomes a space."""
    blanked = "".join(
        "　" if unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zs", "Zl", "Zp") else char for char in text
    )
    return _FULL_STOP.sub("。", blanked).translate(_VERTICAL_FORMS).replace("\ufffe", "　").replace("\uffff", "　")


def lane_run(kind: str, text: str, x: float, y: float, source: int) -> Run:
    """Kana beside a kanji."""
    size = HALF * min(1, _MAX_KANA / len(text))
    return Run(kind, unicodedata.normalize("NFC", printed(text)), x, y, size, size, source)


@dataclass
class Typesetter:
    """Makes the cells of a text. It sets every layer, so hiding one moves no kanji.

    numbers (Mapping[int, Sequence[int]]): The reading-order numbers, by character.
    references (Mapping[int, int]): The numbers of the notes, by character.
    furigana (bool): If false, okurigana move up into the room of the furigana.
    inline (bool): Nothing within the column may stand side by side or overlap, as in a word processor.
    """

    characters: Sequence[Character]
    numbers: Mapping[int, Sequence[int]] = field(default_factory=dict)
    references: Mapping[int, int] = field(default_factory=dict)
    furigana: bool = True
    inline: bool = False

    def cells(self, line: range) -> Iterator[Cell | Warichu]:
        index = line.start
        while index < line.stop:
            first = self._skip(index, line.stop - 1, BRACKETS)
            members = self._ruby_base(first, line.stop)
            end = self._skip(members.stop, line.stop, CLOSING) if not self._warichu(members[-1]) else members.stop
            for source in range(index, end):
                yield from self._warichu(source, LEADING)
            yield self._cell(range(index, end), members)
            for source in range(index, end):
                yield from self._warichu(source)
            index = end

    def _skip(self, start: int, stop: int, punctuation: Mapping[str, str] | frozenset[str]) -> int:
        index = start
        while index < min(stop, start + _MAX_PUNCTUATION) and self._is_bare(index, punctuation):
            index += 1
        return index

    def _is_bare(self, index: int, punctuation: Mapping[str, str] | frozenset[str]) -> bool:
        character = self.characters[index]
        return character.text in punctuation and not (character.kaeriten or character.okurigana or character.furigana)

    def _warichu(self, index: int, prefix: str = "") -> list[Warichu]:
        return [Warichu(text, index) for kind, text in self.characters[index].notes if kind == prefix + "warichu"]

    def _ruby_base(self, first: int, stop: int) -> range:
        """The characters that share the furigana of the first, if nothing else needs the room between them."""
        span = self.characters[first].ruby_span
        members = range(first, min(first + span, stop))
        if 1 < span <= _MAX_RUBY_SPAN and not any(
            self.characters[index - 1].okurigana or self.characters[index].furigana or self._warichu(index - 1)
            for index in members[1:]
        ):
            return members
        return range(first, first + 1)

    def _cell(self, span: range, members: range) -> Cell:
        cell = Cell()
        for index in [index for index in reversed(span) if index in self.references]:
            cell.lead += HALF
            cell.runs.append(Run("reference", str(self.references[index]), HALF / 2, -cell.lead, HALF, HALF, index))
        for index in reversed(range(span.start, members.start)):
            # An opening bracket's ink is in the lower half of its square.
            top = -cell.lead - 1
            cell.runs.append(Run("punctuation", printed(self.characters[index].text), 0, top, 1, 1, index))
            cell.lead += 1 if self.inline else HALF
        cell.runs.reverse()

        top = 0.0
        for index in members:
            if index > members.start:
                top = max(top + PITCH, cell.body, cell.kana)
            self._add_character(cell, index, top, range(index + 1, span.stop if index == members[-1] else 0))
        self._add_kana(cell, members, top)
        last = self.characters[members[-1]]
        following = self.characters[span.stop].text if span.stop < len(self.characters) else ""
        is_spaced = is_kanbun(last.text) or (is_readable(last.text) and bool(following) and is_kanbun(following))
        cell.pitch = top + (PITCH if is_spaced else 1)
        cell.binds = last.tateten or following in CLOSING
        return cell

    def _add_character(self, cell: Cell, index: int, top: float, closing: range) -> None:
        character = self.characters[index]
        kind = "text" if is_readable(character.text) else "punctuation"
        cell.runs.append(Run(kind, printed(character.text), 0, top, 1, 1, index))
        below = end = top + 1
        if character.kaeriten:
            step = HALF if self.inline else _COMBINED_STEP
            raised = 0 if self.inline or len(character.kaeriten) == 1 else _COMBINED_STEP / 2
            cell.runs.append(Run("kaeriten", printed(character.kaeriten), -0.3, below - raised, HALF, step, index))
            end = cell.runs[-1].end
        if character.tateten:
            cell.runs.append(Run("tateten", "―", 0, end if self.inline else below + HALF / 2, HALF, HALF, index))
            end = max(end, cell.runs[-1].end)

        punctuation = [("kutoten", character.kutoten, index)] if character.kutoten else []
        punctuation += [("punctuation", self.characters[source].text, source) for source in closing]
        for position, (kind, text, source) in enumerate(punctuation):
            text = printed(text)
            # 、 and 。 fill only the upper right of their square, so a mark fits beside them.
            y = below if position == 0 and text in "、。" and not self.inline else end
            cell.runs.append(Run(kind, text, 0, y, 1, 1, source))
            end = max(end, y + (1 if self.inline or text in _FULL_EM_PUNCTUATION else HALF))
        cell.body = end

        if second := character.second_reading:
            # All of it counts as okurigana: nothing else on the page shows that the kanji is read twice.
            y = top if is_hiragana(second[0]) else top + HALF
            cell.runs.append(lane_run("okurigana", second, -RIGHT_LANE - 0.05, y, index))
            cell.kana = max(cell.kana, cell.runs[-1].end)
        x = -(HALF + (HALF + 0.05) * character.read_twice + ORDER_SIZE / 2 + 0.05)
        for position, number in enumerate(self.numbers.get(index, ())):
            y = top + (1 - ORDER_SIZE) / 2 + position * (ORDER_SIZE + 0.05)
            cell.runs.append(Run("order", str(number), x, y, ORDER_SIZE, ORDER_SIZE, index))

    def _add_kana(self, cell: Cell, members: range, last_top: float) -> None:
        """Furigana from the top of the first kanji; okurigana after it, and no higher than the middle of the last."""
        furigana, okurigana = self.characters[members.start].furigana, self.characters[members[-1]].okurigana
        middle = after_furigana = last_top + HALF
        if furigana:
            run = lane_run("furigana", furigana, RIGHT_LANE, 0, members.start)
            share = (last_top + 1) / len(run.glyphs)
            if len(members) > 1 and share > run.size:
                if self.inline:
                    run = run._replace(y=math.floor((last_top + 1 - run.end) / 2 / HALF) * HALF)
                else:
                    run = run._replace(y=(share - run.size) / 2, step=share)
            cell.runs.append(run)
            cell.kana = max(cell.kana, run.end)
            after_furigana = max(middle, run.end)
        if okurigana:
            run = lane_run("okurigana", okurigana, RIGHT_LANE, after_furigana, members[-1])
            cell.kana = max(cell.kana, run.end)
            cell.runs.append(run if self.furigana else run._replace(y=middle))
