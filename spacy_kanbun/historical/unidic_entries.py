"""UniDic as a dictionary: every entry with a given spelling, not only the one that fits a sentence."""

import csv
import threading
from functools import cache, lru_cache
from typing import Any, NamedTuple

from .unidic import plain_lexeme, require_unidic
from .words import Tag

_LOCK = threading.Lock()
_LEXEME, _KANA = 7, 17


class Entry(NamedTuple):
    """kana (str): The spelling in katakana."""

    tag: Tag
    lexeme: str
    kana: str


@cache
def _lattice() -> Any:
    require_unidic()
    import fugashi
    import unidic_lite

    folder = unidic_lite.DICDIR.replace("\\", "/")
    return fugashi.GenericTagger(f'--all-morphs -r "{folder}/mecabrc" -d "{folder}"')


@lru_cache(maxsize=20_000)
def entries(text: str) -> tuple[Entry, ...]:
    """The entries that are spelled exactly so."""
    with _LOCK:
        features = [node.feature_raw for node in _lattice()(text) if node.surface == text and not node.is_unk]
    rows = (["" if field == "*" else field for field in row] for row in csv.reader(features))
    return tuple(
        Entry(Tag("-".join(filter(None, row[:4])), *row[4:6]), plain_lexeme(row[_LEXEME]), row[_KANA]) for row in rows
    )
