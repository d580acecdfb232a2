"""`spacy kanbun align`."""

import csv
import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from ..kundoku.kunten import Character
from ..notations import Line
from ..notations.pairs import from_pair
from . import options
from ._app import kanbun
from .destination import Destination
from .files import INVALID, Input, clean_exit, report

_TEXT_NAMES = ("text", "kanbun", "hakubun", "japanese", "白文", "漢文", "原文")
_READING_NAMES = ("reading", "kakikudashi", "japanese_translation", "書き下し文", "書き下し", "書下し文")
# Fields of the input that would be taken for those of a saved record.
_RESERVED = {"version", "kakikudashi", "reading_order", "line_break", *(field.name for field in fields(Character))}
_DELIMITERS = "\t|;,"
# Code fences, the brackets of a JSON list, a table's rule, and a spreadsheet's empty row.
_FRAME = ' \t\u3000[]|-:,;"'


@kanbun.command("align")
@clean_exit()
def align_cli(
    file: Annotated[
        Path | None,
        typer.Argument(help="Pairs as TSV, CSV or JSONL; standard input if there is none.", show_default=False),
    ] = None,
    text: Annotated[
        str | None, typer.Option("--text", "-t", callback=options.as_typed, help="One kanbun text, in place of a file.")
    ] = None,
    reading: Annotated[
        str | None, typer.Option("--reading", "--kakikudashi", "-r", callback=options.as_typed, help="Its 書き下し文.")
    ] = None,
    to: options.To = None,
    output: options.Output = None,
    encoding: options.Encoding = None,
    layers: options.Layers = None,
    blanks: options.Blanks = None,
    title: options.Title = None,
    paper: options.Paper = None,
    size: options.Size = None,
) -> None:
    """Derive the kunten (in brackets by default) from kanbun and its 書き下し文, and report the pairs that fail."""
    destination = Destination(to, output, "brackets", layers=layers, blanks=blanks, title=title, paper=paper, size=size)
    if (text is None) != (reading is None):
        raise ValueError("--text and --reading go together. Give both, or a file of pairs.")
    source = Input(file, text, encoding)
    rows = (
        [json.dumps({"text": text, "reading": reading})]
        if reading is not None
        else chain.from_iterable(source.blocks())
    )
    destination.write(_aligned(rows, source), source.status, at_once=source.is_terminal)


def _aligned(rows: Iterable[str], source: Input) -> Iterator[Line]:
    table = _Table()
    accepted = rejected = 0
    for number, row in enumerate(rows, 1):
        try:
            line = _align_record(record) if (record := table.record(row)) is not None else None
        except (ValueError, RecursionError, csv.Error) as error:
            rejected += 1
            report(f"{source.name}:{number}: {error}")
            continue
        if line:
            accepted += 1
            yield line
    if source.text is None and (accepted or rejected):
        report(f"Aligned {accepted:,} of {accepted + rejected:,} pairs.")
    if rejected and not accepted:
        raise typer.Exit(INVALID)


def _align_record(record: dict[str, Any]) -> Line:
    text_name, reading_name = _name_among(record, _TEXT_NAMES), _name_among(record, _READING_NAMES)
    text, reading = record[text_name].strip(), record[reading_name].strip()
    extra = {name: value for name, value in record.items() if name not in _RESERVED and name != text_name}
    json.dumps(record, ensure_ascii=False).encode()
    return Line([*from_pair(text, reading), Character("\n")], extra=extra)


def _name_among(record: dict[str, Any], names: tuple[str, ...]) -> str:
    for name in names:
        if isinstance(record.get(name), str) and record[name].strip():
            return name
    raise ValueError(f'There is no "{names[0]}" or "{names[1]}".')


class _Table:
    """Reads rows that are JSON objects or delimited cells, under a header if one comes."""

    def __init__(self) -> None:
        self.header: list[str] | None = None

    def record(self, row: str) -> dict[str, Any] | None:
        """The fields of a row, or None if it holds no pair."""
        if not row.strip(_FRAME) or row.lstrip().startswith("```"):
            return None
        if row.lstrip().startswith("{"):
            try:
                return json.loads(row.strip().removesuffix(","))
            except json.JSONDecodeError as error:
                raise ValueError(f"This is not JSON ({error.msg}). Give one object on each line.") from None
        delimiter = next((sign for sign in _DELIMITERS if sign in row), "\t")
        row = row.strip().strip("|") if delimiter == "|" else row
        cells = [cell.strip() for cell in next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))]
        names = [cell.lower() for cell in cells]
        if set(names) & set(_TEXT_NAMES) and set(names) & set(_READING_NAMES):
            self.header = names
            return None
        while len(cells) > 2 and not cells[-1]:
            cells.pop()
        header = self.header or {2: ["text", "reading"], 3: ["id", "text", "reading"]}.get(len(cells))
        if header is None or len(cells) < 2:
            raise ValueError("This is not a pair. Give the kanbun, a tab, and its 書き下し文.")
        return {name: cell for name, cell in zip(header, cells, strict=False) if name}
