"""The characters and character pairs that an encoder has vectors for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

PADDING_ROW, UNKNOWN_ROW, MASK_ROW = range(3)
FIRST_CHARACTER_ROW = 3
MIN_CHARACTER_COUNT = 3
MIN_PAIR_COUNT = 8
MAX_PAIRS = 110_000

Ints = NDArray[np.int64]


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)


def _rows(known: NDArray[Any], values: NDArray[Any], first: int, missing: int) -> Ints:
    """Look values up in a sorted array."""
    if not len(known):
        return np.full(values.shape, missing)
    places = np.minimum(np.searchsorted(known, values), len(known) - 1)
    return np.where(known[places] == values, places + first, missing)


class Alphabet:
    """
    characters (str): In the order of their code points.
    pairs (bytes): The sorted codes of the pairs, as little-endian 32-bit integers.
    """

    def __init__(self, characters: str, pairs: bytes) -> None:
        self.characters = characters
        self.pairs = np.frombuffer(pairs, "<u4").astype(np.int64)
        self._code_points = code_points(characters)

    @staticmethod
    def count(texts: Iterable[str]) -> tuple[str, bytes]:
        """The arguments for the alphabet of a corpus."""
        text = "\0".join(texts)
        characters = "".join(sorted(c for c, n in Counter(text).items() if n >= MIN_CHARACTER_COUNT and c != "\0"))
        alphabet = Alphabet(characters, b"")
        rows = alphabet.character_rows(text)
        codes = alphabet.pair_codes(rows)[np.minimum(rows[:-1], rows[1:]) >= FIRST_CHARACTER_ROW]
        pairs, counts = np.unique(codes, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[: min(MAX_PAIRS, int((counts >= MIN_PAIR_COUNT).sum()))]
        return characters, np.sort(pairs[commonest]).astype("<u4").tobytes()

    @property
    def n_rows(self) -> int:
        return FIRST_CHARACTER_ROW + len(self.characters)

    def character_rows(self, text: str) -> Ints:
        return _rows(self._code_points, code_points(text), FIRST_CHARACTER_ROW, UNKNOWN_ROW)

    def pair_codes(self, rows: Ints) -> Ints:
        return rows[..., :-1] * self.n_rows + rows[..., 1:]

    def pair_rows(self, rows: Ints) -> Ints:
        """The row of each pair of neighbours, or 0."""
        return _rows(self.pairs, self.pair_codes(rows), 1, 0)

    def padded_rows(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """The character rows of a batch, and its lengths."""
        lengths = np.array([len(text) for text in texts])
        rows = np.full((len(texts), lengths.max()), PADDING_ROW)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = self.character_rows("".join(texts))
        return rows, lengths

    def encoder_inputs(self, rows: Ints, lengths: Ints) -> tuple[Ints, Ints, Ints]:
        return rows, self.pair_rows(np.pad(rows, ((0, 0), (1, 1)))), lengths

    def to_dict(self) -> dict[str, Any]:
        return {"characters": self.characters, "pairs": self.pairs.astype("<u4").tobytes()}
