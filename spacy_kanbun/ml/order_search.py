"""The best well-nested orders of a sentence, within what the user has given.

Going from right to left, a character may wait only for the end of a block that is already
closed. Every result therefore nests, and the automaton accepts its marks.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..kundoku.function_words import SECOND_READINGS, SILENT_COSTS
from ..kundoku.kunten import Character
from ..kundoku.marks import MARKS, RE, SERIES
from ..kundoku.segments import PUNCTUATION_KEYS
from .samples import Kind, structure_of

ALL_KINDS = frozenset(Kind) - {Kind.SECOND}
WAITING = frozenset({Kind.RETURNED_TO, Kind.TWICE, Kind.JOINED})
_FURTHEST_BLOCK = 64


@dataclass
class Freedom:
    """What the search may do with one character.

    kinds (set[Kind]): The kinds it may have.
    earliest (int), latest (int): The bounds of what it may wait for.
    only_re (bool): It may wait only for the block directly below.
    unmarked (bool): It may carry no mark, so only レ can return from it.
    compound (bool): It is read straight on into the next character.
    """

    kinds: set[Kind] = field(default_factory=lambda: set(ALL_KINDS))
    earliest: int = 0
    latest: float = math.inf
    only_re: bool = False
    unmarked: bool = False
    compound: bool = False


def possible_kinds(key: str) -> frozenset[Kind]:
    """The kinds that the model may give a character: only function words are dropped or read twice."""
    if key in PUNCTUATION_KEYS:
        return frozenset({Kind.IN_PLACE})
    barred = {Kind.SILENT: key not in SILENT_COSTS, Kind.TWICE: key not in SECOND_READINGS}
    return frozenset(kind for kind in ALL_KINDS if not barred.get(kind))


def freedoms(keys: str, characters: Sequence[Character]) -> list[Freedom]:
    """What the given fields of a sentence leave open."""
    free = [Freedom(set(possible_kinds(key))) for key in keys]
    for position, character in enumerate(characters):
        if character.given:
            _apply_given_fields(free, position, characters)
    _apply_given_marks(free, characters)
    return free


def _apply_given_fields(free: list[Freedom], position: int, characters: Sequence[Character]) -> None:
    character, own = characters[position], free[position]
    if character.silent:
        own.kinds = {Kind.SILENT}
    elif character.read_twice:
        own.kinds = {Kind.TWICE}
    else:
        if "silent" in character.given or character.okurigana or character.furigana or character.kaeriten:
            own.kinds -= {Kind.SILENT}
        if character.given & {"twice", "second_reading"}:
            own.kinds -= {Kind.TWICE}
        if not character.tateten and (character.kaeriten or character.okurigana or "tateten" in character.given):
            own.kinds -= {Kind.JOINED}
    own.unmarked = "kaeriten" in character.given and not character.kaeriten
    word_end = position + max(character.ruby_span - 1, character.compound or character.tateten)
    for member in range(position, min(word_end, len(free) - 1)):
        pair = characters[member : member + 2]
        is_split = (pair[0].kaeriten and not pair[0].tateten) or any(c.silent or c.read_twice for c in pair)
        if not is_split and pair[1].text not in PUNCTUATION_KEYS:
            free[member].compound = True
            free[member + 1].kinds -= {Kind.SILENT, Kind.TWICE}


def _apply_given_marks(free: list[Freedom], characters: Sequence[Character]) -> None:
    """A given series is fixed whole. A lone レ follows the character below it wherever that goes."""
    kinds, waits = structure_of([Character(c.text, c.kaeriten, c.tateten) for c in characters])
    for position, character in enumerate(characters):
        end = waits[position]
        if end > position:
            free[position].kinds &= WAITING
            free[position].only_re |= character.kaeriten == RE
            free[end].kinds -= {Kind.SILENT}
        if end == position or character.kaeriten in ("", RE):
            continue
        innermost = MARKS[character.kaeriten].series == SERIES[0]
        for inner in range(position, end + 1):
            if waits[inner] == end:
                free[inner].earliest = free[inner].latest = end
                free[inner].only_re = False
            else:
                free[inner].latest = min(free[inner].latest, end - 1)
                # A new series in here would rename the given one.
                free[inner].only_re |= innermost and kinds[inner] == Kind.IN_PLACE


class Order(NamedTuple):
    score: float
    kinds: tuple[int, ...]
    waits: tuple[int, ...]


class _Partial(NamedTuple):
    """An order of the characters from some position on, and the ends of its outermost blocks."""

    score: float
    kinds: tuple[int, ...]
    waits: tuple[int, ...]
    ends: tuple[int, ...]


def search(
    keys: str,
    kind_scores: Sequence[Sequence[float]],
    wait_scores: Sequence[Sequence[float]],
    free: Sequence[Freedom],
    width: int,
) -> list[Order]:
    """Up to `width` orders, best first."""
    beam = [_Partial(0.0, (), (), ())]
    for position in reversed(range(len(keys))):
        below = next((p for p in range(position + 1, len(keys)) if keys[p] not in PUNCTUATION_KEYS), len(keys))
        options = (
            option
            for partial in beam
            for option in _options(partial, position, below, keys, kind_scores[position], wait_scores[position], free)
        )
        beam = heapq.nlargest(width, options)
    return [Order(*partial[:3]) for partial in beam]


def _options(
    partial: _Partial,
    position: int,
    below: int,
    keys: str,
    kind_scores: Sequence[float],
    wait_scores: Sequence[float],
    free: Sequence[Freedom],
) -> Iterator[_Partial]:
    score, kinds, waits, ends = partial
    own = free[position]
    next_waits = bool(kinds) and kinds[0] in (Kind.RETURNED_TO, Kind.JOINED)
    if own.compound:
        if next_waits:
            yield _Partial(score + _waiting(kind_scores), (Kind.JOINED, *kinds), (waits[0], *waits), ends)
        elif Kind.IN_PLACE in own.kinds:
            yield _Partial(score + kind_scores[Kind.IN_PLACE], (Kind.IN_PLACE, *kinds), (position, *waits), ends)
        return
    for kind in own.kinds:
        total = score + kind_scores[kind]
        if kind == Kind.JOINED:
            if next_waits and not own.only_re and own.earliest <= waits[0] <= own.latest:
                yield _Partial(total, (kind, *kinds), (waits[0], *waits), ends)
        elif kind not in WAITING:
            can_be_waited_for = kind == Kind.IN_PLACE and keys[position] not in PUNCTUATION_KEYS
            yield _Partial(total, (kind, *kinds), (position, *waits), (position, *ends) if can_be_waited_for else ends)
        elif not own.unmarked or (position and free[position - 1].compound):
            by_re = waits[below - position - 1] if below < len(keys) else -1
            if below < len(keys) and kinds[below - position - 1] == Kind.IN_PLACE and free[below].compound:
                by_re = -1
            for depth, end in enumerate(ends):
                if end > own.latest or (depth > _FURTHEST_BLOCK and not own.earliest):
                    break
                needs_series = end != by_re
                if end >= own.earliest and not (
                    needs_series and (own.only_re or _is_closed(end, position, waits, free))
                ):
                    yield _Partial(total + wait_scores[end], (kind, *kinds), (end, *waits), ends[depth:])


def _waiting(kind_scores: Sequence[float]) -> float:
    return max(kind_scores[Kind.JOINED], kind_scores[Kind.RETURNED_TO])


def _is_closed(end: int, position: int, waits: tuple[int, ...], free: Sequence[Freedom]) -> bool:
    """Whether a series from the block's end would put 一 on a character that must stay unmarked."""
    return free[end].unmarked and waits.index(end) == end - position - 1
