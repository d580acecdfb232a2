"""Everything the network knows by name: characters, character pairs, kana labels and tags."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..kundoku.conjugation import Conjugations, form_before
from ..kundoku.furigana import can_take
from ..kundoku.styles import Kana, parse_label
from .samples import NO_KANA, Kind, Sample, steps_of

PADDING_ROW, UNKNOWN_ROW, MASK_ROW = range(3)
FIRST_CHARACTER_ROW = 3
MIN_CHARACTER_COUNT = 3
MIN_PAIR_COUNT = 8
MAX_PAIRS = 110_000
TAG_SETS = ("words", "pos", "deps")

Ints = NDArray[np.int64]


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)


def _rows(known: NDArray[Any], values: NDArray[Any], first: int, missing: int) -> Ints:
    """Look values up in a sorted array."""
    if not len(known):
        return np.full(values.shape, missing)
    places = np.minimum(np.searchsorted(known, values), len(known) - 1)
    return np.where(known[places] == values, places + first, missing)


class Inventory:
    """Characters, pairs and tags are fixed when training starts. Kana labels grow with what is seen."""

    def __init__(self, characters: str, pairs: Ints, tags: dict[str, list[str]]) -> None:
        self.characters = characters
        self.pairs = pairs
        self.tags = tags
        self.labels: dict[str, int] = {NO_KANA.label: 0}
        self.school_labels = {NO_KANA.label}
        # The kana that each character has been written in; a second reading is keyed by the character doubled.
        self.stems: dict[str, set[str]] = defaultdict(set)
        self.conjugations = Conjugations()
        # Characters with okurigana that training has shown and the furigana tables lack.
        self.unlisted_words: set[str] = set()
        self._code_points = code_points(characters)

    @classmethod
    def collect(cls, samples: Sequence[Sample]) -> Self:
        """The inventory of a training corpus."""
        text = "\0".join(sample["text"] for sample in samples)
        characters = "".join(sorted(c for c, n in Counter(text).items() if n >= MIN_CHARACTER_COUNT and c != "\0"))
        tags = {name: sorted({tag for s in samples for tag in s.get(name, ())}) or ["X"] for name in TAG_SETS}  # type: ignore[attr-defined]
        inventory = cls(characters, np.empty(0, np.int64), tags)
        rows = inventory.character_rows(text)
        codes = inventory.pair_codes(rows)[np.minimum(rows[:-1], rows[1:]) >= FIRST_CHARACTER_ROW]
        pairs, counts = np.unique(codes, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[: min(MAX_PAIRS, int((counts >= MIN_PAIR_COUNT).sum()))]
        inventory.pairs = np.sort(pairs[commonest])
        for sample in samples:
            inventory.observe(sample)
        return inventory

    @property
    def n_rows(self) -> int:
        return FIRST_CHARACTER_ROW + len(self.characters)

    def observe(self, sample: Sample) -> None:
        """Take in the kana labels of a sample."""
        if "labels" not in sample:
            return
        text = sample["text"]
        previous = None
        for (position, role), label in zip(steps_of(sample["kinds"], sample["waits"]), sample["labels"], strict=True):
            if label is None:
                previous = None
                continue
            self.labels.setdefault(label, len(self.labels))
            if sample["style"] == "school":
                self.school_labels.add(label)
            kana = parse_label(label)
            if not self.is_word(text[position], kana):
                self.unlisted_words.add(text[position] + kana.okurigana)
            if kana.stem:
                self.stems[stem_key(text[position], role)].add(kana.stem)
                if previous and (form := form_before(kana, role == Kind.SECOND)):
                    self.conjugations.observe(*previous, form)
            previous = (text[position], kana)

    def is_word(self, key: str, kana: Kana) -> bool:
        """Whether a character is known to take these kana: 耐ふ, but not 耐い."""
        return bool(kana.stem) or can_take(key, kana.okurigana) or key + kana.okurigana in self.unlisted_words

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
        return {
            "characters": self.characters,
            "pairs": self.pairs.astype("<u4").tobytes(),
            "tags": self.tags,
            "labels": list(self.labels),
            "school_labels": sorted(self.school_labels),
            "unlisted_words": sorted(self.unlisted_words),
            "stems": {key: sorted(stems) for key, stems in self.stems.items()},
            "forms": {key: sorted(endings) for key, endings in self.conjugations.seen.items()},
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        inventory = cls(data["characters"], np.frombuffer(data["pairs"], "<u4").astype(np.int64), data["tags"])
        inventory.labels = {label: row for row, label in enumerate(data["labels"])}
        inventory.school_labels = set(data["school_labels"])
        inventory.unlisted_words = set(data["unlisted_words"])
        inventory.stems.update({key: set(stems) for key, stems in data["stems"].items()})
        inventory.conjugations.seen.update({key: set(endings) for key, endings in data["forms"].items()})
        return inventory


def stem_key(key: str, role: int) -> str:
    return key * 2 if role == Kind.SECOND else key
