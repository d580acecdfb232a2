"""Scoring the analyser from raw text."""

from collections.abc import Iterable, Sequence

import conllu
from spacy.language import Language

from ...historical.words import Word
from ...pipeline.japanese_words import sentence_words
from . import conll
from .corpora import Corpora, Split

MEIJI_TREEBANK = {"dev": "japanese/ud/ja_modern-dev.conllu.gz", "test": "japanese/ud/ja_modern-test-part.conllu.gz"}


def _items(words: Iterable[tuple[int, int, Word]]) -> dict[str, set]:
    spans = [((start, end), word) for start, end, word in words if not word.text.isspace()]
    return {
        "words": {span for span, _ in spans},
        "POS": {(span, word.tag.pos) for span, word in spans},
        "conjugation": {(span, word.tag) for span, word in spans},
        "lexeme": {(span, word.lexeme) for span, word in spans},
    }


def _placed(words: Sequence[Word]) -> Iterable[tuple[int, int, Word]]:
    end = 0
    for word in words:
        yield end, (end := end + len(word.text)), word


def score_morphology(nlp: Language, corpora: Corpora, split: Split, corpus: str = "genji") -> dict[str, float]:
    """F1 of the words, and of the words with each of their whole POS, their whole tag and their lexeme."""
    sentences = [sentence for sentence in corpora.tagged if (sentence.corpus, sentence.split) == (corpus, split)]
    predicted = (
        [
            (t.idx, t.idx + len(t), word)
            for _, tokens, words in sentence_words(doc)
            for t, word in zip(tokens, words, strict=True)
        ]
        for doc in nlp.pipe(sentence.text for sentence in sentences)
    )
    return conll.f_scores(zip((_items(_placed(s.words)) for s in sentences), map(_items, predicted), strict=True))


def score_treebank(nlp: Language, corpora: Corpora, split: Split) -> dict[str, float]:
    """On UD Japanese-Modern, given each sentence's text."""
    gold = conllu.parse("\n".join(corpora.lines(MEIJI_TREEBANK[split])))
    return conll.score(gold, nlp.pipe(sentence.metadata["text"] for sentence in gold))
