"""Applying the table of constructions to a marked text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, compress, starmap
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ..kunten import Character
from ..marks import MARKS
from .patterns import HEAD_LENGTH, HORIZON, KANA, Pattern, cell
from .table import LABELS, Rule, rules


class Construction(NamedTuple):
    """A 句法 found in the characters `start:end`. Its rule has the label, the form and the explanation."""

    start: int
    end: int
    rule: Rule


def find_constructions(characters: Sequence[Character]) -> list[Construction]:
    """The constructions of a marked text, in order of their start. They may overlap."""
    return _Text(characters).constructions() if characters else []


# Taking a word is recorded as bits: one for each label, and one against every rule that is not `also`.
_EXCLUSIVE = 1
_LABEL_BITS = {label: 2 << place for place, label in enumerate(LABELS)}
_LABEL_BITS["反語"] = _LABEL_BITS["疑問"]

_MAX_QUESTION_CLAUSES = 3
_BOUNDARY = re.compile("[、。]")
_CONTINUATIVE = re.compile("(?:[てばもにをは]|[しべ]く)$")
# む counts only where it cannot be a verb's own ending, and 盛ん is an adjective.
_CONJECTURE = "(?:(?<![盛壮]...)ん|(?:ざら|から|なら|べけ|せ)む)"
_RHETORICAL = re.compile(f"{_CONJECTURE}(?:[やか]と?)?(?!{KANA})")
_RHETORICAL_ENDING = re.compile(f"{_CONJECTURE}[やか]?と?$")

# The patterns worth trying at a character, by the character after it; "" is any other.
_Candidates = dict[str, list[Pattern]]

_FIELDS = attrgetter(
    "text", "kaeriten", "tateten", "silent", "twice", "second_reading", "in_kana", "furigana", "okurigana", "kutoten"
)


@cache
def _patterns_by_key() -> dict[str, list[tuple[int, Pattern]]]:
    """The patterns that can start at each character, with their precedence. "" holds those that start at any."""
    by_key: dict[str, list[tuple[int, Pattern]]] = {}
    patterns = (Pattern(rule, source) for rule in rules().values() for source in rule.match)
    for precedence, pattern in enumerate(patterns):
        for key in set(pattern.first.keys) or {""}:
            by_key.setdefault(key, []).append((precedence, pattern))
    return by_key


@cache
def _by_next_key(patterns: tuple[Pattern, ...]) -> _Candidates:
    keys = {"", *(key for pattern in patterns for key in pattern.next_keys)} if patterns else ()
    return {key: [p for p in patterns if not p.next_keys or (key and key in p.next_keys)] for key in keys}


@lru_cache(maxsize=1 << 14)
def _patterns_starting_at(key: str, how_read: str) -> _Candidates:
    by_key = _patterns_by_key()
    candidates = sorted({*by_key[""], *by_key.get(key, ())}, key=itemgetter(0))
    return _by_next_key(tuple(pattern for _, pattern in candidates if pattern.first_word.match(key + how_read)))


@lru_cache(maxsize=1 << 16)
def _describe(
    text: str,
    kaeriten: str,
    tateten: bool,
    silent: bool,
    twice: bool,
    second_reading: str,
    in_kana: bool,
    furigana: str,
    okurigana: str,
    kutoten: str,
) -> tuple[str, _Candidates, str]:
    """A character's cell, the patterns that can start at it, and its 返り点. Most recur, hence the cache."""
    kana = second_reading or (furigana + okurigana if in_kana else okurigana)
    own = cell(text, kaeriten, tateten, silent, twice or bool(second_reading), in_kana, kana)
    patterns: _Candidates = {}
    if len(own) >= HEAD_LENGTH:
        patterns = _patterns_starting_at(own[0] if own[0] in _patterns_by_key() else "〓", own[1:])
    return own + kutoten, patterns, kaeriten if kaeriten in MARKS else ""


