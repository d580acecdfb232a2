"""Cutting text into sentences where its punctuation and line breaks say."""

import re
from collections.abc import Iterator

_STOPS, _CLOSERS, _BREAKS = "。！？!?｡．", "」』）)〕】”’", "\n\r\v\f\x85\u2028\u2029"
# A quotation that と or など takes up is part of a longer sentence, and a stop between digits is a decimal point.
_SENTENCE_END = re.compile(
    rf"(?<![{_STOPS}])(?!(?<=\d)．\d)[{_STOPS}]++(?:[{_CLOSERS}]++(?!、?(?:と|など|なんど))|(?![{_CLOSERS}]))|[{_BREAKS}]"
)
_FINAL_STOP = re.compile(f"[{_STOPS}][{_CLOSERS}]*$")


def sentence_ends(text: str) -> Iterator[int]:
    """Where each sentence ends; the last ends with the text."""
    yield from (match.end() for match in _SENTENCE_END.finditer(text) if match.end() < len(text))
    yield len(text)


def has_final_stop(sentence: str) -> bool:
    return bool(_FINAL_STOP.search(sentence[-8:]))
