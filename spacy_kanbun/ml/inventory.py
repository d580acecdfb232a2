"""Everything the network knows by name: characters, character pairs, kana labels and tags."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Self

from ..kundoku.conjugation import Conjugations, form_before
from ..kundoku.furigana import can_take
from ..kundoku.styles import Kana, parse_label
from .alphabet import Alphabet
from .samples import NO_KANA, Kind, Sample, steps_of

TAG_SETS = ("words", "pos", "deps")
# The score of what may not be chosen. It is finite, so that sums of scores still compare.
FORBIDDEN = -1e4


class Inventory(Alphabet):
    """Characters, pairs and tags are fixed when training starts. Kana labels grow with what is seen."""

    def __init__(self, characters: str, pairs: bytes, tags: dict[str, list[str]]) -> None:
        super().__init__(characters, pairs)
        self.tags = tags
        self.labels: dict[str, int] = {NO_KANA.label: 0}
        self.school_labels = {NO_KANA.label}
        # The kana that each character has been written in; a second reading is keyed by the character doubled.
        self.stems: dict[str, set[str]] = defaultdict(set)
        self.conjugations = Conjugations()
        # Characters with okurigana that training has shown and the furigana tables lack.
        self.unlisted_words: set[str] = set()

    @classmethod
    def collect(cls, samples: Sequence[Sample]) -> Self:
        """The inventory of a training corpus."""
        tags = {name: sorted({tag for s in samples for tag in s.get(name, ())}) or ["X"] for name in TAG_SETS}  # type: ignore[attr-defined]
        inventory = cls(*cls.count(sample["text"] for sample in samples), tags)
        for sample in samples:
            inventory.observe(sample)
        return inventory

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

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "tags": self.tags,
            "labels": list(self.labels),
            "school_labels": sorted(self.school_labels),
            "unlisted_words": sorted(self.unlisted_words),
            "stems": {key: sorted(stems) for key, stems in self.stems.items()},
            "forms": {key: sorted(endings) for key, endings in self.conjugations.seen.items()},
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        inventory = cls(data["characters"], data["pairs"], data["tags"])
        inventory.labels = {label: row for row, label in enumerate(data["labels"])}
        inventory.school_labels = set(data["school_labels"])
        inventory.unlisted_words = set(data["unlisted_words"])
        inventory.stems.update({key: set(stems) for key, stems in data["stems"].items()})
        inventory.conjugations.seen.update({key: set(endings) for key, endings in data["forms"].items()})
        return inventory


def stem_key(key: str, role: int) -> str:
    return key * 2 if role == Kind.SECOND else key
