"""A teacher labels raw text, for the small network to learn from."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from ..kundoku.kunten import unmarked
from ..kundoku.segments import segments
from ..kundoku.styles import Style
from ..ml.kana import Request
from ..ml.network import Network
from ..ml.order import best_marking, score_orders
from ..ml.samples import Sample, steps_of
from .ensemble import EnsembleDecoder, average_scores

CHUNK = 2000
MIN_LENGTH, MAX_LENGTH = 3, 60
# Few human readings teach the modern style, so the teacher passes on what it made of them.
MODERN_SHARE = 0.3


def sentences_of(rows: Sequence[dict[str, str]]) -> Iterator[str]:
    """Each distinct sentence of the raw passages, folded, in a random order that keeps long works from dominating."""
    sizes: Counter[str] = Counter()
    for row in rows:
        sizes[row["work"]] += len(row["text"])
    rng = random.Random(0)
    passages = [row["text"] for row in sorted(rows, key=lambda row: rng.random() * sizes[row["work"]] ** 0.5)]
    seen = set()
    for passage in passages:
        for keys, _ in segments(unmarked(passage)):
            if MIN_LENGTH <= len(keys) <= MAX_LENGTH and keys not in seen:
                seen.add(keys)
                yield keys


def distil(teachers: Sequence[Network], sentences: Iterator[str], characters: int) -> Iterator[list[Sample]]:
    """Chunks of labelled sentences, until they hold so many characters."""
    rng = random.Random(0)
    while characters > 0 and (chunk := list(islice(sentences, CHUNK))):
        characters -= sum(map(len, chunk))
        yield list(label_readings(teachers, chunk, "modern" if rng.random() < MODERN_SHARE else "school"))


def label_readings(teachers: Sequence[Network], sentences: Sequence[str], style: Style) -> Iterator[Sample]:
    """Read each sentence with the teachers' scores averaged."""
    scored = [
        average_scores(*parts)
        for parts in zip(sentences, zip(*(score_orders(t, sentences) for t in teachers), strict=True), strict=True)
    ]
    markings = list(map(best_marking, sentences, scored))
    requests = [
        Request(keys, s.memory, steps_of(m.kinds, m.waits), {})
        for keys, s, m in zip(sentences, scored, markings, strict=True)
    ]
    for keys, marking, decoded in zip(
        sentences, markings, EnsembleDecoder(teachers, style).decode(requests), strict=True
    ):
        yield {
            "text": keys,
            "kinds": list(map(int, marking.kinds)),
            "waits": list(marking.waits),
            "labels": [kana.label for kana in decoded.kana],
            "pauses": [step for step, pause in enumerate(decoded.pauses) if pause],
            "style": style,
        }
