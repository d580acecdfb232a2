"""Sentences, and each character's place in the reading of its sentence."""

from collections.abc import Sequence

from ..kundoku.automaton import reading_order
from ..kundoku.kunten import BRACKETS, LINE_BREAKS, SENTENCE_ENDS, Character, paired_texts

_TRAILERS = SENTENCE_ENDS | frozenset(BRACKETS.values())


def lines(characters: Sequence[Character]) -> list[range]:
    """Where the lines are, without their line breaks. A final line break starts no further line."""
    result = []
    start = 0
    for index, character in enumerate(characters):
        if character.text in LINE_BREAKS:
            if not (character.text == "\n" and index and characters[index - 1].text == "\r"):
                result.append(range(start, index))
            start = index + 1
    return [*result, range(start, len(characters))] if start < len(characters) else result


def sentences(characters: Sequence[Character]) -> list[range]:
    """Where the sentences are, going by punctuation alone, so that the marks may be invalid."""
    result = []
    texts = paired_texts(characters)
    for line in lines(characters):
        start, ended = line.start, False
        for index in line:
            character = characters[index]
            if ended and texts[index] not in _TRAILERS:
                result.append(range(start, index))
                start, ended = index, False
            ended = ended or character.text in SENTENCE_ENDS or character.kutoten in SENTENCE_ENDS
        if line:
            result.append(range(start, line.stop))
    return result


def order_numbers(characters: Sequence[Character]) -> dict[int, list[int]]:
    """The places in the reading by character, from 1 in each sentence. A 再読文字 has two.

    RAISES (MarkError): If the marks are invalid.
    """
    sentence_of = {index: sentence.start for sentence in sentences(characters) for index in sentence}
    numbers: dict[int, list[int]] = {}
    current = count = 0
    for index in reading_order(characters):
        if sentence_of[index] > current:
            current, count = sentence_of[index], 0
        count += 1
        numbers.setdefault(index, []).append(count)
    return numbers
