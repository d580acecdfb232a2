"""Cutting a text into passages: the least that must be read again after a correction."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...kundoku.automaton import MarkError, find_errors, transduce
from ...kundoku.kunten import BRACKETS, CLOSERS, COMMAS, LINE_BREAKS, Character, is_kanbun, paired_texts, unmarked
from ...kundoku.quotations import close_quotations
from ...notations import dump
from ..prose import Word, kakikudashi_words
from ..reading import sentences

MAX_DEPTH = 8


class Passage(NamedTuple):
    """A sentence, with any line breaks after it.

    context (str): The quotations that are open where it starts, such as 曰、「. They decide where its と goes.
    """

    characters: list[Character]
    context: str = ""

    @property
    def record(self) -> str:
        """All that the page need keep of it: the context on one line, then the characters as JSONL."""
        return f"{json.dumps(self.context)}\n{dump(self.characters, 'jsonl').text}"

    def close_quotations(self) -> None:
        if self.context and not find_errors(self.characters):
            close_quotations([*unmarked(self.context), *self.characters])

    def words(self) -> list[Word]:
        """Its 書き下し文, without furigana."""
        before = unmarked(self.context)
        return [
            Word(word.text, "", word.source - len(before))
            for word in kakikudashi_words([*before, *self.characters])
            if word.source >= len(before) and word.text not in LINE_BREAKS
        ]


def passages(characters: Sequence[Character], context: str = "") -> list[Passage]:
    """The whole of a text, passage by passage."""
    text = [*unmarked(context), *characters]
    offset = len(text) - len(characters)
    starts = [offset, *(offset + start for start in _sentence_starts(characters)[1:])]
    paired = paired_texts(text)
    opened: list[str] = []
    result = []
    for start, end in pairwise([0, *starts, len(text)]):
        if start >= offset and start < end:
            result.append(Passage(text[start:end], "".join(opened[-MAX_DEPTH:])))
        for index in range(start, end):
            char = paired[index]
            if char in BRACKETS:
                opened.append("".join(map(_introducing, text[max(0, index - 2) : index])) + text[index].text)
            elif char in LINE_BREAKS:
                opened.clear()
            elif char in CLOSERS and opened:
                opened.pop()
    return result


def _introducing(character: Character) -> str:
    """What stands before a bracket, as far as it can show that speech follows."""
    return (
        character.text if character.text in COMMAS or (is_kanbun(character.text) and not character.kaeriten) else "〓"
    )


def _sentence_starts(characters: Sequence[Character]) -> list[int]:
    """A sentence that a return runs into is part of the one before."""
    starts = [sentence.start for sentence in sentences(characters)]
    try:
        order = transduce(characters)
    except MarkError:
        return starts
    earliest_to_come = {}
    earliest = len(characters)
    for index in reversed(order):
        earliest = earliest_to_come[index] = min(earliest, index)
    return [start for start in starts if earliest_to_come[start] >= start or start == starts[0]]
