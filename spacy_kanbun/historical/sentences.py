"""Cutting text into sentences where its punctuation and line breaks say, and leaving out what is not read."""

import re
from collections.abc import Iterator
from itertools import pairwise

_STOPS, _CLOSERS, _BREAKS = "。！？!?｡．", "」』）)〕】”’", "\n\r\v\f\x85\u2028\u2029"
# と opens these words without taking up a quotation.
_TAKES_UP = "、?(?:と(?!ころ[がでへ]|うとう|にかく|たんに)|など|なんど)"
# A quotation that と or など takes up is part of a longer sentence, and a stop between digits is a decimal point.
_SENTENCE_END = re.compile(
    rf"(?<![{_STOPS}])(?!(?<=\d)．\d)[{_STOPS}]++(?:[{_CLOSERS}]++(?!{_TAKES_UP})|(?![{_CLOSERS}]))|[{_BREAKS}]"
)
_FINAL_STOP = re.compile(f"[{_STOPS}][{_CLOSERS}]*$")
# Western commas and full stops after a Japanese word, which the network knows as 、 and 。.
_WESTERN_MARK = re.compile(r"(?<=[々ぁ-ヺー一-鿿」』])(?:[,，]|[.．](?![.．A-Za-z\d]))")
# Neighbouring lines that have text. Where they are wrapped, all but the last of a paragraph are about as long.
_BLOCK = re.compile(r"^[^\r\n]+(?:\r?\n[^\r\n]+)+", re.MULTILINE)
_WRAP_WIDTHS, _WRAP_SLACK, _LEAST_FULL_SHARE = range(14, 101), 2, 0.75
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


def with_japanese_marks(text: str) -> str:
    """The text, as long as before, with 、 and 。 for Western marks."""
    return _WESTERN_MARK.sub(lambda mark: "、" if mark[0] in ",，" else "。", text)


def _mask_wraps(block: re.Match[str]) -> str:
    """Punctuated prose that was broken at a fixed width reads on across those breaks."""
    lines = block[0].split("\n")
    texts = [line.removesuffix("\r") for line in lines]
    width = max(map(len, texts))
    unfinished = [text for text in texts[:-1] if text[-1] not in _STOPS + _CLOSERS + _GAP_MASK]
    full = [text for text in unfinished if len(text) >= width - _WRAP_SLACK]
    # Verse has lines of many lengths, or ends each with a comma, or has no full stop.
    is_even = len(full) >= _LEAST_FULL_SHARE * len(unfinished) and any(text[-1] != "、" for text in full)
    is_prose = "。" in "".join(full) or (len(full) > 1 and "、" in "".join(full) and "。" in block[0])
    if not (width in _WRAP_WIDTHS and is_even and is_prose):
        return block[0]
    masked, wrapped = [], set(full)
    for line, text, following in zip(lines, texts, texts[1:], strict=False):
        is_wrapped = text in wrapped and following[0] != _GAP_MASK
        mask = _GAP_MASK if text[-1].isascii() else _RUBY_MASK
        masked.append(text.ljust(len(line) + 1, mask) if is_wrapped else line + "\n")
    return "".join(masked) + lines[-1]


def read_runs(text: str) -> Iterator[list[tuple[int, int, bool]]]:
    """For each sentence, the start and end of each stretch that is read, and whether a gap comes before it."""
    masked = _GAP.sub(lambda gap: gap[0] if gap[0] in _BREAKS else _GAP_MASK * len(gap[0]), text)
    masked = _BLOCK.sub(_mask_wraps, _RUBY.sub(lambda ruby: _RUBY_MASK * len(ruby[0]), masked))
    for start, end in pairwise([0, *sentence_ends(masked)]):
        yield [(*run.span(), masked[run.start() - 1] != _RUBY_MASK) for run in _RUN.finditer(masked, start, end)]


def bare_word(written: str) -> str:
    """Without the ruby or the wrapped line's break that a word may hold."""
    return _RUBY.sub("", written).replace("\r", "").replace("\n", "")


def word_length(text: str) -> int:
    """How much of a text that starts with a word's last character belongs to the word, if only gaps follow it."""
    gap = _GAP.search(text, 1)
    return gap.start() if gap else len(text) - (len(text) > 1 and text.endswith("｜"))


def has_final_stop(sentence: str) -> bool:
    return bool(_FINAL_STOP.search(sentence[-8:]))
