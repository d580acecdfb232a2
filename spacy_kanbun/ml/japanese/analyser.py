"""Splitting Japanese into sentences, words and bunsetsu, and tagging and linking them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from ...historical import unidic
from ...historical.inflection import dictionary_form, modern_form, stem_and_ending
from ...historical.sentences import has_final_stop
from ...historical.words import ROLES, Bunsetsu, Sentence, Tag, Word
from ..alphabet import Alphabet, Ints
from ..runtime import Graphs, batches_by_length, in_threads, stacked, unbatched
from ..viterbi import Floats
from .weights import Trained

INSIDE, WORD_START, SENTENCE_START = range(3)
# For each character: its place in the dictionary's word with that word's part of speech, its conjugation and its form.
HINT_FIELDS = 3
LONGEST_SENTENCE = 400
# Anything shorter that has no full stop is taken for one sentence.
SHORTEST_TO_SPLIT = 20
SENTENCE_THRESHOLD = 0.7
_WINDOW, _MARGIN = 200, 24
_BATCH_CHARACTERS = 1024
# Training saw few digits. A number is one word, but 1人 and 2人 are words of their own.
_NUMBER = re.compile(r"(?![12１２]人)\d+(?:[,，]\d{3}(?!\d))*(?:[.．]\d+)?")
_NUMERAL = Tag("名詞-数詞")


class Passage(NamedTuple):
    """A sentence, or several without a full stop between them.

    text (str): Without whitespace.
    gaps (Sequence[int]): Where whitespace stood. No word runs across these.
    """

    text: str
    gaps: Sequence[int] = ()

    def part(self, start: int, end: int) -> "Passage":
        gaps = self.gaps[bisect_right(self.gaps, start) : bisect_left(self.gaps, end)]
        return Passage(self.text[start:end], [gap - start for gap in gaps])


def hint_names(word: Word) -> Iterator[tuple[str, str, str]]:
    """For each character of one of the dictionary's words."""
    size = len(word.text)
    pos = word.tag.pos if word.lexeme else "unknown"
    places = "S" if size == 1 else "B" + "M" * (size - 2) + "E"
    return ((place + pos, word.tag.conjugation, word.tag.form) for place in places)


@lru_cache(maxsize=100_000)
def lexeme_key(text: str, tag: Tag) -> str:
    """Words that share this are spelled alike and may be the same word."""
    return "".join(stem_and_ending(text, tag)) + "\t" + tag.word_class


