"""Measures of a reading against a reference. All work on characters, and all range from 0 to 1."""

from collections.abc import Collection, Hashable, Sequence
from itertools import combinations
from statistics import fmean

from spacy.scorer import PRFScore

from ..kundoku.automaton import transduce
from ..kundoku.kunten import Character


def bleu(hypotheses: Sequence[str], references: Sequence[str]) -> float:
    import sacrebleu

    return sacrebleu.corpus_bleu(hypotheses, [references], tokenize="char").score / 100


def chrf(hypotheses: Sequence[str], references: Sequence[str]) -> float:
    import sacrebleu

    return sacrebleu.corpus_chrf(hypotheses, [references]).score / 100


def permutation(characters: Sequence[Character], *, first_reading: bool = False) -> list[int]:
    """Every character once, punctuation and 置き字 included. A 再読文字 counts at its second reading."""
    order = transduce(characters)
    return list(dict.fromkeys(order)) if first_reading else list(dict.fromkeys(reversed(order)))[::-1]


def kendall_tau(order: Sequence[int], reference: Sequence[int]) -> float:
    """From -1 to 1."""
    rank = {index: place for place, index in enumerate(reference)}
    pairs = [1 if rank[a] < rank[b] else -1 for a, b in combinations(order, 2)]
    return fmean(pairs) if pairs else 1.0


def position_match(order: Sequence[int], reference: Sequence[int]) -> float:
    """Li and Cao's PMR for one sentence: the share of characters in the right place."""
    return fmean(a == b for a, b in zip(order, reference, strict=True)) if order else 1.0


def f_score(predicted: Sequence[Collection[Hashable]], gold: Sequence[Collection[Hashable]]) -> float:
    """Micro-averaged over sentences."""
    score = PRFScore()
    for found, wanted in zip(predicted, gold, strict=True):
        score.score_set(set(found), set(wanted))
    return score.fscore


def rouge_l(hypotheses: Sequence[str], references: Sequence[str]) -> float:
    """The mean F1 of the longest common subsequence."""
    from rapidfuzz.distance import LCSseq

    return fmean(
        2 * LCSseq.similarity(a, b) / max(1, len(a) + len(b)) for a, b in zip(hypotheses, references, strict=True)
    )


def ribes(hypotheses: Sequence[str], references: Sequence[str]) -> float:
    from nltk.translate.ribes_score import sentence_ribes

    return fmean(
        sentence_ribes([list(b)], list(a)) if a and b else 0.0 for a, b in zip(hypotheses, references, strict=True)
    )


def calibration_error(confidences: Sequence[float], right: Sequence[bool], bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    gaps = [0.0] * (bins + 1)
    for confidence, is_right in zip(confidences, right, strict=True):
        gaps[int(confidence * bins)] += confidence - is_right
    return sum(map(abs, gaps)) / len(confidences)
