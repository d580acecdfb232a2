"""Cutting a text into passages: the least that must be read again after a correction."""

from collections.abc import Sequence
from itertools import pairwise

from ...kundoku.automaton import MarkError, transduce
from ...kundoku.kunten import BRACKETS, LINE_BREAKS, Character
from ..reading import sentences

_CLOSERS = frozenset(BRACKETS.values())


def closed_sentences(characters: Sequence[Character]) -> list[range]:
    """The sentences, joined where a return runs from one into the next."""
    try:
        order = transduce(characters)
    except MarkError:
        return sentences(characters)
    # By character: the earliest one that is read after it.
    earliest_after = {}
    earliest = len(characters)
    for index in reversed(order):
        earliest = earliest_after[index] = min(earliest, index)
    joined: list[range] = []
    for sentence in sentences(characters):
        if joined and earliest_after[sentence.start] < sentence.start:
            joined[-1] = range(joined[-1].start, sentence.stop)
        else:
            joined.append(sentence)
    return joined


def passages(characters: Sequence[Character]) -> list[list[Character]]:
    """The whole text in pieces: a sentence each, or a quotation, whose closing と depends on all of it."""
    starts = [0]
    depth = 0
    for previous, sentence in pairwise(closed_sentences(characters)):
        for index in previous:
            text = characters[index].text
            depth = max(0, depth + (text in BRACKETS) - (text in _CLOSERS))
        if not depth or characters[sentence.start - 1].text in LINE_BREAKS:
            starts.append(sentence.start)
            depth = 0
    return [list(characters[start:end]) for start, end in pairwise([*starts, len(characters)])]
