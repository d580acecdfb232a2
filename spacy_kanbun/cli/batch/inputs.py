"""The records of a corpus, in order, cut into the parts that workers take."""

import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json

from ...kundoku.decoding import lines_of

# A record is read as one Doc, and this keeps a worker under 1 GB.
MAX_RECORD = 100_000
KINDS = {".txt": "text", ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet"}
_PARQUET_ROWS = 256
# What a record costs beyond its text, so that a part of empty records is still small.
_RECORD_OVERHEAD = 8
_META_PER_CHARACTER = 50


class Record(NamedTuple):
    """
    source (str): Its file.
    line (int): Its line or row there, from 1.
    meta (str): Its other fields, as a JSON object.
    fault (str): Why it cannot be read, if it cannot.
    """

    source: str
    line: int
    text: str = ""
    meta: str = "{}"
    fault: str = ""


def kind_of(path: Path) -> str | None:
    return KINDS.get(Path(path.name.lower().removesuffix(".gz")).suffix)


def find_files(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, each folder's in the order of their names, and those in folders that are of no known kind."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            found += sorted(_files_under(path), key=lambda file: file.parts)
        elif not path.exists():
            raise ValueError(f"{path} does not exist.")
        elif not (path.is_file() and kind_of(path)):
            raise ValueError(f"{path} is not a folder, nor a file that ends in {', '.join(KINDS)}.")
        else:
            found.append(path)
    return [file for file in found if kind_of(file)], [file for file in found if not kind_of(file)]


def _files_under(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith("."):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _files_under(path)
        elif path.is_file():
            yield path


@dataclass(frozen=True)
class Corpus:
    """Files that can be gone through any number of times, with the same result.

    field (str): The field or column that holds the text.
    part_size (int): About how many characters make a part.
    """

    files: Sequence[Path]
    field: str
    encoding: str | None
    part_size: int

    def parts(self) -> Iterator[list[Record]]:
        part: list[Record] = []
        size = 0
        for path in self.files:
            for record in self._records(path):
                part.append(record)
                size += len(record.text) + len(record.meta) // _META_PER_CHARACTER + _RECORD_OVERHEAD
                if size >= self.part_size:
                    yield part
                    part, size = [], 0
        if part:
            yield part

    def _records(self, path: Path) -> Iterator[Record]:
        source, kind = os.fsencode(path.as_posix()).decode(errors="replace"), kind_of(path)
        # A byte that cannot be decoded becomes a lone surrogate, which spoils only its own line.
        rows: Iterable[Any]
        rows = _parquet_rows(path) if kind == "parquet" else lines_of(path, self.encoding, "surrogateescape")
        line = 0
        try:
            for line, row in enumerate(rows, 1):
                if not isinstance(row, str) or row.strip():
                    try:
                        yield Record(source, line, *self._text_and_meta(row, kind))
                    except (ValueError, RecursionError) as error:
                        yield Record(source, line, fault=_reason(error))
        except (OSError, ValueError, EOFError, zlib.error) as error:
            yield Record(source, line + 1, fault=f"The file cannot be read from here on: {error}")

    def _text_and_meta(self, row: Any, kind: str | None) -> tuple[str, str]:
        if isinstance(row, str):
            row.encode()
            row = json.loads(row) if kind == "jsonl" else {self.field: row}
        if not isinstance(row, dict) or not isinstance(text := row.pop(self.field, None), str):
            raise ValueError(f"It has no text in a field {self.field!r}. Name the field with --field.")
        if len(text) > MAX_RECORD:
            raise ValueError(f"It has {len(text):,} characters, and the limit is {MAX_RECORD:,}. Divide it.")
        text.encode()
        return text, to_json(row, inf_nan_mode="null", bytes_mode="base64").decode()


def _parquet_rows(path: Path) -> Iterable[dict[str, Any]]:
    from pyarrow.parquet import ParquetFile

    with path.open("rb") as stream, ParquetFile(stream, pre_buffer=False) as file:
        for batch in file.iter_batches(_PARQUET_ROWS):
            yield from batch.to_pylist()


def _reason(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "It holds bytes or escapes that are no character. Save the file as UTF-8, or name its --encoding."
    if isinstance(error, json.JSONDecodeError):
        return f"It is not JSON: {error.msg.removesuffix(' at')} at column {error.colno}."
    return "It nests too deeply." if isinstance(error, RecursionError) else str(error)
