"""Scoring the normaliser on old and new editions of the same works, split by author."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from ...historical.rules import Rules
from ..corpora.files import rows_of
from .corpora import Split

EDITION_PAIRS = Path("japanese/orthography/edition-pairs.jsonl.gz")
_SPLITS: tuple[Split, ...] = ("test", "dev", "train", "train", "train")
_KINDS = {"kana": re.compile("[ぁ-ゖゝゞァ-ヺヽヾヿゟ／″＼]{2}"), "kanji": re.compile("[々〻㐀-鿿豈-﫿𠀀-𯿿]{2}")}


def split_of_author(author: str) -> Split:
    """A translation counts as its translator's."""
    name = author.rpartition(" / ")[2].removesuffix("訳")
    return _SPLITS[zlib.crc32(name.encode()) % len(_SPLITS)]


def read_pairs(data: Path, split: Split) -> Iterator[tuple[str, str]]:
    """Each sentence in the old and in the new edition."""
    return (
        (row["old"], row["new"]) for row in rows_of(data / EDITION_PAIRS) if split_of_author(row["author"]) == split
    )


def _differences(text: str, new: str) -> Counter[str]:
    """All character edits, and those that put a kana for a kana or a kanji for a kanji."""
    edits = Levenshtein.editops(text, new)
    swaps = [text[edit.src_pos] + new[edit.dest_pos] for edit in edits if edit.tag == "replace"]
    kinds = Counter(kind for swap in swaps for kind, pattern in _KINDS.items() if pattern.fullmatch(swap))
    return kinds + Counter({"kana and kanji": kinds.total(), "all": len(edits)})


def differences_removed(rules: Rules, pairs: Iterable[tuple[str, str]]) -> dict[str, float]:
    """By what share the differences of each kind fall. One that a rule brings in counts against it."""
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for old, new in pairs:
        before += _differences(old, new)
        after += _differences(rules.apply(old).text, new)
    return {kind: 1 - after[kind] / count for kind, count in before.items()}


def share_changed(rules: Rules, texts: Iterable[str]) -> float:
    """The character edits that the rules make, over the number of characters."""
    changed = total = 0
    for text in texts:
        changed += Levenshtein.distance(text, rules.apply(text).text)
        total += len(text)
    return changed / max(total, 1)
