"""Which classical word each word of a translation comes from, if both keep the same order.

A hidden Markov model that can only move forward, trained by EM. Shared spelling gives it its start.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...historical.rewording import copies
from ...historical.words import Word
from ...kundoku.forms import is_kanji
from ...ml.alphabet import Ints
from ...ml.runtime import batches_by_length, stacked, unbatched

_ROUNDS = 6
# Staying on a word, taking the next, and skipping one or more.
_JUMPS = np.array([0.28, 0.6, 0.08, 0.025, 0.008, 0.003, 0.001])
_SAME_WORD, _SHARED_KANJI, _BY_CHANCE = 0.4, 0.04, 0.1
# Taken off every count, or a rare word would explain whatever stands near it.
_DISCOUNT = 0.6
_INSERTED_SHARE = 0.08


class Alignment(NamedTuple):
    """fit (float): The mean log-probability of the translation's words."""

    sources: list[int]
    fit: float


def _ids(sentences: Sequence[Sequence[str]], table: dict[str, int]) -> list[Ints]:
    return [np.array([table.setdefault(name, len(table)) for name in names]) for names in sentences]


def _likeness(source: Word, target: Word) -> float:
    if source.lexeme == target.lexeme or target.text in copies(source):
        return _SAME_WORD
    shared = set(source.text + source.lexeme).intersection(target.text + target.lexeme)
    return _SHARED_KANJI if any(map(is_kanji, shared)) else 0.0


def _transitions(size: int) -> np.ndarray:
    distance = np.arange(size + 2)[None, :] - np.arange(size + 2)[:, None]
    return np.where(distance < 0, 0, _JUMPS[distance.clip(0, len(_JUMPS) - 1)])


def _posteriors(emissions: np.ndarray, sizes: Ints, lengths: Ints) -> tuple[np.ndarray, np.ndarray]:
    """From sentence × target word × source word: the chance of each link, and each sentence's log-probability."""
    moves = _transitions(emissions.shape[2])
    inner = moves[1:-1, 1:-1]
    chances, scales = np.empty_like(emissions), np.empty(emissions.shape[:2])
    forward = moves[:1, 1:-1]
    for step in range(emissions.shape[1]):
        forward = forward * emissions[:, step] + 1e-30
        scales[:, step] = forward.sum(1)
        chances[:, step] = forward = forward / scales[:, step, None]
        forward = forward @ inner
    backward = ending = moves[1:-1, sizes + 1].T
    for step in range(emissions.shape[1] - 1, -1, -1):
        backward = np.where((step >= lengths - 1)[:, None], ending, backward)
        chances[:, step] *= backward
        backward = (backward * emissions[:, step]) @ inner.T + 1e-30
        backward /= backward.sum(1, keepdims=True)
    is_real = np.arange(emissions.shape[1]) < lengths[:, None]
    return chances / (chances.sum(2, keepdims=True) + 1e-300) * is_real[..., None], (np.log(scales) * is_real).sum(1)


def _best_path(chances: np.ndarray) -> list[int]:
    """The forward path that collects the most probability."""
    totals = np.empty_like(chances)
    best: np.ndarray | float = 0.0
    for step, row in enumerate(chances):
        totals[step] = row + best
        best = np.maximum.accumulate(totals[step])
    path = [chances.shape[1] - 1]
    for row in totals[::-1]:
        path.append(int(row[: path[-1] + 1].argmax()))
    return path[:0:-1]


def align(sources: Sequence[Sequence[Word]], targets: Sequence[Sequence[Word]]) -> list[Alignment]:
    def key(word: Word) -> str:
        return f"{word.lexeme or word.text} {word.tag.word_class}"

    source_table, target_table = {"": 0}, {"": 0}
    source_ids = _ids([list(map(key, words)) for words in sources], source_table)
    target_ids = _ids([list(map(key, words)) for words in targets], target_table)
    source_words = [None, *{key(word): word for words in sources for word in words}.values()]
    target_words = [None, *{key(word): word for words in targets for word in words}.values()]
    batches = list(batches_by_length(list(map(len, targets)), 4000))
    width = len(target_table)
    codes = [
        stacked([source_ids[i] for i in batch])[:, None, :] * width
        + stacked([target_ids[i] for i in batch])[:, :, None]
        for batch in batches
    ]
    links = np.unique(np.concatenate([np.unique(batch) for batch in codes]))
    cells = [np.searchsorted(links, batch).astype(np.int32) for batch in codes]
    del codes
    source_of, target_of = np.divmod(links, width)
    frequency = np.bincount(np.concatenate(target_ids), minlength=width) / sum(map(len, targets))
    pairs = zip(source_of.tolist(), target_of.tolist(), strict=True)
    prior = np.array([_likeness(source_words[s], target_words[t]) if s and t else 0.0 for s, t in pairs])  # type: ignore[arg-type]
    prior += _BY_CHANCE * frequency[target_of]
    table = prior
    for _ in range(_ROUNDS):
        emissions = (table + _INSERTED_SHARE * frequency[target_of]) * (source_of > 0)
        counts, results = np.zeros(len(links)), []
        for batch, batch_cells in zip(batches, cells, strict=True):
            sizes, lengths = (np.array([len(side[i]) for i in batch]) for side in (sources, targets))
            chances, fits = _posteriors(emissions[batch_cells], sizes, lengths)
            likely = chances > 0.01
            np.add.at(counts, batch_cells[likely], chances[likely])
            results.append(
                [
                    (row[:m, :n].astype(np.float32), fit / m)
                    for row, n, m, fit in zip(chances, sizes, lengths, fits, strict=True)
                ]
            )
        table = ((counts - _DISCOUNT).clip(min=0) + 2 * prior) / (np.bincount(source_of, counts)[source_of] + 2)
    return [Alignment(_best_path(chances), fit) for chances, fit in unbatched(batches, results)]
