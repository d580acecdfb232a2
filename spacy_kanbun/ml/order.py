"""Predicting the reading order of sentences, and the marks that express it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ..kundoku.automaton import MarkError
from ..kundoku.function_words import SECOND_READINGS, SILENT_COSTS
from ..kundoku.kunten import Character
from ..kundoku.marks import MARKS, RE
from ..kundoku.nesting import NotExpressibleError, marks_from_waits
from ..kundoku.segments import PUNCTUATION_KEYS
from .alphabet import Ints, code_points
from .inventory import FORBIDDEN
from .network import Network
from .order_search import ALL_KINDS, Order, freedoms, possible_kinds, search
from .samples import Kind, structure_of
from .viterbi import Floats

MARK_TAGS = ("", *MARKS)
BEAM_WIDTH = 6
GIVEN_BEAM_WIDTH = 16


class Scores(NamedTuple):
    """The order head's output for one sentence.

    kinds (Floats): Log-probabilities, character × kind.
    returns (Floats): Log-probabilities, character × the character it waits for (or × mark tag).
    memory (Floats): The states that the kana head reads.
    likeliest (Order): Each character's own best choice, which may not nest.
    """

    kinds: Floats
    returns: Floats
    memory: Floats
    likeliest: Order


class Marking(NamedTuple):
    """An order with its marks. `score` is its log-probability."""

    score: float
    kinds: Sequence[int]
    waits: Sequence[int]
    marks: Sequence[str]


@cache
def _kind_penalties() -> tuple[np.ndarray, Floats]:
    """The code points that have their own choice of kinds, and a row for each, after one for all others."""
    special = "".join(sorted({*PUNCTUATION_KEYS, *SILENT_COSTS, *SECOND_READINGS}))
    rows = [[0 if kind in possible_kinds(key) else FORBIDDEN for kind in sorted(ALL_KINDS)] for key in "〓" + special]
    return code_points(special), np.array(rows, np.float32)


def _normalised(scores: Floats) -> Floats:
    scores = scores - scores.max(-1, keepdims=True)
    return scores - np.log(np.exp(scores).sum(-1, keepdims=True))


def score_orders(network: Network, texts: Sequence[str]) -> list[Scores]:
    return start_scoring_orders(network, texts)()


def start_scoring_orders(network: Network, texts: Sequence[str]) -> Callable[[], list[Scores]]:
    def decode(batch: list[str], outputs: list[Floats], _: Ints) -> list[Scores]:
        kinds, returns, memory = outputs
        # A whole Doc's memories are kept until its kana are decoded.
        memory = memory.astype(np.float16)
        tagging = network.settings.marks == "tags"
        return scores_of(batch, kinds / network.temperature, returns / network.temperature, memory, tagging=tagging)

    return network.start_head("order", texts, decode)


def scores_of(
    batch: list[str], kinds: Floats, returns: Floats, memory: Floats, *, tagging: bool = False
) -> list[Scores]:
    """Each sentence's scores, from a padded batch of logits."""
    special, penalties = _kind_penalties()
    points = code_points("".join(text.ljust(kinds.shape[1]) for text in batch)).reshape(kinds.shape[:2])
    kinds, returns = _normalised(kinds), _normalised(returns)
    best_kinds = (kinds + penalties[np.isin(points, special) * (1 + np.searchsorted(special, points))]).argmax(-1)
    best_returns = returns.argmax(-1)
    if not tagging:
        best_returns = np.where(best_kinds >= Kind.RETURNED_TO, best_returns, np.arange(kinds.shape[1]))
    rows = zip(map(len, batch), best_kinds.tolist(), best_returns.tolist(), strict=True)
    return [
        Scores(kinds[i, :n], returns[i, :n, : None if tagging else n], memory[i, :n], Order(0.0, k[:n], r[:n]))
        for i, (n, k, r) in enumerate(rows)
    ]


def marks_of(keys: str, kinds: Sequence[int], waits: Sequence[int]) -> list[str]:
    joined = [kind == Kind.JOINED for kind in kinds]
    return marks_from_waits(waits, joined, [key not in PUNCTUATION_KEYS for key in keys])


