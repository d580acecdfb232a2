"""From downloaded corpora to the files of the data folder (docs/data.md)."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...kundoku.decoding import lines_of
from .download_classics import EDITIONS, zipped_texts
from .labels import sentences_in
from .readings import Overlap

Row = dict[str, Any]
# Nothing that may be trained on keeps a sentence of these.
TEST_SETS = ("human/kundoku-test.jsonl", "human/poems-test.jsonl")


def target_of(download: Path) -> str:
    """The file that a download goes into. The name of its folder gives the format."""
    source, split = download.parent.name, download.stem
    targets = {
        "kundoku": f"human/kundoku-{split}.jsonl",
        "poems": f"human/poems-{split}.jsonl",
        "kyoto": f"kyoto/{split}.conllu",
        "evahan": f"evahan/{split}.txt",
    } | dict.fromkeys(EDITIONS, "raw/classics.jsonl")
    if source not in targets:
        raise ValueError(f"there is no converter for a folder named {source!r}")
    return targets[source]


def kanbun_of(row: Row) -> str:
    return row["japanese"] if "japanese" in row else row["text"]


def _readings(download: Path) -> list[Row]:
    if download.parent.name == "kundoku":
        rows = json.loads(download.read_bytes())
        if not all(row["japanese"] and "japanese_translation" in row for row in rows):
            raise ValueError("a row lacks its text or its reading")
        return rows
    return [
        {"poem": r["poetry_id"], "text": r["hakubun"], "kakikudashi": r["kakikudashi"], "order": r["reading_order_ja"]}
        for r in csv.DictReader(lines_of(download), restval="")
    ]


def _passages(download: Path, reserved: Overlap) -> Iterator[Row]:
    for work, text in EDITIONS[download.parent.name](download):
        kept = [sentence for sentence in sentences_in(text) if sentence not in reserved]
        is_verse = not text.endswith("。")
        # A line break is what tells verse from prose, so one line is no poem.
        if len(kept) >= (2 if is_verse else 1):
            yield {"work": work, "text": ("\n" if is_verse else "").join(kept)}


def converted(download: Path, reserved: Overlap | None) -> list[str]:
    """The lines that a download adds to its target.

    reserved (Overlap | None): The sentences of `TEST_SETS`, or None if one of them is lacking.
    RAISES (ValueError): If the download yields nothing, or would need `reserved`.
    """
    target = target_of(download)
    if not target.endswith(".jsonl"):
        if download.suffix != ".zip":
            lines = list(lines_of(download))
        else:
            texts = zipped_texts(download, r"(?!__MACOSX/).*\.txt")
            lines = [line for _, text in texts for line in text.splitlines()]
    else:
        if target in TEST_SETS:
            rows = _readings(download)
        elif reserved is None:
            raise ValueError("the test sets are needed to remove their sentences from it")
        elif download.parent.name in EDITIONS:
            rows = list(_passages(download, reserved))
        else:
            rows = [row for row in _readings(download) if kanbun_of(row) not in reserved]
        lines = [json.dumps(row, ensure_ascii=False) for row in rows]
    if not any(lines):
        raise ValueError("it holds no text in the expected format")
    return lines
