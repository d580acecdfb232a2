"""The components' scorers. Each gives None where the references lack its annotation."""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..kundoku.automaton import reading_order
from ..kundoku.kunten import Character
from ..ml.samples import has_kana
from ..ml.trees import CONTINUATION
from ..pipeline.reorderer import REJECTED
from ..pipeline.storage import get_characters
from ..pipeline.words import SPANS_KEY
from .metrics import bleu, f_score, kendall_tau, permutation, position_match

Scores = dict[str, float | None]
Pairs = list[tuple[list[Character], list[Character]]]


def _annotated(examples: Iterable[Example], *fields: str) -> Pairs:
    """The predicted and reference characters of the examples whose reference has one of these fields."""
    pairs = [(get_characters(example.predicted), get_characters(example.reference)) for example in examples]
    return [(ours, gold) for ours, gold in pairs if any(f in c.given or getattr(c, f) for c in gold for f in fields)]


def _field_f(pairs: Pairs, value: Callable[[Character], Any]) -> float | None:
    sides = [
        [[(i, value(c)) for i, c in enumerate(text) if value(c)] for text in side] for side in zip(*pairs, strict=True)
    ]
    return f_score(*sides) if pairs else None


def score_kaeriten(examples: Iterable[Example], **_: Any) -> Scores:
    return {"kaeriten_f": _field_f(_annotated(examples, "kaeriten", "okurigana"), lambda c: c.kaeriten)}


def score_punctuation(examples: Iterable[Example], **_: Any) -> Scores:
    """Boundary F1, leaving out the end of each text, which is no decision."""
    pairs = [(ours[:-1], gold[:-1]) for ours, gold in _annotated(examples, "kutoten") if any(c.kutoten for c in gold)]
    return {
        "kutoten_f": _field_f(pairs, lambda c: bool(c.kutoten)),
        "kutoten_sign_f": _field_f(pairs, lambda c: c.kutoten),
    }


def score_order(examples: Iterable[Example], **_: Any) -> Scores:
    pairs = _annotated(examples, "kaeriten", "okurigana")
    orders = [(permutation(ours), permutation(gold)) for ours, gold in pairs]
    values: dict[str, list[float]] = {
        "order_exact": [reading_order(ours) == reading_order(gold) for ours, gold in pairs],
        "order_tau": [kendall_tau(*pair) for pair in orders],
        "order_pmr": [position_match(*pair) for pair in orders],
        "order_pass_rate": [all(c.confidence != REJECTED for c in ours) for ours, _ in pairs],
    }
    return {name: fmean(scores) if pairs else None for name, scores in values.items()}


def score_okurigana(examples: Iterable[Example], **_: Any) -> Scores:
    pairs = [
        (example.predicted._.kakikudashi, example.reference._.kakikudashi)
        for example in examples
        if has_kana(get_characters(example.reference))
    ]
    if not pairs:
        return {"kakikudashi_bleu": None, "kakikudashi_exact": None}
    return {"kakikudashi_bleu": bleu(*zip(*pairs, strict=True)), "kakikudashi_exact": fmean(a == b for a, b in pairs)}


def score_words(examples: Iterable[Example], **_: Any) -> Scores:
    """As in EvaHan 2022: punctuation marks count as words, and a tag is right only on a right word."""
    pairs = [(example.predicted, example.reference) for example in examples if SPANS_KEY in example.reference.spans]
    sides = [
        [[(w.start_char, w.end_char, w.label_) for w in doc.spans.get(SPANS_KEY, ())] for doc in side]
        for side in zip(*pairs, strict=True)
    ]
    return _f_scores(sides, {"words_f": 2, "words_pos_f": 3})


def _ud_words(doc: Doc) -> list[tuple[tuple[int, int], str, tuple[int, int], str]]:
    """Each word's extent, tag, head's extent and relation, with the characters of a word joined."""
    firsts: list[int] = []
    for token in doc:
        firsts.append(firsts[-1] if token.dep_ == CONTINUATION and firsts else token.i)
    extents = {first: (doc[first].idx, token.idx + len(token)) for first, token in zip(firsts, doc, strict=True)}
    return [
        (extent, doc[i].pos_, extents[firsts[doc[i].head.i]], doc[i].dep_.split(":")[0].lower())
        for i, extent in extents.items()
    ]


def score_syntax(examples: Iterable[Example], **_: Any) -> Scores:
    """As in CoNLL 2018, from raw sentences: a word counts only if it is cut as the treebank cuts it."""
    pairs = [(example.predicted, example.reference) for example in examples if example.reference.has_annotation("DEP")]
    sides = [[_ud_words(doc) for doc in side] for side in zip(*pairs, strict=True)]
    arcs = [[[(extent, head, dep) for extent, _, head, dep in words] for words in side] for side in sides]
    return _f_scores(sides, {"upos_f": 2}) | _f_scores(arcs, {"uas_f": 2, "las_f": 3})


def _f_scores(sides: list[list[list[Any]]], widths: dict[str, int]) -> Scores:
    """F1 over the first so many fields of each item."""
    return {
        name: f_score(*([[item[:width] for item in items] for items in side] for side in sides)) if sides else None
        for name, width in widths.items()
    }


@registry.scorers("spacy-kanbun.kaeriten_scorer.v1")
def make_kaeriten_scorer() -> Callable[..., Scores]:
    return score_kaeriten


@registry.scorers("spacy-kanbun.punctuation_scorer.v1")
def make_punctuation_scorer() -> Callable[..., Scores]:
    return score_punctuation


@registry.scorers("spacy-kanbun.order_scorer.v1")
def make_order_scorer() -> Callable[..., Scores]:
    return score_order


@registry.scorers("spacy-kanbun.okurigana_scorer.v1")
def make_okurigana_scorer() -> Callable[..., Scores]:
    return score_okurigana


@registry.scorers("spacy-kanbun.words_scorer.v1")
def make_words_scorer() -> Callable[..., Scores]:
    return score_words


@registry.scorers("spacy-kanbun.syntax_scorer.v1")
def make_syntax_scorer() -> Callable[..., Scores]:
    return score_syntax
