"""A teacher labels raw text, for the small network to learn from."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from ..kundoku.kunten import unmarked
from ..kundoku.segments import segments
from ..kundoku.styles import Style
from ..ml.kana import Request, decoder_for
from ..ml.network import Network
from ..ml.order import best_marking, score_orders
from ..ml.samples import Sample, steps_of
from ..ml.tagging import predict_words, word_tags

CHUNK = 2000
MIN_LENGTH, MAX_LENGTH = 3, 60
# Few human readings teach the modern style, so the teacher passes on what it made of them.
MODERN_SHARE = 0.3


def sentences_of(passages: Iterable[str]) -> Iterator[str]:
    """Each distinct sentence, folded."""
    seen = set()
    for passage in passages:
        for keys, _ in segments(unmarked(passage)):
            if MIN_LENGTH <= len(keys) <= MAX_LENGTH and keys not in seen:
                seen.add(keys)
                yield keys


def in_chunks(label: Callable[[list[str]], Iterable[Sample]], sentences: Iterator[str]) -> Iterator[Sample]:
    while chunk := list(islice(sentences, CHUNK)):
        yield from label(chunk)


def label_readings(teacher: Network, sentences: Sequence[str]) -> Iterator[Sample]:
    style: Style = "modern" if random.Random(sentences[0]).random() < MODERN_SHARE else "school"
    scored = score_orders(teacher, sentences)
    markings = list(map(best_marking, sentences, scored))
    requests = [
        Request(keys, s.memory, steps_of(m.kinds, m.waits), {})
        for keys, s, m in zip(sentences, scored, markings, strict=True)
    ]
    for keys, marking, decoded in zip(sentences, markings, decoder_for(teacher, style).decode(requests), strict=True):
        yield {
            "text": keys,
            "kinds": list(map(int, marking.kinds)),
            "waits": list(marking.waits),
            "labels": [kana.label for kana in decoded.kana],
            "pauses": [step for step, pause in enumerate(decoded.pauses) if pause],
            "style": style,
        }


def label_words(teacher: Network, sentences: Sequence[str]) -> Iterator[Sample]:
    for keys, words in zip(sentences, predict_words(teacher, sentences), strict=True):
        yield {"text": keys, "words": [tag for start, end, pos in words for tag in word_tags(end - start, pos)]}
