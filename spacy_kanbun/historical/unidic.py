"""What contemporary UniDic makes of a text. It is often wrong about classical grammar, so it only gives hints."""

import csv
import threading
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ..extras import require_extra
from ..kundoku.native_paths import native_path
from .words import Tag, Word

_LOCK = threading.Lock()
_LEXEME, _KANA = 7, 17
_ALTERNATIVES = 12


@cache
def _tagger(options: str = "") -> Any:
    require_extra("historical")
    import fugashi
    import unidic_lite

    # Named outright, since fugashi would prefer any other UniDic that is installed.
    folder = native_path(unidic_lite.DICDIR).replace("\\", "/")
    return fugashi.GenericTagger(f'{options} -r "{folder}/mecabrc" -d "{folder}"')


class Entry(NamedTuple):
    """kana (str): The spelling in katakana."""

    tag: Tag
    lexeme: str
    kana: str


def _entry(features: str) -> Entry:
    # An unknown word has only a tag.
    fields = ["" if field == "*" else field for field in next(csv.reader([features]))] + [""] * _KANA
    return Entry(Tag("-".join(filter(None, fields[:4])), *fields[4:6]), plain_lexeme(fields[_LEXEME]), fields[_KANA])


@lru_cache(maxsize=100_000)
def _word(text: str, features: str) -> Word:
    return Word(text, *_entry(features)[:2])


def plain_lexeme(lexeme: str) -> str:
    """Without UniDic's note on homonyms: 給う for 給う-尊敬."""
    return lexeme.partition("-")[0] or lexeme


def split(text: str) -> list[Word]:
    """The words of a text that has no whitespace or control characters. An unknown word has no lexeme."""
    with _LOCK:
        return [_word(node.surface, node.feature_raw) for node in _tagger()(text)]


@lru_cache(maxsize=20_000)
def entries(text: str) -> tuple[Entry, ...]:
    """Every entry that is spelled exactly so, not only the one that fits a sentence."""
    with _LOCK:
        nodes = _tagger("--all-morphs")(text)
        return tuple(_entry(node.feature_raw) for node in nodes if node.surface == text and not node.is_unk)


@lru_cache(maxsize=50_000)
def lexeme_of(text: str, word_class: str) -> str:
    """The likeliest lexeme of this class that is spelled so, or ""."""
    with _LOCK:
        lines = _tagger().nbest(text, _ALTERNATIVES).splitlines()
    for surface, *fields in (line.split("\t") for line in lines):
        if surface == text and fields[3].partition("-")[0] == word_class and "固有名詞" not in fields[3]:
            return plain_lexeme(fields[2])
    return ""
