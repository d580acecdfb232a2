"""Cutting text into sentences where its punctuation and line breaks say, and leaving out what is not read."""

import re
from collections.abc import Iterator
from itertools import pairwise

_STOPS, _CLOSERS, _BREAKS = "。！？!?｡．", "」』）)〕】”’", "\n\r\v\f\x85\u2028\u2029"
# A quotation that と or など takes up is part of a longer sentence, and a stop between digits is a decimal point.
_SENTENCE_END = re.compile(
    rf"(?<![{_STOPS}])(?!(?<=\d)．\d)[{_STOPS}]++(?:[{_CLOSERS}]++(?!、?(?:と|など|なんど))|(?![{_CLOSERS}]))|[{_BREAKS}]"
)
_FINAL_STOP = re.compile(f"[{_STOPS}][{_CLOSERS}]*$")
# Aozora Bunko's ruby may stand inside a word: 洗《あら》ふ.
_RUBY = re.compile("(?<=[^\\s《、。「『ぁ-ゖ])《[ぁ-ヿ／″＼]{1,40}》")
# Whitespace, control and zero-width characters, and Aozora Bunko's notes, part words.
_GAP = re.compile("[\\s\\x00-\\x1f\\x7f\u200b\u2060\ufeff]|｜(?=[^《\n]{1,30}《)|［＃[^］\n]{0,200}］")
_GAP_MASK, _RUBY_MASK = "\0", "\1"
_RUN = re.compile(f"[^{_GAP_MASK}{_RUBY_MASK}{_BREAKS}]+")


def sentence_ends(text: str) -> Iterator[int]:
    """Where each sentence ends; the last ends with the text."""
    yield from (match.end() for match in _SENTENCE_END.finditer(text) if match.end() < len(text))
    yield len(text)


def read_runs(text: str) -> Iterator[list[tuple[int, int, bool]]]:
    """For each sentence, the start and end of each stretch that is read, and whether a gap comes before it."""
    masked = _GAP.sub(lambda gap: gap[0] if gap[0] in _BREAKS else _GAP_MASK * len(gap[0]), text)
    masked = _RUBY.sub(lambda ruby: _RUBY_MASK * len(ruby[0]), masked)
    for start, end in pairwise([0, *sentence_ends(masked)]):
        yield [(*run.span(), masked[run.start() - 1] != _RUBY_MASK) for run in _RUN.finditer(masked, start, end)]


def word_length(text: str) -> int:
    """Of the word that a text starts with, if only gaps follow it."""
    gap = _GAP.search(text, 1)
    return gap.start() if gap else len(text) - (len(text) > 1 and text.endswith("｜"))


def has_final_stop(sentence: str) -> bool:
    return bool(_FINAL_STOP.search(sentence[-8:]))
