"""The pushdown automaton that validates 返り点 and turns them into a reading order.

After Li and Cao, with 竪点, 再読文字 and 置き字 added.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .kunten import LINE_BREAKS, Character, is_readable
from .marks import MARKS, RE, Mark, follows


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


class _Automaton:
    def __init__(self, characters: Sequence[Character]) -> None:
        self.characters = characters
        self.order: list[int] = []
        self.stack: list[_Unit] = []

    def run(self) -> None:
        end = 0
        for index, character in enumerate(self.characters):
            if index < end:
                continue
            if character.kaeriten or character.tateten:
                end = self._take_unit(index)
                continue
            self.order.append(index)
            if character.twice or character.second_reading:
                raise self._error(index, "is read twice but has no mark to return by", "Add レ or 二")
            if not self.stack:
                continue
            if character.text in LINE_BREAKS:
                self._require_empty_stack()
            elif self.stack[-1].mark.re and is_readable(character.text):
                if character.silent:
                    raise self._error(self.stack[-1].marked, "returns from a 置き字", "Use 二 and 一")
                self._return_from(None)
        self._require_empty_stack()

    def _take_unit(self, start: int) -> int:
        """Read or push the character at `start` and any joined to it. Returns where they end."""
        characters = self.characters
        end = start + 1
        while characters[end - 1].tateten:
            if end == len(characters) or not is_readable(characters[end].text):
                raise self._error(end - 1, "has a 竪点 with no character to join", "Remove the 竪点")
            end += 1
        members = range(start, end)
        unit = self._marked_unit(members)
        waits = unit is not None and (unit.mark.re or unit.mark.stop > 0)
        for index in members:
            if characters[index].read_twice:
                if not waits or len(members) > 1:
                    raise self._error(index, "is read twice but is not returned to alone", "Give it レ or 二")
                self.order.append(index)
        if unit and waits:
            self._push(unit)
        else:
            self.order.extend(members)
            self._return_from(unit)
        return end

    def _marked_unit(self, members: range) -> _Unit | None:
        unit = None
        for index in members:
            character = self.characters[index]
            if character.silent or not is_readable(character.text):
                raise self._error(
                    index, "is not read, so it can carry no mark", "Move the mark to a kanji that is read"
                )
            if not character.kaeriten:
                continue
            if unit:
                raise self._error(index, "is a second mark on one compound", "Keep only the first character's mark")
            if character.kaeriten not in MARKS:
                mend = (
                    "Only 一, 上, 甲 and 天 combine with レ"
                    if RE in character.kaeriten
                    else "Use レ, 一二, 上中下, 甲乙 or 天地人"
                )
                raise self._error(index, "is not a 返り点", mend)
            unit = _Unit(members, index, MARKS[character.kaeriten])
        return unit

    def _push(self, unit: _Unit) -> None:
        mark = unit.mark
        if mark.stop and not (self.stack and follows(self.stack[-1].mark, mark)):
            for outer in reversed(self.stack):
                if outer.mark.series == mark.series:
                    sign = self.characters[outer.marked].kaeriten
                    raise self._error(
                        unit.marked,
                        f"opens a series inside the same series, whose {sign} still waits",
                        f"Close the earlier one with {mark.series[0]}, or give the outer return the next series",
                    )
        self.stack.append(unit)

    def _return_from(self, unit: _Unit | None) -> None:
        """Pop whatever waited for the unit that has just been read."""
        stack = self.stack
        while True:
            continues = bool(unit and stack and follows(stack[-1].mark, unit.mark))
            if unit and unit.mark.series and not continues:
                self._require_series_may_end(unit)
            if not (continues or (stack and stack[-1].mark.re)):
                return
            unit = stack.pop()
            self.order.extend(unit.members)

    def _require_series_may_end(self, unit: _Unit) -> None:
        series, stop, _ = unit.mark
        if stop and series[stop] != "中":
            return
        wanted = "下" if series == "上中下" else series[stop + 1]
        waiting = next((outer for outer in reversed(self.stack) if outer.mark.series == series), None)
        if waiting is None:
            raise self._error(unit.marked, f"has no {wanted} to return to", f"Add {wanted} above it, or remove it")
        top = self.stack[-1]
        sign = self.characters[top.marked].kaeriten
        if top is waiting:
            raise self._error(top.marked, f"skips {wanted}", f"Change it to {wanted}")
        if top.mark.re:
            raise self._error(
                unit.marked, f"stands directly under {sign}", f"Write {series[0]}レ on the character above"
            )
        raise self._error(unit.marked, f"crosses the return to {sign}", "Close the inner series first")

    def _require_empty_stack(self) -> None:
        if not self.stack:
            return
        unit = self.stack[-1]
        if unit.mark.re:
            raise self._error(unit.marked, "has no character below it to return from", "Remove the レ")
        first = unit.mark.series[0]
        raise self._error(
            unit.marked, "is never returned to", f"Add {first} to the character that is read just before it"
        )

    def _error(self, index: int, problem: str, mend: str) -> MarkError:
        character = self.characters[index]
        shown = f"{character.text}[{character.kaeriten}]" if character.kaeriten else character.text
        return MarkError(index, f"{shown} {problem}", mend)