class Analyser(Trained):
    """Its tables are the alphabet, "hints", "tags", "lexemes" by `lexeme_key`, and vectors for the "homonyms"."""

    def __init__(self, tables: dict[str, Any], graphs: Graphs) -> None:
        super().__init__(tables, graphs)
        self.alphabet = Alphabet(tables["characters"], tables["pairs"])
        self.tags = [Tag(*tag) for tag in tables["tags"]]
        self.homonym_rows = {lexeme: row for row, lexeme in enumerate(tables["homonyms"])}
        self._hint_rows = {name: row for row, name in enumerate(tables["hints"], 1)}
        self._hints: dict[tuple[int, Tag, bool], list[int]] = {}
        self._vectors: dict[tuple[str, ...], Floats] = {}

    def inputs(self, texts: Sequence[str], guesses: Sequence[Sequence[Word]]) -> tuple[Ints, ...]:
        """The encoder's inputs, from texts and the dictionary's words for them."""
        hints = [np.array([row for word in words for row in self._hints_of(word)]) for words in guesses]
        padded = stacked([rows.reshape(-1, HINT_FIELDS) for rows in hints])
        return *self.alphabet.encoder_inputs(*self.alphabet.padded_rows(texts)), padded

    def _hints_of(self, word: Word) -> list[int]:
        key = len(word.text), word.tag, bool(word.lexeme)
        if key not in self._hints:
            self._hints[key] = [self._hint_rows.get(name, 0) for names in hint_names(word) for name in names]
        return self._hints[key]

    def _vectors_of(self, homonyms: tuple[str, ...]) -> Floats:
        if homonyms not in self._vectors:
            self._vectors[homonyms] = self.tables["homonym_vectors"][[self.homonym_rows[name] for name in homonyms]]
        return self._vectors[homonyms]

    def __call__(self, passages: Sequence[Passage]) -> list[list[Sentence]]:
        """The sentences of each passage."""
        cuts = self._sentence_cuts(passages)
        parts = [passage.part(*span) for passage, at in zip(passages, cuts, strict=True) for span in pairwise(at)]
        batches = list(batches_by_length([len(part.text) for part in parts], _BATCH_CHARACTERS))
        grouped = [[parts[index] for index in batch] for batch in batches]
        guesses = [[unidic.split(part.text) for part in group] for group in grouped]
        jobs = [(g, self.inputs([part.text for part in g], words)) for g, words in zip(grouped, guesses, strict=True)]
        outputs = in_threads(lambda job: self._run(*job), jobs)
        sentences = iter(unbatched(batches, map(self._decode, grouped, guesses, outputs)))
        return [[next(sentences) for _ in at[1:]] for at in cuts]

    def _sentence_cuts(self, passages: Sequence[Passage]) -> list[list[int]]:
        """For each passage, where its sentences start and where it ends. Long ones are read in overlapping windows."""
        windows = [
            (number, start)
            for number, (text, _) in enumerate(passages)
            if len(text) > (LONGEST_SENTENCE if has_final_stop(text) else SHORTEST_TO_SPLIT)
            for start in range(0, len(text), _WINDOW)
        ]
        shown = [passages[number].text[max(0, at - _MARGIN) : at + _WINDOW + _MARGIN] for number, at in windows]
        batches = list(batches_by_length(list(map(len, shown)), _BATCH_CHARACTERS))
        grouped = [[shown[index] for index in batch] for batch in batches]
        inputs = [self.inputs(texts, list(map(unidic.split, texts))) for texts in grouped]
        outputs = in_threads(lambda arrays: self.graphs.run("characters", *arrays)[1][..., SENTENCE_START], inputs)
        chances: dict[int, list[float]] = {}
        for (number, at), text, row in zip(windows, shown, unbatched(batches, outputs), strict=True):
            chances.setdefault(number, []).extend(np.exp(row[min(at, _MARGIN) : len(text)][:_WINDOW]).tolist())
        return [_cuts(chances[n]) if n in chances else [0, len(text)] for n, (text, _) in enumerate(passages)]

    def _run(self, passages: Sequence[Passage], inputs: tuple[Ints, ...]) -> tuple[list[Ints], list[Any]]:
        """Where each sentence's words start and end, and the scores for those words."""
        states, boundaries = self.graphs.run("characters", *inputs)
        is_start = boundaries[..., INSIDE] < np.log(0.5)
        edges = []
        for row, (text, gaps) in zip(is_start, passages, strict=True):
            for number in _NUMBER.finditer(text):
                row[number.start() : number.end() + 1] = True
                row[number.start() + 1 : number.end()] = False
            row[[0, *gaps]] = True
            edges.append(np.append(np.flatnonzero(row[: len(text)]), len(text)))
        firsts, lasts = stacked([at[:-1] for at in edges]), stacked([at[1:] - 1 for at in edges])
        return edges, self.graphs.run("words", states, firsts, lasts, np.array([len(at) - 1 for at in edges]))

    def _decode(
        self, passages: Sequence[Passage], guesses: Sequence[Sequence[Word]], outputs: tuple[list[Ints], list[Any]]
    ) -> list[Sentence]:
        edges, (tag_rows, meanings, opens, arcs, roles) = outputs
        sentences = []
        for row, (passage, guessed) in enumerate(zip(passages, guesses, strict=True)):
            hinted = dict(zip(accumulate([len(word.text) for word in guessed], initial=0), guessed, strict=False))
            words: list[Word] = []
            spans = pairwise(edges[row].tolist())
            for place, ((start, end), tag_row) in enumerate(zip(spans, tag_rows[row].tolist(), strict=False)):
                text, tag = passage.text[start:end], self.tags[tag_row]
                if text[0].isdecimal() and _NUMBER.fullmatch(text):
                    tag = _NUMERAL
                known = self.tables["lexemes"].get(lexeme_key(text, tag))
                if text == "で" and tag.pos == "助詞-接続助詞" and words and (settled := _lexeme_of_de(words[-1].tag)):
                    lexeme = settled
                elif not known:
                    lexeme = _unlisted_lexeme(text, tag, hinted.get(start))
                elif len(known) == 1:
                    [lexeme] = known
                else:
                    lexeme = known[self._vectors_of(tuple(known)).dot(meanings[row, place]).argmax()]
                words.append(Word(text, tag, lexeme))
            starts = [0, *(np.flatnonzero(opens[row, 1 : len(words)] > 0) + 1).tolist()]
            sentences.append(Sentence(words, _link([*starts, len(words)], arcs[row], roles[row].argmax(-1).tolist())))
        return sentences


def _cuts(chances: list[float]) -> list[int]:
    cuts = [0]
    likely = [at for at, chance in enumerate(chances) if at and chance > SENTENCE_THRESHOLD]
    for end in [*likely, len(chances)]:
        while end - cuts[-1] > LONGEST_SENTENCE:
            cuts.append(
                max(range(cuts[-1] + LONGEST_SENTENCE // 4, cuts[-1] + LONGEST_SENTENCE), key=chances.__getitem__)
            )
        cuts.append(end)
    return cuts


def _lexeme_of_de(before: Tag) -> str:
    """読んで and 読むで are て, and 読まで is the negative で. "" where the form before it does not tell."""
    if before.form.endswith("音便") or before.form.startswith("連体形") or before.conjugation == "助動詞-ナイ":
        return "て"
    return "で" if before.form.startswith("未然形") else ""


def _unlisted_lexeme(text: str, tag: Tag, hint: Word | None) -> str:
    if "固有名詞" in tag.pos or tag.word_class == "補助記号":
        return text
    if (
        hint
        and hint.lexeme
        and (hint.text, hint.tag.word_class) == (text, tag.word_class)
        and "固有" not in hint.tag.pos
    ):
        return hint.lexeme
    base = dictionary_form(text, tag)
    found = unidic.lexeme_of(base, tag.word_class)
    if found or tag.word_class not in ("動詞", "形容詞"):
        return found or base
    modern = modern_form(base, tag)
    return unidic.lexeme_of(modern, tag.word_class) or modern


def _link(edges: list[int], arcs: Floats, roles: list[int]) -> list[Bunsetsu]:
    """Give each bunsetsu its best head among those that it can reach without crossing an arc.

    arcs (Floats): Word × word; the last word of a bunsetsu stands for it.
    """
    lasts = [end - 1 for end in edges[1:]]
    scores = arcs[lasts][:, lasts].tolist()
    reachable = [len(lasts) - 1]
    linked = [Bunsetsu(edges[-2], edges[-1], reachable[0])]
    for place in range(len(lasts) - 2, -1, -1):
        head = max(reachable, key=scores[place].__getitem__)
        linked.append(Bunsetsu(edges[place], edges[place + 1], head, ROLES[roles[lasts[place]]]))
        reachable[reachable.index(head) + 1 :] = [place]
    return linked[::-1]
