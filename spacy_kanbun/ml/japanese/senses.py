"""Choosing among a word's senses by its sentence and its work."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from ...historical.senses import SenseInventory, has_sense
from ...historical.words import Word
from ..runtime import Graphs, batches_by_length, in_threads, stacked
from .features import Features
from .weights import Trained

# Added to every count, so that a sense that training has not seen is still possible.
UNSEEN_COUNT = 0.1
_BATCH_WORDS = 1500
_CACHED_WORDS = 200_000


class Sense(NamedTuple):
    """A function word has no code."""

    code: str = ""
    is_guess: bool = False


class Options(NamedTuple):
    """A word's senses: each one's row among the codes, its row among the lexemes' senses, and its log count."""

    senses: list[Sense]
    code_rows: list[int]
    sense_rows: list[int]
    priors: list[float]


class SenseTagger(Trained):
    """Its tables: "features", "works", "counts" of each lexeme's codes, and "codes" and "senses" with vectors."""

    def __init__(self, tables: dict[str, Any], graphs: Graphs) -> None:
        super().__init__(tables, graphs)
        self.features = Features(tables["features"], tables["works"])
        self.code_rows = {code: row for row, code in enumerate(tables["codes"], 1)}
        self.sense_rows = {sense: row for row, sense in enumerate(tables["senses"], 1)}

    def options(self, lexeme: str, codes: Sequence[str]) -> Options:
        counts = self.tables["counts"].get(lexeme, {})
        return Options(
            [Sense(code) for code in codes],
            [self.code_rows.get(code, 0) for code in codes],
            [self.sense_rows.get(lexeme + code, 0) for code in codes],
            [math.log(counts.get(code, 0) + UNSEEN_COUNT) for code in codes],
        )


class SenseChooser:
    """least_examples (int): A word that training saw less often than this gets its most frequent sense."""

    def __init__(self, tagger: SenseTagger, inventory: SenseInventory, least_examples: int) -> None:
        self.tagger = tagger
        self.inventory = inventory
        self.least_examples = least_examples
        self._known: dict[Word, Sense | Options] = {}

    def _look_up(self, word: Word) -> Sense | Options:
        if not has_sense(word):
            return Sense()
        codes = self.inventory.codes(word)
        if not codes:
            return Sense(self.inventory.guess(word), is_guess=True)
        examples = sum(self.inventory.counts.get(word.lexeme, {}).values())
        is_settled = len(codes) == 1 or examples < self.least_examples
        return Sense(codes[0]) if is_settled else self.tagger.options(word.lexeme, codes)

    def __call__(self, requests: Sequence[tuple[Sequence[Word], str | None]]) -> list[list[Sense]]:
        """A sense for each word of sentences, each given with the title of its work."""
        if len(self._known) > _CACHED_WORDS:
            self._known = {}
        known, features = self._known, self.tagger.features
        results: list[list[Any]] = [
            [known.get(word) or known.setdefault(word, self._look_up(word)) for word in words] for words, _ in requests
        ]
        # The network reads only the sentences that leave it a choice.
        asked = [index for index, found in enumerate(results) if Options in map(type, found)]
        sizes = [len(results[index]) for index in asked]
        batches = [[asked[at] for at in batch] for batch in batches_by_length(sizes, _BATCH_WORDS)]
        works = {work: features.work_row(work) for work in {work for _, work in requests}}
        inputs = [
            (
                stacked([features.rows(requests[index][0]) for index in batch]),
                np.array([works[requests[index][1]] for index in batch]),
                np.array([len(results[index]) for index in batch]),
            )
            for batch in batches
        ]
        outputs = in_threads(lambda arrays: self.tagger.graphs.run("queries", *arrays)[0], inputs)
        for batch, queries in zip(batches, outputs, strict=True):
            self._choose([results[index] for index in batch], queries)
        return results

    def _choose(self, results: Sequence[list[Any]], queries: np.ndarray) -> None:
        """Put the best of each word's options in their place."""
        open_ = [
            (row, place, found)
            for row, all_ in enumerate(results)
            for place, found in enumerate(all_)
            if type(found) is Options
        ]
        rows, places, options = zip(*open_, strict=True)
        sizes = [len(found.senses) for found in options]
        code_rows, sense_rows, priors = ([value for found in options for value in found[field]] for field in (1, 2, 3))
        vectors = self.tagger.tables["code_vectors"][code_rows] + self.tagger.tables["sense_vectors"][sense_rows]
        scores = ((vectors * queries[rows, places].repeat(sizes, axis=0)).sum(1) + priors).tolist()
        for (row, place, found), (start, end) in zip(open_, pairwise(accumulate(sizes, initial=0)), strict=True):
            results[row][place] = found.senses[scores.index(max(scores[start:end]), start) - start]
