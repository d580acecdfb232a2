"""Making confidences match how often the marks are right."""

from collections.abc import Iterable

from spacy.tokens import Doc

from ..kundoku.segments import PUNCTUATION_KEYS
from ..ml.alphabet import Ints
from ..ml.network import Network
from ..ml.order import Scores, best_marking, confidences, scores_of
from ..ml.samples import Sample, reading_samples
from ..ml.viterbi import Floats
from ..pipeline.storage import get_characters

TEMPERATURES = (1.0, 1.2, 1.4, 1.6, 1.9, 2.3)


def _squared_errors(sample: Sample, scores: Scores) -> list[float]:
    """For each character, between its confidence and whether its kind and what it waits for were right."""
    marking = best_marking(sample["text"], scores)
    predicted = zip(marking.kinds, marking.waits, strict=True)
    gold = zip(sample["kinds"], sample["waits"], strict=True)
    rows = zip(sample["text"], confidences(scores, marking), predicted, gold, strict=True)
    return [(confidence - (a == b)) ** 2 for key, confidence, a, b in rows if key not in PUNCTUATION_KEYS]


def fit_temperature(network: Network, docs: Iterable[Doc]) -> float:
    """The temperature with the lowest Brier score on these readings."""
    samples = [sample for doc in docs for sample in reading_samples(get_characters(doc), kana=False)]
    tagging = network.settings.marks == "tags"

    def at_each_temperature(batch: list[str], outputs: list[Floats], _: Ints) -> list[tuple[Scores, ...]]:
        kinds, returns, memory = outputs
        tempered = (scores_of(batch, kinds / t, returns / t, memory, tagging=tagging) for t in TEMPERATURES)
        return list(zip(*tempered, strict=True))

    errors = dict.fromkeys(TEMPERATURES, 0.0)
    scored = network.start_head("order", [sample["text"] for sample in samples], at_each_temperature)()
    for sample, all_scores in zip(samples, scored, strict=True):
        for temperature, scores in zip(TEMPERATURES, all_scores, strict=True):
            errors[temperature] += sum(_squared_errors(sample, scores))
    return min(errors, key=errors.__getitem__)
