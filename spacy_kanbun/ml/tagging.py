"""Decoding punctuation and words."""

from collections.abc import Sequence

import numpy as np

from .alphabet import Ints
from .inventory import FORBIDDEN
from .network import Network
from .viterbi import Floats, best_paths

KUTOTEN = ("", "、", "。")
WINDOW = 128
MARGIN = 12
# A little under even odds, since a missed boundary misleads the reading more than a needless one.
BOUNDARY_THRESHOLD = 0.45


def predict_kutoten(network: Network, texts: Sequence[str]) -> list[list[str]]:
    """The 、, 。 or "" after each character. Long texts are read in overlapping windows."""
    windows = [(number, start) for number, text in enumerate(texts) for start in range(0, len(text), WINDOW)]
    shown = [texts[number][max(0, start - MARGIN) : start + WINDOW + MARGIN] for number, start in windows]

    def decode(_: list[str], outputs: list[Floats], lengths: Ints) -> list[list[int]]:
        [scores] = outputs
        is_boundary = 1 - np.exp(scores[..., 0]) > BOUNDARY_THRESHOLD
        chosen = np.where(is_boundary, 1 + scores[..., 1:].argmax(-1), 0)
        return [row[:length] for row, length in zip(chosen.tolist(), lengths, strict=True)]

    results: list[list[str]] = [[] for _ in texts]
    for (number, start), chosen in zip(windows, network.start_head("punctuation", shown, decode)(), strict=True):
        results[number] += [KUTOTEN[choice] for choice in chosen[min(start, MARGIN) :][:WINDOW]]
    return results


def word_tags(length: int, pos: str) -> list[str]:
    """The tags of a word's characters: single, or beginning, middle and end."""
    return [f"S-{pos}"] if length == 1 else [f"B-{pos}", *[f"M-{pos}"] * (length - 2), f"E-{pos}"]


def predict_words(network: Network, texts: Sequence[str]) -> list[list[tuple[int, int, str]]]:
    """The start, end and tag of each word."""
    tags = network.inventory.tags["words"]
    opens, closes = (np.array([tag[0] in places for tag in tags]) for places in ("BS", "ES"))
    same_pos = np.array([[a[2:] == b[2:] for b in tags] for a in tags])
    allowed = np.where(closes[:, None], opens[None, :], same_pos & ~opens[None, :])
    moves: Floats = np.where(allowed, 0, FORBIDDEN).astype(np.float32)

    def decode(batch: list[str], outputs: list[Floats], lengths: Ints) -> list[list[tuple[int, int, str]]]:
        [scores] = outputs
        scores[:, 0, ~opens] = FORBIDDEN
        scores[np.arange(len(batch)), lengths - 1] += FORBIDDEN * ~closes
        paths = best_paths(scores, np.broadcast_to(moves, (*scores.shape, len(tags))), lengths)
        results = []
        for path, length in zip(paths.tolist(), lengths.tolist(), strict=True):
            starts = [position for position in range(length) if opens[path[position]] or not position]
            results.append([(a, b, tags[path[a]][2:]) for a, b in zip(starts, [*starts[1:], length], strict=True)])
        return results

    return network.start_head("words", texts, decode)()
