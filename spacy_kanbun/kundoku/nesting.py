"""The automaton's inverse: from a reading order to 返り点, nested as schools teach.

In between stands the form that the network predicts. Each character *waits for* the last
character that must be read before it, or for itself if it is read in place.
"""

from collections.abc import Sequence
from dataclasses import replace

from .automaton import MarkError, reading_order
from .kunten import Character, is_readable
from .marks import RE, SERIES, signs


class NotExpressibleError(ValueError):
    """An order that 返り点 cannot express."""


def waits_from_order(order: Sequence[int], length: int) -> tuple[list[int], list[bool]]:
    """What each character waits for, and whether it is returned to together with the next."""
    waits = list(range(length))
    joined = [False] * length
    furthest = previous = -1
    for index in order:
        furthest = max(furthest, index)
        waits[index] = furthest
        if previous == index - 1 and index < furthest:
            joined[previous] = True
        previous = index
    return waits, joined


def marks_from_waits(waits: Sequence[int], joined: Sequence[bool], readable: Sequence[bool]) -> list[str]:
    """The 返り点 for well-nested waits. `readable` is false for punctuation, which レ passes over.

    RAISES (NotExpressibleError): If the series of marks run out.
    """
    marks = [""] * len(waits)
    last_read: dict[int, int] = {}
    series_by_last_stop: dict[int, list[int]] = {}
    below = len(waits)
    for index in reversed(range(len(waits))):
        if not readable[index]:
            continue
        end = waits[index]
        if end > index and not (index and joined[index - 1]):
            source = last_read.get(end, end)
            if source == below and not joined[index]:
                marks[index] = RE
            else:
                series_by_last_stop[index] = [*series_by_last_stop.pop(source, [source]), index]
            last_read[end] = index
        below = index

    # Series stand in order of their last stop from the right, so inner ones come first.
    closed: list[tuple[int, int]] = []
    for start, stops in series_by_last_stop.items():
        level = 0
        while closed and closed[-1][0] <= waits[start]:
            level = max(level, closed.pop()[1] + 1)
        while level < len(SERIES) and len(stops) > len(SERIES[level]):
            level += 1
        if level == len(SERIES):
            raise NotExpressibleError("The returns nest deeper than 天地人 can mark.")
        closed.append((start, level))
        for stop, sign in zip(stops, signs(SERIES[level], len(stops)), strict=True):
            marks[stop] = sign + marks[stop]
    return marks


def with_order(characters: Sequence[Character], order: Sequence[int]) -> list[Character]:
    """Copies of the characters, marked so that they are read in this order.

    order (Sequence[int]): Indices as they are read: a 再読文字 twice, 置き字 and punctuation left out.
    RAISES (NotExpressibleError): If no marks give this order.
    """
    readable = [is_readable(character.text) for character in characters]
    counts = [0] * len(characters)
    for index in order:
        if not 0 <= index < len(characters):
            raise NotExpressibleError(f"The order names character {index}, but the text has {len(characters)}.")
        counts[index] += 1
    waits, joined = waits_from_order(order, len(characters))
    marks = marks_from_waits(waits, joined, readable)
    marked = [
        replace(
            character,
            kaeriten=marks[i],
            tateten=joined[i],
            silent=readable[i] and not counts[i],
            twice=counts[i] > 1,
            second_reading=character.second_reading if counts[i] > 1 else "",
        )
        for i, character in enumerate(characters)
    ]
    try:
        if reading_order(marked) == list(order):
            return marked
    except MarkError:
        pass
    raise NotExpressibleError("返り点 cannot express this order: two returns cross.")
