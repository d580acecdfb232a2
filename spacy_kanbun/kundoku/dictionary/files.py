"""The user dictionary's file: a phrase and its reading on each line, as typed or saved from a spreadsheet."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from ..decoding import encoding_of
from .entries import DictionaryError, Entry, make_entry

FORMAT_VERSION = 1
MAX_FILE_BYTES = 20_000_000
MAX_REPORTED = 20

_VERSION = re.compile(r'\s*"?[#＃]\s*format\s*[:：]\s*(\w+)', re.IGNORECASE)
_COMMENT_LINE = re.compile(r'\s*"?[#＃]')
_TRAILING_COMMENT = re.compile("[#＃].*", re.DOTALL)
_TYPED_SEPARATOR = re.compile(r"\s*,\s*|\s+")
_WIDE_COMMA = re.compile("[、，]")
_PHRASE_HEADING = re.compile("語句?|[単用熟]語|見出し語?|漢[字文]|[白原本]文|表記|phrase|word|text", re.IGNORECASE)
_READING_HEADING = re.compile("[読よ]み方?|ふりがな|フリガナ|振り仮名|ルビ|書き下し文?|reading", re.IGNORECASE)


def read_entries(path: str | os.PathLike[str]) -> list[Entry]:
    """RAISES (DictionaryError): If the file cannot be read, or has bad lines."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"It is larger than {MAX_FILE_BYTES // 1_000_000} MB.")
        if data.startswith(b"PK\x03\x04"):
            raise ValueError("It is an Excel or Word file. Save it as CSV or plain text.")
        if not (encoding := encoding_of(data)):
            raise ValueError("It is not text in UTF-8, Shift_JIS or UTF-16. Save it as UTF-8 text.")
        return parse_entries(data.decode(encoding))
    except (OSError, ValueError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else str(error)
        raise DictionaryError(f"Cannot use the dictionary {os.fspath(path)}:\n{cause}") from None


def parse_entries(text: str) -> list[Entry]:
    """RAISES (DictionaryError): Giving the number and the fault of each bad line."""
    entries: dict[str, tuple[int, Entry]] = {}
    faults: list[str] = []
    for row, (number, phrase, reading) in enumerate(_rows(text)):
        if not row and _PHRASE_HEADING.fullmatch(phrase) and _READING_HEADING.fullmatch(reading):
            continue
        try:
            entry = make_entry(phrase, reading)
            first_number, first = entries.setdefault(entry.keys, (number, entry))
            if first.pins != entry.pins:
                raise DictionaryError(f"{phrase} has another reading on line {first_number}. Keep one of them.")
        except DictionaryError as error:
            faults.append(f"Line {number}: {error}")
            if len(faults) == MAX_REPORTED:
                faults.append("The lines after this were not checked.")
                break
    if faults:
        raise DictionaryError("\n".join(faults))
    return [entry for _, entry in entries.values()]


def check_format(version: str, owner: str) -> None:
    if version != str(FORMAT_VERSION):
        raise DictionaryError(
            f"{owner} has format {version}, but this version of ja-kanbun reads format {FORMAT_VERSION}. "
            "Upgrade ja-kanbun."
        )


def _rows(text: str) -> Iterator[tuple[int, str, str]]:
    """The line number, phrase and reading of each entry."""
    lines = [_uncommented(line, n) for n, line in enumerate(io.StringIO(text.lstrip("\ufeff"), newline=None), start=1)]
    has_tabs = any("\t" in line.strip() for line in lines)
    reader = csv.reader(lines, delimiter="\t" if has_tabs else ",", skipinitialspace=True, strict=True)
    number = 1
    try:
        for row in reader:
            if cells := _cells(row, has_tabs):
                yield number, cells[0], cells[1] if len(cells) > 1 else ""
            number = reader.line_num + 1
    except csv.Error:
        raise DictionaryError(f'Line {number}: A cell is too long, or its quotation marks (") do not pair.') from None


def _uncommented(line: str, number: int) -> str:
    if version := _VERSION.match(line):
        check_format(unicodedata.normalize("NFKC", version[1]), f"Line {number}: The file")
    return "\n" if _COMMENT_LINE.match(line) else line


def _cells(row: list[str], has_tabs: bool) -> list[str]:
    """A row's cells, however a typist parted them. Empty for a blank row."""
    cells = [_TRAILING_COMMENT.sub("", cell).strip() for cell in row]
    if not any(cells):
        return []
    if has_tabs:
        # Several tabs are typed to line the readings up.
        cells = [cell for cell in cells if cell]
    if any(cells[1:]):
        return cells
    cells = _TYPED_SEPARATOR.split(cells[0], maxsplit=1)
    parts = _WIDE_COMMA.split(cells[0])
    return parts if len(cells) == 1 and len(parts) == 2 else cells
