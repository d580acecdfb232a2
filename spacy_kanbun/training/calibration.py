"""Making confidences match how often the marks are right."""

from collections.abc import Iterable

import numpy as np
from spacy.tokens import Doc

from ..kundoku.segments import PUNCTUATION_KEYS
from ..ml.network import Network
from ..ml.order import best_marking, confidences, score_orders
from ..ml.samples import Sample, reading_samples
from ..pipeline.storage import get_characters

TEMPERATURES = (1.0, 1.2, 1.4, 1.6, 1.9, 2.3)


def outcomes(network: Network, samples: list[Sample]) -> tuple[np.ndarray, np.ndarray]:
    """Each character's confidence, and whether its kind and what it waits for were right."""
    rows = []
    for sample, scores in zip(samples, score_orders(network, [sample["text"] for sample in samples]), strict=True):
        marking = best_marking(sample["text"], scores)
        predicted, gold = (
            zip(marking.kinds, marking.waits, strict=True),
            zip(sample["kinds"], sample["waits"], strict=True),
        )
        columns = (sample["text"], confidences(scores, marking), predicted, gold)
        rows += [
            (confidence, a == b) for key, confidence, a, b in zip(*columns, strict=True) if key not in PUNCTUATION_KEYS
        ]
    return np.array([row[0] for row in rows]), np.array([row[1] for row in rows])


def fit_temperature(network: Network, docs: Iterable[Doc]) -> float:
    """The temperature with the lowest Brier score on these readings."""
    samples = [sample for doc in docs for sample in reading_samples(get_characters(doc), kana=False)]
    errors = {}
    for network.temperature in TEMPERATURES:  # noqa: B020
        confidence, right = outcomes(network, samples)
        errors[network.temperature] = np.mean((confidence - right) ** 2)
    return min(errors, key=errors.__getitem__)
