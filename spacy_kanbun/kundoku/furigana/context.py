"""The conditions in the `when` column of kun.tsv, which ask about a character's place in its sentence.

Only the nearest marks are consulted, so the cost is small and invalid marks do no harm.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from ..kana import to_hiragana
from ..kunten import Character, is_kanbun
from ..marks import MARKS, Mark, follows
from .tables import headword_of

Condition = Callable[[Sequence[Character], int], bool]

# Marks of a character that is read later than it stands.
WAITING_MARKS = frozenset(sign for sign, mark in MARKS.items() if mark.re or mark.stop)
_NO_MARK = Mark("", 0, False)
_TAKE_IRREALIS = frozenset("不弗未盍使令教遣俾見被")


def _nearest_in_series(characters: Sequence[Character], indices: Iterable[int], series: str) -> tuple[int, Mark] | None:
    for index in indices:
        mark = MARKS.get(characters[index].kaeriten)
        if mark and mark.series == series:
            return index, mark
    return None


def _read_before(characters: Sequence[Character], index: int) -> int | None:
    own = MARKS.get(characters[index].kaeriten, _NO_MARK)
    if own.re:
        before = index + 1
    elif own.stop and (found := _nearest_in_series(characters, range(index + 1, len(characters)), own.series)):
        before = found[0]
    else:
        return index - 1 if index else None
    while before < len(characters) and characters[before].tateten:
        before += 1
    return before if before < len(characters) else None


def _returned_to_from(characters: Sequence[Character], index: int) -> int | None:
    own = MARKS.get(characters[index].kaeriten, _NO_MARK)
    found = own.series and _nearest_in_series(characters, range(index - 1, -1, -1), own.series)
    if found and follows(found[1], own):
        return found[0]
    return index - 1 if index and MARKS.get(characters[index - 1].kaeriten, _NO_MARK).re else None


def is_returned(characters: Sequence[Character], index: int) -> bool:
    return characters[index].kaeriten in WAITING_MARKS


def is_object(characters: Sequence[Character], index: int) -> bool:
    return not is_returned(characters, index) and _returned_to_from(characters, index) is not None


def is_final(characters: Sequence[Character], index: int) -> bool:
    return index + 1 == len(characters) or not is_kanbun(characters[index + 1].text) or bool(characters[index].kutoten)


def _is_initial(characters: Sequence[Character], index: int) -> bool:
    return index == 0 or not is_kanbun(characters[index - 1].text) or bool(characters[index - 1].kutoten)


def is_negated(characters: Sequence[Character], index: int) -> bool:
    """Whether the next word read takes the 未然形, as ず, しむ and る do."""
    target = _returned_to_from(characters, index)
    return target is not None and headword_of(characters[target].text) in _TAKE_IRREALIS


def _kana_read_before(characters: Sequence[Character], index: int) -> str:
    before = _read_before(characters, index)
    if before is None:
        return ""
    character = characters[before]
    return to_hiragana(
        character.second_reading or character.okurigana or character.in_kana and character.furigana or ""
    )


_NAMED: dict[str, Condition] = {
    "returned": is_returned,
    "unreturned": lambda characters, index: not is_returned(characters, index),
    "object": is_object,
    "adverb": lambda characters, index: not is_object(characters, index),
    "negated": is_negated,
    "affirmed": lambda characters, index: not is_negated(characters, index),
    "twice": lambda characters, index: characters[index].read_twice,
    "bare": lambda characters, index: not characters[index].okurigana,
    "initial": _is_initial,
    "final": is_final,
}


def _one_condition(name: str) -> Condition:
    kind, _, value = name.partition(":")
    if kind == "after":
        return lambda characters, index: _kana_read_before(characters, index).endswith(value)
    if kind == "before":
        return lambda characters, index: any(headword_of(c.text) in value for c in characters[index + 1 : index + 2])
    return _NAMED[name]


@cache
def parse_condition(when: str) -> Condition:
    """Spaces part alternatives, and + joins what must hold together."""
    separator = " " if " " in when else "+"
    if separator not in when:
        return _one_condition(when)
    first, rest = map(parse_condition, when.split(separator, 1))
    if separator == " ":
        return lambda characters, index: first(characters, index) or rest(characters, index)
    return lambda characters, index: first(characters, index) and rest(characters, index)
