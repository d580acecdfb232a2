"""Translating by rewriting a sentence word by word, left to right.

For each word the network writes a few pieces and moves on. A piece is a copy of the word or its stem, a common
word or ending, or something that this word became in training. So it cannot skip ahead, go back or wander off.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ...historical.rewording import copies, is_content, is_kept, is_negative, modern_endings, negates
from ...historical.senses import has_sense
from ...historical.words import Sentence, Word
from ..runtime import Graphs, batches_by_length, in_threads, stacked, unbatched
from ..viterbi import Floats
from .features import Features
from .weights import Trained

# The first pieces are actions: write nothing, or write one of the word's three `copies`.
NOTHING, COPY = 0, 1
ACTIONS = 4
COMMON_PIECES = 400
OWN_PIECES = 40
MOST_PIECES_A_WORD = 8
BEAM, BEAM_MARGIN = 4, 6.0
# For each character written; without it the search prefers to say too little.
LENGTH_BONUS = 0.3
FLIP_PENALTY = 6.0
# For a content word that becomes nothing, or starts with a common piece that it never became in training.
OMISSION_PENALTY, INVENTION_PENALTY = 3.0, 2.0
_PLAIN_NEGATIONS = frozenset({"ない", "なかっ", "なく", "なけれ", "ず", "まい", "ませ"})
_HONORIFIC_PREFIXES = ("お", "ご", "御")
_BATCH_WORDS = 1500


class Translation(NamedTuple):
    """
    pieces (list[str]): What each word became.
    confidence (float): The geometric mean of the words' probabilities.
    is_flipped (bool): Whether a negation was lost.
    """

    pieces: list[str]
    confidence: float
    is_flipped: bool


class _Source(NamedTuple):
    """A word, with what the search needs to know of it."""

    copies: tuple[str, ...]
    own_pieces: list[int]
    common_pieces: list[int]
    endings: str
    most_pieces: int
    is_content: bool
    is_kept: bool
    is_negative: bool
    may_negate: bool
    ends_bunsetsu: bool


class _Draft(NamedTuple):
    """
    done (tuple): The earlier words' text, as nested pairs.
    written (tuple[str, ...]): The pieces of the current word.
    has_negated (bool): Whether the current bunsetsu has a negation yet.
    """

    score: float
    state: Floats
    piece: int
    action: int
    done: tuple = ()
    written: tuple[str, ...] = ()
    has_negated: bool = False
    flips: int = 0


_SCORE = attrgetter("score")


class Translator(Trained):
    """Its tables: "features", "works", "pieces", and by lexeme "own_pieces", "common_pieces" and "negated"."""

    def __init__(self, tables: dict[str, Any], graphs: Graphs) -> None:
        super().__init__(tables, graphs)
        self.features = Features(tables["features"], tables["works"])
        self.pieces: list[str] = tables["pieces"]
        self.piece_rows = {piece: row for row, piece in enumerate(self.pieces) if piece}
        self._negated = frozenset(tables["negated"])
        self._negative_pieces = frozenset(filter(negates, self.pieces))

    def own_pieces(self, word: Word) -> list[int]:
        return self.tables["own_pieces"].get(word.lexeme, [])

    def __call__(self, requests: Sequence[tuple[Sentence, str | None]]) -> list[Translation]:
        """Translate sentences, each with the title of its work."""
        batches = list(batches_by_length([len(sentence.words) for sentence, _ in requests], _BATCH_WORDS))
        return unbatched(batches, in_threads(lambda batch: self._search([requests[i] for i in batch]), batches))

    def _sources(self, sentence: Sentence) -> list[_Source]:
        sources = []
        for start, end, _, _ in sentence.bunsetsu:
            words = sentence.words[start:end]
            may_negate = any(is_negative(word) or word.lexeme in self._negated for word in words)
            for place, word in enumerate(words, start + 1):
                own = (self.own_pieces(word) + [NOTHING] * OWN_PIECES)[:OWN_PIECES]
                sources.append(
                    _Source(
                        copies=("", *copies(word)),
                        own_pieces=own,
                        common_pieces=self.tables["common_pieces"].get(word.lexeme, []),
                        endings=modern_endings(word),
                        most_pieces=1 if is_kept(word) and not has_sense(word) else MOST_PIECES_A_WORD,
                        is_content=is_content(word),
                        is_kept=is_kept(word),
                        is_negative=is_negative(word),
                        may_negate=may_negate,
                        ends_bunsetsu=place == end,
                    )
                )
        return sources

    def _search(self, requests: Sequence[tuple[Sentence, str | None]]) -> list[Translation]:
        """A beam search whose drafts compete only with others that have read the same words."""
        sources = [self._sources(sentence) for sentence, _ in requests]
        rows = stacked([self.features.rows(sentence.words) for sentence, _ in requests])
        works = np.array([self.features.work_row(work) for _, work in requests])
        [states] = self.graphs.run("encoder", rows, works, np.array(list(map(len, sources))))
        start = _Draft(0.0, np.zeros(self.tables["state_width"], np.float32), NOTHING, NOTHING)
        beams = [[start] for _ in requests]
        for place in range(rows.shape[1]):
            active = [(n, draft) for n, beam in enumerate(beams) if place < len(sources[n]) for draft in beam]
            moved_on: dict[int, list[_Draft]] = {n: [] for n, _ in active}
            while active:
                staying: dict[int, list[_Draft]] = {}
                for (n, draft), *outputs in zip(
                    active, *self._step(active, states[:, place], sources, place), strict=True
                ):
                    self._extend(draft, sources[n][place], *outputs, moved_on[n], staying.setdefault(n, []))  # type: ignore[call-arg]
                active = []
                for n, drafts in staying.items():
                    moved_on[n] = best = _pruned(moved_on[n])
                    floor = best[-1].score if len(best) == BEAM else best[0].score - BEAM_MARGIN if best else -np.inf
                    active += [(n, draft) for draft in _pruned(drafts) if draft.score > floor]
            for n, drafts in moved_on.items():
                beams[n] = drafts
        return [_finished(beam[0]) for beam in beams]

    def _step(
        self, active: list[tuple[int, _Draft]], words: Floats, sources: list[list[_Source]], place: int
    ) -> list[Any]:
        """For each draft: its next state, some pieces, and their scores if it stays on the word and if it moves on."""
        states, *choices = self.graphs.run(
            "decoder",
            np.array([draft.state for _, draft in active]),
            np.array([(draft.piece, draft.action + ACTIONS * (not draft.written)) for _, draft in active]),
            words[[n for n, _ in active]],
            np.array([sources[n][place].own_pieces for n, _ in active]),
        )
        return [states, *(array.tolist() for array in choices)]

    def _extend(
        self, draft: _Draft, source: _Source, state: Floats, pieces: list[int], stays: list[float], moves: list[float],
        moved_on: list[_Draft], staying: list[_Draft],
    ) -> None:  # fmt: skip
        must_copy = source.is_kept and not draft.written
        weakest = max(*stays, *moves) - BEAM_MARGIN - FLIP_PENALTY * source.is_negative - INVENTION_PENALTY
        for piece, stay, move in zip(pieces, stays, moves, strict=True):
            is_action = piece < ACTIONS
            text = source.copies[piece] if is_action else self.pieces[piece]
            if must_copy:
                if piece != COPY:
                    continue
            elif piece != NOTHING and (not text or text in draft.written[-1:] or max(stay, move) < weakest):
                continue
            score = draft.score + LENGTH_BONUS * len(text) - _penalty(source, draft.written, piece, text)
            has_negated = draft.has_negated or text in self._negative_pieces
            has_negated |= is_action and source.is_negative and piece != NOTHING
            row, action = (self.piece_rows.get(text, NOTHING), piece) if is_action else (piece, NOTHING)
            written = (*draft.written, text)
            if piece != NOTHING and len(written) < source.most_pieces:
                staying.append(_Draft(score + stay, state, row, action, draft.done, written, has_negated, draft.flips))
            is_flipped = source.is_negative and not has_negated
            moved_on.append(
                _Draft(
                    score + move - FLIP_PENALTY * is_flipped, state, row, action, (draft.done, "".join(written)), (),
                    has_negated and not source.ends_bunsetsu, draft.flips + is_flipped,
                )
            )  # fmt: skip


def _penalty(source: _Source, written: tuple[str, ...], piece: int, text: str) -> float:
    """For signs that a piece leaves out, invents, repeats, negates or misconjugates."""
    penalty = FLIP_PENALTY * (piece >= ACTIONS and text in _PLAIN_NEGATIONS and not source.may_negate)
    if not source.is_content:
        return penalty
    if all(earlier in _HONORIFIC_PREFIXES for earlier in written):
        is_unseen = ACTIONS <= piece < COMMON_PIECES and piece not in source.common_pieces
        is_invented = is_unseen and text not in _HONORIFIC_PREFIXES
        return penalty + OMISSION_PENALTY * (not text) + INVENTION_PENALTY * is_invented
    is_repeated = text >= "\u3400" and any(text[0] in earlier for earlier in written)
    is_after_stem = source.endings and written[-1] in source.copies[COPY + 1 :]
    is_misconjugated = is_after_stem and "ぁ" <= text < "ァ" and text[0] not in source.endings
    return penalty + FLIP_PENALTY * bool(is_repeated or is_misconjugated)


def _pruned(drafts: list[_Draft]) -> list[_Draft]:
    best = sorted(drafts, key=_SCORE, reverse=True)[:BEAM]
    return [draft for draft in best if draft.score > best[0].score - BEAM_MARGIN]


def _finished(draft: _Draft) -> Translation:
    pieces, done = [], draft.done
    while done:
        done, text = done
        pieces.append(text)
    log_probability = draft.score - LENGTH_BONUS * sum(map(len, pieces))
    return Translation(pieces[::-1], float(np.exp(log_probability / len(pieces))), draft.flips > 0)
