"""The pushdown automaton that validates 返り点 and turns them into a reading order.

After Li and Cao, with 竪点, 再読文字 and 置き字 added.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .kunten import LINE_BREAKS, SENTENCE_ENDS, Character, is_readable
from .marks import MARKS, RE, Mark, follows

_LOOKALIKES = {"ニ": "二", "ー": "一", "れ": "レ", "ㇾ": "レ", "v": "レ", "1": "一", "2": "二", "3": "三"}
_MAX_SHOWN = 20


class MarkError(ValueError):
    """Marks that give no reading order.

    index (int): The offending character's place in the list that was read, from 0.
    cause (str): What is wrong.
    mend (str): The likely correction.
    """

    def __init__(self, index: int, cause: str, mend: str) -> None:
        super().__init__(index, cause, mend)
        self.index = index
        self.cause = cause
        self.mend = mend

    def __str__(self) -> str:
        return f"Invalid marks at character {self.index + 1}: {self.cause}. {self.mend}."


class _Unit(NamedTuple):
    """A character, or a compound bound by 竪点, that waits on the stack."""

    members: range
    marked: int
    mark: Mark


def transduce(characters: Sequence[Character]) -> list[int]:
    """Every index in the order it is met: a 再読文字 twice, 置き字 and punctuation where they stand.

    RAISES (MarkError): If the marks are invalid.
    """
    automaton = _Automaton(characters)
    automaton.run()
    return automaton.order


def reading_order(characters: Sequence[Character]) -> list[int]:
    """The indices as they are read: a 再読文字 twice, 置き字 and punctuation left out."""
    return [i for i in transduce(characters) if not characters[i].silent and is_readable(characters[i].text)]


def find_errors(characters: Sequence[Character], *, partial: bool = False) -> list[MarkError]:
    """Every invalid mark, each slip once as far as can be told.

    partial (bool): Allow a 再読文字 that has no mark yet.
    """
    errors: list[MarkError] = []
    _Automaton(characters, errors, partial).run()
    return sorted({error.index: error for error in reversed(errors)}.values(), key=lambda error: error.index)


class _Automaton:
    """Raises at the first invalid mark; given a list of errors, it adds to that and carries on as if mended."""

    def __init__(
        self, characters: Sequence[Character], errors: list[MarkError] | None = None, partial: bool = False
    ) -> None:
        self.characters = characters
        self.errors = errors
        self.partial = partial
        self.order: list[int] = []
        self.stack: list[_Unit] = []
        # The places on the stack of the units of each series, so that none is searched for.
        self.places: dict[str, list[int]] = {}
        # Series given up after an error, whose first mark may still come.
        self.abandoned: set[str] = set()

    def run(self) -> None:
        end = 0
        for index, character in enumerate(self.characters):
            if index < end:
                continue
            if character.kaeriten or character.tateten:
                end = self._take_unit(index)
                continue
            self.order.append(index)
            if (character.twice or character.second_reading) and not self.partial:
                self._fail(index, "is read twice but has no mark to return by", "Add レ or 二")
            if self.abandoned and (character.text in SENTENCE_ENDS or character.text in LINE_BREAKS):
                self.abandoned.clear()
            if not self.stack:
                continue
            if character.text in LINE_BREAKS:
                self._require_empty_stack()
            elif self.stack[-1].mark.re and is_readable(character.text):
                if character.silent:
                    self._fail(self.stack[-1].marked, "returns from a 置き字", "Use 二 and 一")
                self._return_from(None)
        self._require_empty_stack()

    def _take_unit(self, start: int) -> int:
        """Read or push the character at `start` and any joined to it. Returns where they end."""
        characters = self.characters
        end = start + 1
        first = characters[start]
        # Most marks are valid and stand on a lone character that is read once.
        is_simple = not (first.tateten or first.silent or first.twice or first.second_reading)
        if is_simple and (mark := MARKS.get(first.kaeriten)) and is_readable(first.text):
            self._place(range(start, end), _Unit(range(start, end), start, mark))
            return end
        while characters[end - 1].tateten:
            if end == len(characters) or not is_readable(characters[end].text):
                self._fail(end - 1, "has a 竪点 with no character to join", "Remove the 竪点")
                break
            end += 1
        members = range(start, end)
        unit = self._marked_unit(members)
        waits = unit is not None and (unit.mark.re or unit.mark.stop > 0)
        for index in members:
            if characters[index].twice or characters[index].second_reading:
                if not waits or len(members) > 1:
                    self._fail(index, "is read twice but is not returned to alone", "Give it レ or 二")
                self.order.append(index)
        self._place(members, unit)
        return end

    def _place(self, members: range, unit: _Unit | None) -> None:
        if unit and (unit.mark.re or unit.mark.stop):
            self._push(unit)
        else:
            self.order.extend(members)
            self._return_from(unit)

    def _marked_unit(self, members: range) -> _Unit | None:
        unit = None
        for index in members:
            character = self.characters[index]
            if character.silent or not is_readable(character.text):
                self._fail(index, "is not read, so it can carry no mark", "Move the mark to a kanji that is read")
            if not character.kaeriten:
                continue
            if unit:
                self._fail(index, "is a second mark on one compound", "Keep only the first character's mark")
            elif mark := MARKS.get(character.kaeriten) or self._nearest_mark(index):
                unit = _Unit(members, index, mark)
        return unit

    def _nearest_mark(self, index: int) -> Mark | None:
        sign = self.characters[index].kaeriten
        meant = _LOOKALIKES.get(sign, sign[0])
        if sign in _LOOKALIKES:
            mend = f"Write {meant}"
        elif meant in MARKS and sign[1:] == RE:
            mend = "Only 一, 上, 甲 and 天 combine with レ"
        elif meant in MARKS:
            mend = "Keep one mark"
        else:
            mend = "Use レ, 一二, 上中下, 甲乙 or 天地人"
        self._fail(index, "is not a 返り点", mend)
        return MARKS.get(meant)

    def _push(self, unit: _Unit) -> None:
        mark = unit.mark
        if mark.stop:
            places = self.places.setdefault(mark.series, [])
            if places and not follows(self.stack[-1].mark, mark) and not self._is_complete(places[-1]):
                self._mend_unfinished(unit, self.stack[places[-1]])
            places.append(len(self.stack))
        self.stack.append(unit)

    def _is_complete(self, place: int) -> bool:
        """Whether 一レ has ended this unit's series. Editions then use it again: 如[二]川不[一レ]舎[二]昼夜[一]."""
        return place + 1 < len(self.stack) and follows(self.stack[place].mark, self.stack[place + 1].mark)

    def _mend_unfinished(self, unit: _Unit, outer: _Unit) -> None:
        series, stop, _ = unit.mark
        sign = self.characters[outer.marked].kaeriten
        if outer is self.stack[-1] and outer.mark.stop > stop:
            self._fail(outer.marked, f"skips {series[stop + 1]}", f"Change it to {series[stop + 1]}")
            return
        if all(is_readable(character.text) for character in self.characters[outer.marked : unit.marked]):
            self._fail(
                unit.marked,
                f"opens a series inside the same series, whose {sign} still waits",
                f"Close the earlier one with {series[0]}, or give the outer return the next series",
            )
        else:
            self._fail(
                outer.marked,
                f"is never returned to before the series starts again at {self.characters[unit.marked].text}",
                f"Add {series[0]} to the character that is read just before it, or use the next series",
            )
        self._abandon(self.places[series][0])

    def _return_from(self, unit: _Unit | None) -> None:
        """Pop whatever waited for the unit that has just been read."""
        stack = self.stack
        while True:
            continues = bool(unit and stack and follows(stack[-1].mark, unit.mark))
            if unit and unit.mark.series and not continues:
                continues = self._mend_unanswered(unit)
            if not (continues or (stack and stack[-1].mark.re)):
                return
            unit = self._pop()
            self.order.extend(unit.members)

    def _mend_unanswered(self, unit: _Unit) -> bool:
        """Require that the series may end at this unit. Returns whether it goes on after all."""
        series, stop, _ = unit.mark
        if stop and series[stop] != "中":
            return False
        wanted = "下" if series == "上中下" else series[stop + 1]
        if not (places := self.places.get(series)):
            if series in self.abandoned:
                self.abandoned.remove(series)
            else:
                self._fail(unit.marked, f"has no {wanted} to return to", f"Add {wanted} above it, or remove it")
            return False
        top = self.stack[-1]
        sign = self.characters[top.marked].kaeriten
        if places[-1] == len(self.stack) - 1:
            self._fail(top.marked, f"skips {wanted}", f"Change it to {wanted}")
        elif top.mark.re:
            self._fail(unit.marked, f"stands directly under {sign}", f"Write {series[0]}レ on the character above")
        else:
            self._fail(unit.marked, f"crosses the return to {sign}", "Close the inner series first")
        self._abandon(places[-1] + 1)
        return True

    def _require_empty_stack(self) -> None:
        while self.stack:
            unit = self._pop()
            if unit.mark.re:
                self._fail(unit.marked, "has no character below it to return from", "Remove the レ")
            else:
                first = unit.mark.series[0]
                mend = f"Add {first} to the character that is read just before it, on the same line"
                self._fail(unit.marked, "is never returned to", mend)
            while self.stack and (self.stack[-1].mark.re or follows(self.stack[-1].mark, unit.mark)):
                unit = self._pop()
        self.abandoned.clear()

    def _pop(self) -> _Unit:
        unit = self.stack.pop()
        if unit.mark.stop:
            self.places[unit.mark.series].pop()
        return unit

    def _abandon(self, height: int) -> None:
        """Give up the returns above this height of the stack."""
        self.abandoned.update({self._pop().mark.series for _ in range(len(self.stack) - height)})

    def _fail(self, index: int, problem: str, mend: str) -> None:
        character = self.characters[index]
        shown = f"{character.text}[{character.kaeriten[:_MAX_SHOWN]}]" if character.kaeriten else character.text
        error = MarkError(index, f"{shown} {problem}", mend)
        if self.errors is None:
            raise error
        self.errors.append(error)
