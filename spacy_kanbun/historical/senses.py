"""Which 分類語彙表 (WLSP) codes a word can have, what they are called, and a guess for a word that has none."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from ..kundoku.forms import is_kanji
from .words import FUNCTION_CLASSES, Word

Granularity = Literal["fine", "middle"]

_MIDDLE_LENGTH = len("1.16")
# The first digit of a code says what kind of word it is for: 体, 用, 相 or other.
_CLASS_DIGITS = {"動詞": "2", "形容詞": "3", "形状詞": "3", "副詞": "3", "連体詞": "3", "接続詞": "4", "感動詞": "4"}
_BY_TAG = {"名詞-固有名詞-人名": "1.2390", "名詞-固有名詞-地名": "1.2590", "名詞-数詞": "1.1960"}
_VAGUEST = {"1": "1.1000", "2": "2.3430", "3": "3.1300", "4": "4.3000"}


class Lexicon(NamedTuple):
    """
    codes (Mapping[str, Sequence[str]]): For each lexeme.
    names (Mapping[str, str]): For each code, fine or middle.
    """

    codes: Mapping[str, Sequence[str]] = {}
    names: Mapping[str, str] = {}


def has_sense(word: Word) -> bool:
    return word.tag.word_class not in FUNCTION_CLASSES and word.tag.word_class != "記号"


def coarsened(code: str, granularity: Granularity) -> str:
    return code if granularity == "fine" else code[:_MIDDLE_LENGTH]


@cache
def own_names() -> dict[str, str]:
    lines = Path(__file__).with_name("sense_names.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))


class SenseInventory:
    """
    counts (Mapping[str, Mapping[str, float]]): How often training saw each code of each lexeme.
    lexicon (Lexicon): Further codes, which count as never seen, and names that replace the project's own.
    """

    def __init__(self, counts: Mapping[str, Mapping[str, float]], lexicon: Lexicon = Lexicon()) -> None:  # noqa: B008
        self.counts = counts
        self.lexicon = lexicon

    def codes(self, word: Word) -> list[str]:
        """The most frequent first. Unseen codes for the word's own class go before other unseen ones."""
        if "固有名詞" in word.tag.pos and (code := _code_by_tag(word)):
            return [code]
        seen = self.counts.get(word.lexeme, {})
        digit = _class_digit(word)
        codes = dict.fromkeys([*seen, *self.lexicon.codes.get(word.lexeme, ())])
        return sorted(codes, key=lambda code: (-seen.get(code, 0), code[0] != digit))

    def name(self, code: str) -> str:
        names = (self.lexicon.names, own_names())
        found = (table.get(key) for key in (code, coarsened(code, "middle")) for table in names)
        return next(filter(None, found), code)

    def guess(self, word: Word) -> str:
        """The code that the words which share its kanji vote for. Its last kanji counts most."""
        if code := _code_by_tag(word):
            return code
        digit = _class_digit(word)
        kanji = [char for char in word.lexeme if is_kanji(char)]
        votes: dict[str, float] = {}
        for place, char in enumerate(kanji, 1):
            found: Mapping[str, int] = self._votes.get((char, digit), {})
            weight = (2 if place == len(kanji) else 1) / (sum(found.values()) + 1)
            for code, count in found.items():
                votes[code] = votes.get(code, 0) + weight * count
        return max(votes, key=votes.__getitem__, default=_VAGUEST[digit])

    @cached_property
    def _votes(self) -> dict[tuple[str, str], Counter[str]]:
        votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for table in (self.counts, self.lexicon.codes):
            for lexeme, codes in table.items():
                for char in filter(is_kanji, lexeme):
                    for code in codes:
                        votes[char, code[0]][code] += 1
        return votes


def _class_digit(word: Word) -> str:
    return _CLASS_DIGITS.get(word.tag.word_class, "1")


def _code_by_tag(word: Word) -> str:
    return next((code for pos, code in _BY_TAG.items() if word.tag.pos.startswith(pos)), "")