def _nests(keys: str, kinds: Sequence[int], waits: Sequence[int]) -> bool:
    open_ends: list[int] = []
    for position, end in enumerate(waits):
        if kinds[position] >= Kind.RETURNED_TO:
            if end <= position or end >= len(keys) or kinds[end] != Kind.IN_PLACE or keys[end] in PUNCTUATION_KEYS:
                return False
            if open_ends and end > open_ends[-1]:
                return False
            if kinds[position] == Kind.JOINED and (
                waits[position + 1] != end or kinds[position + 1] in (0, Kind.TWICE)
            ):
                return False
            open_ends.append(end)
        while open_ends and open_ends[-1] == position:
            open_ends.pop()
    return True


def best_marking(keys: str, scores: Scores, characters: Sequence[Character] | None = None) -> Marking:
    """The likeliest marking. `characters` is needed only if some of their fields are given."""
    _, kinds, waits = scores.likeliest
    if characters is None and _nests(keys, kinds, waits):
        try:
            return Marking(0.0, kinds, waits, marks_of(keys, kinds, waits))
        except NotExpressibleError:
            pass
    return next(markings(keys, scores, characters, GIVEN_BEAM_WIDTH if characters else BEAM_WIDTH))


def markings(keys: str, scores: Scores, characters: Sequence[Character] | None, width: int) -> Iterator[Marking]:
    """Markings that keep what is given, best first. There is always one: at worst, the given marks alone."""
    characters = characters or [Character(key) for key in keys]
    found = False
    for order in search(keys, scores.kinds.tolist(), scores.returns.tolist(), freedoms(keys, characters), width):
        try:
            marks = _keeping_given(characters, order, marks_of(keys, order.kinds, order.waits))
        except (NotExpressibleError, MarkError):
            continue
        if marks is not None:
            found = True
            yield Marking(order.score, order.kinds, order.waits, marks)
    if not found:
        yield Marking(0.0, *structure_of(characters), [character.kaeriten for character in characters])


def _keeping_given(characters: Sequence[Character], order: Order, marks: list[str]) -> list[str] | None:
    """The marks with the given ones as they were written, if that still expresses the order."""
    kept = [
        mark if "kaeriten" not in c.given or (c.kaeriten == RE and mark.endswith(RE)) else c.kaeriten
        for c, mark in zip(characters, marks, strict=True)
    ]
    if kept == marks:
        return marks
    marked = with_marking(characters, Marking(0.0, order.kinds, order.waits, kept))
    return kept if structure_of(marked) == (list(order.kinds), list(order.waits)) else None


def with_marking(characters: Sequence[Character], marking: Marking) -> list[Character]:
    return [
        replace(character, **marking_fields(kind, mark))
        for character, kind, mark in zip(characters, marking.kinds, marking.marks, strict=True)
    ]


def marking_fields(kind: int, mark: str) -> dict:
    """The fields of a Character that a kind and a mark set."""
    fields: dict = {"kaeriten": mark} if mark else {}
    if flag := _FLAGS.get(kind):
        fields[flag] = True
    return fields


_FLAGS: dict[int, str] = {Kind.SILENT: "silent", Kind.TWICE: "twice", Kind.JOINED: "tateten"}


def tagged_marking(scores: Scores, characters: Sequence[Character]) -> Marking:
    """The baseline: each character's likeliest tag, whether or not the automaton accepts them together."""
    _, kinds, tags = scores.likeliest
    marks = [c.kaeriten if "kaeriten" in c.given else MARK_TAGS[tag] for c, tag in zip(characters, tags, strict=True)]
    flags = [
        Kind.IN_PLACE if kind == (Kind.SILENT if mark else Kind.TWICE) else kind
        for kind, mark in zip(kinds, marks, strict=True)
    ]
    return Marking(0.0, flags, range(len(marks)), marks)


def confidences(scores: Scores, marking: Marking) -> list[float]:
    """For each character, the probability of its kind and of what it waits for."""
    chosen = scores.kinds[np.arange(len(marking.kinds)), marking.kinds]
    for position, end in enumerate(marking.waits):
        if end > position:
            chosen[position] += scores.returns[position, end]
    return np.exp(chosen).tolist()
