"""The next-best readings of a sentence."""

import math
from dataclasses import replace
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..kundoku.kakikudashi import kakikudashi
from ..kundoku.kunten import Character
from ..kundoku.segments import PUNCTUATION_KEYS, segments
from ..ml.choice import rank_markings
from ..ml.order import Marking, confidences, marking_fields, score_orders
from ..ml.samples import tied_to_previous
from .okurigana import OkuriganaTagger
from .storage import BEFORE_MARKS, get_characters


class Alternative(NamedTuple):
    """A reading, and the probability of its order among those that keep what is given."""

    characters: list[Character]
    probability: float

    @property
    def kakikudashi(self) -> str:
        return kakikudashi(self.characters)


def alternatives(nlp: Language, sentence: Doc | Span, n: int = 5) -> list[Alternative]:
    """Up to `n` readings that differ in their order, best first. What the user gave is kept in all."""
    tagger = next((pipe for _, pipe in nlp.components if isinstance(pipe, OkuriganaTagger)), None)
    if tagger is None:
        raise ValueError("Alternatives need a pipeline with the component kanbun_okurigana.")
    network = tagger.network
    characters = get_characters(sentence, BEFORE_MARKS)
    found = segments(characters, tied_to_previous(characters))
    scored = score_orders(network, [segment.keys for segment in found])

    choices: list[tuple[float, list[Marking]]] = [(1.0, [])]
    for segment, scores in zip(found, scored, strict=True):
        ranked = rank_markings(network, segment, scores, characters, 2 * n)
        weights = [math.exp(marking.score - ranked[0].score) for marking in ranked]
        longer = [
            (p * w / sum(weights), [*chosen, m]) for p, chosen in choices for w, m in zip(weights, ranked, strict=True)
        ]
        choices = sorted(longer, key=lambda choice: -choice[0])[: 2 * n]

    texts = [[replace(character) for character in characters] for _ in choices]
    for text, (_, markings) in zip(texts, choices, strict=True):
        for segment, scores, marking in zip(found, scored, markings, strict=True):
            for key, index, kind, mark, confidence in zip(
                *segment, marking.kinds, marking.marks, confidences(scores, marking), strict=True
            ):
                if key not in PUNCTUATION_KEYS:
                    text[index] = replace(text[index], confidence=confidence, **marking_fields(kind, mark))
    encoded = [(segment, scores.memory) for segment, scores in zip(found, scored, strict=True)]
    tagger.start_filling(texts, [encoded] * len(texts))()

    distinct: dict[str, Alternative] = {}
    for text, (probability, _) in zip(texts, choices, strict=True):
        distinct.setdefault(kakikudashi(text), Alternative(text, probability))
    return list(distinct.values())[:n]
