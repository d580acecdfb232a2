"""Cutting Japanese text for tools that take only so much at a time."""

from collections.abc import Iterator

from .sentences import read_runs

# The places to cut at, from best to worst.
_BREAKS = "\n", "。．！？", "、，,　 ", "をはがのに"


def short_parts(text: str, longest: int) -> Iterator[tuple[int, str]]:
    """Parts that make up the text, each with its offset. None has more than `longest` characters."""
    start = 0
    while len(text) - start > longest:
        limit = start + longest
        ends = (max(text.rfind(mark, start + longest // 4, limit) for mark in marks) + 1 for marks in _BREAKS)
        end = next(filter(None, ends), limit)
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def short_sentences(text: str, longest: int) -> Iterator[tuple[int, str]]:
    """Each sentence with its offset, without the white space around it. One that is too long comes in parts."""
    for runs in filter(None, read_runs(text)):
        start, end = runs[0][0], runs[-1][1]
        for offset, part in short_parts(text[start:end], longest):
            if stripped := part.strip():
                yield start + offset + part.index(stripped), stripped
