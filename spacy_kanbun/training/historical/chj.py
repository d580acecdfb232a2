"""Sense labels from CHJ-WLSP, joined with the text of the Corpus of Historical Japanese."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple

from ...kundoku.decoding import lines_of
from .corpora import Split, split_of, text_id
from .sense_corpus import Labelled, train_or_dev

# CHJ names a sample by two characters and a year, as in 20-竹取0900_00001.
TITLES = {
    "竹取": "竹取物語", "土佐": "土佐日記", "今昔": "今昔物語集", "方丈": "方丈記", "宇治": "宇治拾遺物語",
    "十訓": "十訓抄", "徒然": "徒然草", "虎明": "狂言", "太陽": "太陽", "小読": "尋常小学読本",
}  # fmt: skip

# The release's text files have no header. These are their first columns.
_RELEASE = ["meta", "boundary", "word", "lemma", "code", "sample", "start"]
_HEADINGS = {
    "meta": "meta", "boundary": "boundary", "orthtoken": "word", "書字形出現形": "word", "キー": "word",
    "wlsp": "code", "conceptid": "code", "psampleid": "sample", "サンプルid": "sample",
    "pstart": "start", "開始位置": "start",
}  # fmt: skip
_SUFFIXES = (".txt", ".tsv", ".csv")
_CODE = re.compile(r"[1-4]\.(?!9)\d{1,4}")
_NAME = re.compile(r"[^\x00-\x7f]+")
_MASK = "〓"


class _Row(NamedTuple):
    """One word. `code` is None in a table of text."""

    word: str = ""
    code: str | None = None
    meta: str = ""
    boundary: str = ""
    sample: str = ""
    start: str = ""


# For a sample and an offset in it: the word's place among all the words, and the word.
_Text = dict[tuple[str, str], tuple[int, str]]


def read_chj(paths: Sequence[Path]) -> list[Labelled]:
    """The labelled sentences. One that cannot be restored in full is left out, with a warning.

    paths (Sequence[Path]): Files of labels and of text, or folders of them.
    RAISES (ValueError): If a named file is in neither format, or no sentence is left.
    """
    tables = [table for path in paths for table in _tables(path)]
    words = sorted(
        {(row.sample, int(row.start), row.word) for table in tables for row in table if _is_text(row)},
    )
    text = {(sample, str(start)): (place, word) for place, (sample, start, word) in enumerate(words)}
    sentences = [rows for table in tables for rows in _sentences(table) if any(_code(row) for row in rows)]
    if not sentences:
        raise ValueError(f"There are no labels of CHJ-WLSP in {', '.join(map(str, paths))}.")
    found = [labelled for rows in sentences if (labelled := _labelled(rows, text))]
    if not found:
        raise ValueError(
            "CHJ-WLSP's words are masked, and no text was found for them. "
            "Add a table of CHJ's words with the columns サンプル ID, 開始位置 and 書字形出現形."
        )
    if len(found) < len(sentences):
        lost = len(sentences) - len(found)
        warnings.warn(
            f"Left out {lost} of CHJ-WLSP's {len(sentences)} sentences, for lack of their text.", stacklevel=2
        )
    return found


def _tables(path: Path) -> Iterator[list[_Row]]:
    if path.is_dir():
        files = (file for file in sorted(path.rglob("*")) if file.name.lower().removesuffix(".gz").endswith(_SUFFIXES))
        yield from map(_table, files)
    elif path.suffix.lower() != ".xlsx" and (table := _table(path)):
        yield table
    else:
        raise ValueError(f"{path} is not a table of CHJ-WLSP's labels or of CHJ's words, as tab-separated text or CSV.")


def _table(path: Path) -> list[_Row]:
    """Empty if the file is something else."""
    lines: Iterator[str] = (line for line in lines_of(path) if line.strip())
    first = next(lines, "")
    lines = chain([first], lines)
    is_plain = "\t" in first and not first.startswith('"')
    try:
        reader = csv.reader(lines, delimiter="\t" if "\t" in first else ",")
        rows = [line.split("\t") for line in lines] if is_plain else list(reader)
    except csv.Error as error:
        raise ValueError(f"{path}, line {reader.line_num}: {error}.") from None
    columns = [_HEADINGS.get("".join(heading.lower().split()), "") for heading in rows[0]]
    if {"word", "code"} <= set(columns) or {"word", "sample", "start"} <= set(columns):
        rows = rows[1:]
    elif any(row[1:2] == ["B"] and len(row) > _RELEASE.index("code") for row in rows):
        columns = _RELEASE
    else:
        return []
    places = {name: columns.index(name) for name in _Row._fields if name in columns}
    return [_Row(**{name: row[at].strip(" ") if at < len(row) else "" for name, at in places.items()}) for row in rows]


def _is_text(row: _Row) -> bool:
    return row.code is None and row.start.isdecimal()


def _code(row: _Row) -> str:
    # A spreadsheet saves 1.2000 as 1.2.
    return row.code.ljust(len("1.2000"), "0") if row.code and _CODE.fullmatch(row.code) else ""


def _sentences(table: list[_Row]) -> Iterable[list[_Row]]:
    """Without a column of boundaries, a sentence ends with its 。 or its sample."""
    starts = [
        number
        for number, (before, row) in enumerate(pairwise(table), 1)
        if (row.boundary == "B" if row.boundary else before.word == "。" or before.sample != row.sample)
    ]
    return (table[start:end] for start, end in pairwise([0, *starts, len(table)]))


def _labelled(rows: list[_Row], text: _Text) -> Labelled | None:
    words = [row.word for row in rows]
    if any(_MASK in word or not word for word in words):
        found = [text[key] for row in rows if (key := (row.sample, row.start)) in text]
        # A gap means that this version of CHJ divides the words differently.
        if len(found) < len(rows) or any(b[0] != a[0] + 1 for a, b in pairwise(found)):
            return None
        words = [word for _, word in found]
    extents = pairwise(accumulate(map(len, words), initial=0))
    senses = {extent: code for extent, code in zip(extents, map(_code, rows), strict=True) if code}
    work, sentence = _title(rows[0]), "".join(words)
    split: Split = "test" if split_of(work) == "test" else train_or_dev(text_id(sentence))
    return Labelled(work, sentence, senses, split)


def _title(row: _Row) -> str:
    names = _NAME.findall(f"{row.sample} {row.meta}")
    return next((TITLES[name[:2]] for name in names if name[:2] in TITLES), names[0] if names else "")
