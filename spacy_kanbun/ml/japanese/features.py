"""What the sense tagger and the translator are told about each word and about the work."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ...historical.words import Word
from ..alphabet import Ints

# The first fields say which word it is. Training hides them at times, so that a new word is no surprise.
IDENTITY_FIELDS = 2
_RAREST_FEATURE = 3
_RAREST_WORK = 100
_CACHED_WORDS = 200_000


def _names(word: Word) -> list[str]:
    lexeme, text, tag = word.lexeme, word.text, word.tag
    values = (
        lexeme + tag.word_class, text + tag.word_class, tag.pos, tag.conjugation, tag.form,
        lexeme[:1], lexeme[-1:], lexeme[-2:-1], text[-1:] if text[-1:] < "\u3400" else min(len(text), 3),
    )  # fmt: skip
    return [f"{field}{value}" for field, value in enumerate(values)]


class Features:
    """Row 0 stands for an unknown feature, and for no work."""

    def __init__(self, names: Sequence[str], works: Sequence[str]) -> None:
        self.names = list(names)
        self.works = list(works)
        self._rows = {name: row for row, name in enumerate(names, 1)}
        self._of_word: dict[Word, list[int]] = {}

    @classmethod
    def collect(cls, sentences: Iterable[tuple[str, Sequence[Word]]]) -> "Features":
        """From the title and the words of each sentence."""
        works: Counter[str] = Counter()
        words: Counter[Word] = Counter()
        for work, sentence in sentences:
            works[work] += 1
            words.update(sentence)
        names: Counter[str] = Counter()
        for word, count in words.items():
            names.update(dict.fromkeys(_names(word), count))
        return cls(
            sorted(name for name, count in names.items() if count >= _RAREST_FEATURE),
            sorted(work for work, count in works.items() if work and count >= _RAREST_WORK),
        )

    def rows(self, words: Sequence[Word]) -> Ints:
        """Word × field."""
        known = self._of_word
        if len(known) > _CACHED_WORDS:
            known = self._of_word = {}
        return np.array([known.get(word) or known.setdefault(word, self._row(word)) for word in words])

    def _row(self, word: Word) -> list[int]:
        return [self._rows.get(name, 0) for name in _names(word)]

    def work_row(self, title: str | None) -> int:
        """源氏物語 also stands for 源氏物語・若紫. A title that training has not seen counts as none."""
        found = [(len(work), row) for row, work in enumerate(self.works, 1) if title and work in title]
        return max(found, default=(0, 0))[1]
