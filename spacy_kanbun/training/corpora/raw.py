"""Samples from unlabelled, punctuated text."""

import random
from collections.abc import Iterable, Iterator

from ...kundoku.forms import fold_text
from ...kundoku.kunten import Character
from ...kundoku.segments import PUNCTUATION_KEYS
from ...ml.samples import Sample
from ...ml.tagging import KUTOTEN
from .labels import sentences_in

# No model sees these works in any form, so that punctuation is measured on unseen books.
DEV_WORKS = ("抱朴子",)
TEST_WORKS = ("国語", "塩鉄論", "列女伝")
MAX_WINDOW = 110
# Verse is easy and plentiful; this share of it is enough to learn its line lengths.
VERSE_SHARE = 0.1


def as_prose(passage: str) -> str:
    """Verse with 、 and 。 ending its lines in turn."""
    lines = passage.split("\n")
    return (
        passage
        if len(lines) == 1
        else "".join(line.rstrip(PUNCTUATION_KEYS) + "、。"[i % 2] for i, line in enumerate(lines))
    )


def _windows(passage: str, rng: random.Random) -> Iterator[str]:
    """Runs of whole sentences, of varied length."""
    window, target = "", rng.randint(10, 80)
    for sentence in sentences_in(fold_text(as_prose(passage))):
        window += sentence
        if len(window) >= target:
            yield from (window[start : start + MAX_WINDOW] for start in range(0, len(window), MAX_WINDOW))
            window, target = "", rng.randint(10, 80)
    if window:
        yield window


def masked_samples(passages: Iterable[str]) -> Iterator[Sample]:
    rng = random.Random(0)
    return (
        {"text": window, "masked": True} for passage in passages for window in _windows(passage, rng) if len(window) > 3
    )


def unpunctuated(text: str) -> list[Character]:
    """The characters of a text, with its punctuation as their `kutoten`."""
    characters: list[Character] = []
    for char in text:
        if char not in PUNCTUATION_KEYS:
            characters.append(Character(char))
        elif characters:
            characters[-1].kutoten = char
    return characters


def punctuation_samples(passages: Iterable[str]) -> Iterator[Sample]:
    rng = random.Random(1)
    for passage in passages:
        if "\n" not in passage or rng.random() < VERSE_SHARE:
            for characters in map(unpunctuated, _windows(passage, rng)):
                if len(characters) > 3:
                    kutoten = "".join([str(KUTOTEN.index(character.kutoten)) for character in characters])
                    yield {"text": "".join([character.text for character in characters]), "kutoten": kutoten}
