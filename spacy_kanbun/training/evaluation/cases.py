"""Test cases for kundoku, from the rows of each test set."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from ...kundoku.alignment import AlignmentError, align
from ...kundoku.automaton import MarkError
from ...kundoku.kunten import Character
from ...kundoku.styles import Style
from ..metrics import permutation

_BRACED_KANJI = re.compile(r"\{[^{}ぁ-ゖ]+|\}")
_TEXTBOOK_VARIANTS = re.compile("[、。「」]|(?<=亦)た")


class Case(NamedTuple):
    """
    aligned (list[Character] | None): The text marked after the reference, if that can be done.
    order (list[int]): The test set's own order of all characters, or else that of `aligned`.
    first_reading (bool): `order` has a 再読文字 at its first reading.
    construction (str | None): The 句法 that a textbook case is labelled with.
    """

    text: str
    reference: str
    style: Style
    aligned: list[Character] | None
    order: list[int]
    first_reading: bool = False
    construction: str | None = None

    def comparable(self, reading: str) -> str:
        """Textbooks differ in punctuation and in 亦た, so their cases are compared without."""
        return reading if self.construction is None else _TEXTBOOK_VARIANTS.sub("", reading)


def _case(text: str, reading: str, style: Style) -> Case:
    aligned = None
    with suppress(AlignmentError):
        aligned = align(text, reading)
    order = permutation(aligned) if aligned else list(range(len(text)))
    return Case(text, _BRACED_KANJI.sub("", reading), style, aligned, order)


def case_of(row: dict[str, Any]) -> Case:
    if "japanese_translation" in row:  # Li and Cao
        case = _case(row["japanese"], row["japanese_translation"], "modern")
        marked = [
            Character(c["character"], c["position"].replace("-", ""), "-" in c["position"]) for c in row["characters"]
        ]
        with suppress(MarkError):
            if len(marked) == len(case.order):
                return case._replace(order=permutation(marked))
        return case
    if "order" in row:  # Kanbun-LM
        case = _case(row["text"], row["kakikudashi"], "modern")
        order = [int(digit) - 1 for digit in row["order"]]
        return case._replace(order=order, first_reading=True) if sorted(order) == sorted(case.order) else case
    if "hakubun" in row:
        case = _case(row["hakubun"], row["reading"], "school")
        return case._replace(reference=row["kakikudashi"], construction=row["construction"])
    if "text" in row and (reading := row.get("reading") or row.get("kakikudashi")):
        return _case(row["text"], reading, "school")
    raise ValueError(f'A test row needs "text" and "reading", but has {", ".join(row)}.')