class _Text:
    def __init__(self, characters: Sequence[Character]) -> None:
        self.characters = characters
        self.cells, self.patterns, marks = zip(*starmap(_describe, map(_FIELDS, characters)), strict=True)
        self.string = "".join(self.cells)
        self.offsets = [0, *accumulate(map(len, self.cells))]
        self.taken = [0] * len(characters)
        # The last character that must be read before each one, and the last to be read after that one.
        self.reach = list(range(len(characters)))
        self.read_last: dict[int, int] = {}
        self._follow_returns(marks)

    def _follow_returns(self, marks: Sequence[str]) -> None:
        """Only the marked characters are visited, and marks that are invalid just reach less far."""
        reach, cells, last = self.reach, self.cells, len(marks) - 1
        series_ends: dict[str, int] = {}
        for index in reversed(list(compress(range(len(marks)), marks))):
            series, stop, has_re = MARKS[marks[index]]
            end = index
            if has_re:
                end = min(index + 1, last)
                while end < last and len(cells[end]) < HEAD_LENGTH:
                    end += 1
                end = reach[end]
            elif stop:
                end = series_ends.get(series, index)
            if series and not stop:
                series_ends[series] = end
            reach[index] = end
            self.read_last[end] = index

    def constructions(self) -> list[Construction]:
        found = []
        string, offsets, reach, taken = self.string, self.offsets, self.reach, self.taken
        for index in compress(range(len(reach)), self.patterns):
            candidates, following = self.patterns[index], offsets[index + 1]
            for pattern in candidates.get(string[following : following + 1]) or candidates[""]:
                rule = pattern.rule
                label_bit = _LABEL_BITS[rule.label]
                bits = label_bit if rule.also else label_bit | _EXCLUSIVE
                if taken[index] & (bits if pattern.named[0] else label_bit):
                    continue
                if pattern.is_one_word:
                    taken[index] |= bits if pattern.named[0] else label_bit
                    last = reach[index]
                else:
                    limit = offsets[reach[index] + 1] if rule.inside else len(string)
                    match = pattern.regex.match(string, offsets[index], limit)
                    if not match or (last := self._take_words(match, pattern, bits, label_bit)) < 0:
                        continue
                if rule.extent == "return":
                    found.append(Construction(index, last + 1, rule))
                else:
                    found.append(self._extended(index, last, rule))
        found.sort(key=itemgetter(0))
        return found

    def _index_at(self, offset: int) -> int:
        return bisect_right(self.offsets, offset) - 1

    def _take_words(self, match: re.Match[str], pattern: Pattern, bits: int, label_bit: int) -> int:
        """The last character that the match covers, or -1 if another rule has taken one of its words."""
        words = [
            (self._index_at(start), bits if named else label_bit)
            for (start, _), named in zip(match.regs[1:], pattern.named, strict=True)
            if start >= 0
        ]
        last = self._word_before(match.end())
        for index, wanted in words:
            if self.taken[index] & wanted:
                return -1
            last = max(last, self.reach[index])
        for index, wanted in words:
            self.taken[index] |= wanted
        return last

    def _word_before(self, offset: int) -> int:
        index = self._index_at(offset - 1)
        while index and len(self.cells[index]) < HEAD_LENGTH:
            index -= 1
        return index

    def _extended(self, start: int, last: int, rule: Rule) -> Construction:
        if rule.extent == "ending":
            start = self._clause_start(start)
        if rule.extent == "question":
            last = self._question_end(start, last)
        elif rule.extent != "nest":
            last = self._clause_end(last)
        if rule.rhetorical and self._is_rhetorical(start, last):
            rule = rule.rhetorical
        bits = _LABEL_BITS[rule.label] | _LABEL_BITS.get(rule.absorbs, 0)
        for index in range(start, min(last + 1, start + HORIZON)):
            self.taken[index] |= bits
        return Construction(start, last + 1, rule)

    def _clause_start(self, index: int) -> int:
        offset = self.offsets[index]
        horizon = max(0, offset - HORIZON)
        boundary = max(self.string.rfind(sign, horizon, offset) for sign in "、。")
        start = self._index_at(boundary) + 1 if boundary >= 0 else self._index_at(horizon)
        while len(self.cells[start]) < HEAD_LENGTH:
            start += 1
        return start

    def _clause_end(self, index: int) -> int:
        offset = self.offsets[index]
        boundary = _BOUNDARY.search(self.string, offset, offset + HORIZON)
        return self._word_before(boundary.start() if boundary else min(offset + HORIZON, len(self.string)))

    def _question_end(self, start: int, last: int) -> int:
        """A question goes on past a comma while a return is open, or the reading has come to no ending."""
        last = self._clause_end(last)
        for _ in range(_MAX_QUESTION_CLAUSES - 1):
            following = self.offsets[last] + len(self.cells[last].rstrip("、。"))
            if not self.string.startswith("、", following):
                break
            is_open = max(self.reach[max(start, last - HORIZON) : last + 1]) > last
            if not (is_open or _CONTINUATIVE.search(self._ending(last))):
                break
            last = self._clause_end(min(self._index_at(following) + 1, len(self.cells) - 1))
        return last

    def _ending(self, last: int) -> str:
        """The cell that is read last in the clause that ends at `last`."""
        while last and self.characters[last].silent:
            last = self._word_before(self.offsets[last]) if self.offsets[last] else 0
        return self.cells[self.read_last.get(last, last)].rstrip("、。")

    def _is_rhetorical(self, start: int, last: int) -> bool:
        # Any ん will do, because verse puts the verb first: 誰か知らん此の情.
        found = _RHETORICAL.search(self.string, self.offsets[start], self.offsets[last + 1])
        return bool(found or _RHETORICAL_ENDING.search(self._ending(last)))
