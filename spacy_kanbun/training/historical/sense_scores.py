"""Scoring senses from raw text."""

from collections.abc import Sequence

from spacy.language import Language

from ...historical.senses import coarsened
from .sense_corpus import SETTLED, Labelled


def score_senses(nlp: Language, sentences: Sequence[Labelled], *, with_work: bool = True) -> dict[str, float]:
    """Accuracy at each granularity. A word that no token starts at counts as wrong."""
    docs = [nlp.make_doc(sentence.text) for sentence in sentences]
    for doc, sentence in zip(docs, sentences, strict=True):
        doc._.work = sentence.work if with_work else None
    pairs = []
    for doc, sentence in zip(nlp.pipe(docs), sentences, strict=True):
        found = {token.idx: token._.wlsp for token in doc}
        pairs += [
            (code, found.get(start, "")) for (start, _), code in sentence.senses.items() if not code.endswith(SETTLED)
        ]
    return {
        granularity: sum(coarsened(gold, granularity) == coarsened(code, granularity) for gold, code in pairs)
        / max(len(pairs), 1)
        for granularity in ("fine", "middle")
    }
