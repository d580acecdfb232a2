"""Samples that teach order alone, from texts with 返り点 and from older 書き下し文."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...kundoku.function_words import SECOND_READINGS, SILENT_COSTS
from ...kundoku.kunten import Character, plain_text
from ...kundoku.segments import PUNCTUATION_KEYS
from ...ml.samples import UNLABELLED, Kind, Sample, reading_samples, tied_to_previous
from ...notations import NotationError, parse
from .readings import aligned

# Books quoted in 古事類苑 that keep to the word order of classical Chinese, unlike the diaries and records.
CLASSICAL_BOOKS = frozenset(
    "日本書紀 續日本紀 日本後紀 續日本後紀 三代實録 三代實錄 文德實録 類聚國史 日本紀略 扶桑略記 類聚三代格 令義解 "
    "本朝文粹 鵞峯文集 先哲叢談 日本靈異記 和漢三才圖會 本朝食鑑 雍州府志 秇苑日渉 和漢茶誌 醫心方 暦林問答集".split()
)
MIN_LENGTH, MAX_LENGTH = 12, 64
# A passage with fewer marks than this has probably lost some.
MIN_MARKS_A_CHARACTER = 0.1
_RUBY = re.compile("《[^》]*》|｜")


def _parsed(text: str, notation: str) -> list[Character]:
    try:
        return parse(text, notation)
    except NotationError:
        return []


def _clauses(characters: list[Character]) -> Iterator[list[Character]]:
    """These texts have almost no full stops, so they are cut at commas."""
    tied = tied_to_previous(characters)
    start = 0
    for end in range(1, len(tied) + 1):
        if end == len(tied) or (
            end - start >= MIN_LENGTH and characters[end - 1].text in PUNCTUATION_KEYS and not tied[end]
        ):
            yield characters[start:end]
            start = end


def _without_guesses(sample: Sample) -> Sample:
    """Unlabel what bare marks leave open: 置き字, 再読文字, and compounds printed without a 竪点."""
    kinds, waits = sample["kinds"], sample["waits"]
    unsure = {p for p, key in enumerate(sample["text"]) if key in SILENT_COSTS or key in SECOND_READINGS}
    for position, end in enumerate(waits):
        if end > position + 1 and kinds[position] != Kind.JOINED and kinds[position + 1] == Kind.IN_PLACE:
            unsure |= {position, position + 1}
    return {**sample, "kinds": [UNLABELLED if position in unsure else kind for position, kind in enumerate(kinds)]}


def marked_samples(texts: Iterable[str], notation: str) -> Iterator[Sample]:
    for text in texts:
        for clause in _clauses(_parsed(text, notation)):
            if len(clause) <= MAX_LENGTH and sum(bool(c.kaeriten) for c in clause) >= MIN_MARKS_A_CHARACTER * len(
                clause
            ):
                yield from (_without_guesses(sample) for sample in reading_samples(clause, kana=False))


def parallel_samples(rows: Iterable[dict[str, Any]]) -> Iterator[Sample]:
    pairs = ((plain_text(_parsed(row["kanbun"], "aozora")), _RUBY.sub("", row["kakikudashi"])) for row in rows)
    return (sample for characters in aligned(pairs) for sample in reading_samples(characters, kana=False))
