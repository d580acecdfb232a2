"""JSON Lines, the project's own format, which loses nothing.

One object for each line of text. A field of `Character` is a list with a value for each character,
and is left out if all have the default.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from itertools import repeat
from operator import attrgetter
from typing import Any

from ..kundoku.automaton import MarkError, reading_order
from ..kundoku.kakikudashi import kakikudashi
from ..kundoku.kunten import LINE_BREAKS, Character, Note, split_characters
from .notation import Line, Notation
from .source import Source

VERSION = 1
# The "kind" of a record of Japanese text. A record of kanbun has none.
JAPANESE = "japanese"
_DEFAULTS: dict[str, Any] = {field.name: field.default for field in fields(Character)[1:]}
_VALUES = attrgetter("text", *_DEFAULTS)
_PLAIN_BREAK = Character("\n")
_JSON_TYPES: dict[type, set[type]] = {float: {float, int}, tuple: {list}, frozenset: {list}}
# Other programs split lines at these too.
_UNICODE_BREAKS = ("\x85", "\u2028", "\u2029")
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=sorted).encode


def to_record(characters: Sequence[Character]) -> dict[str, Any]:
    """The text and kunten of a line as JSON values, with its 書き下し文 and order if the marks are valid."""
    texts, *columns = zip(*map(_VALUES, characters), strict=True) if characters else [()] * (len(_DEFAULTS) + 1)
    record: dict[str, Any] = {"text": "".join(texts)}
    with suppress(MarkError):
        record.update(kakikudashi=kakikudashi(characters), reading_order=reading_order(characters))
    for (name, default), column in zip(_DEFAULTS.items(), columns, strict=True):
        if column.count(default) < len(column):
            record[name] = column
    return record


def to_line(record: dict[str, Any]) -> str:
    """A record as a line of the file."""
    text = _encode({"version": VERSION, **record})
    for char in _UNICODE_BREAKS:
        text = text.replace(char, f"\\u{ord(char):04x}")
    return text + "\n"


def _write(lines: Iterable[Line]) -> Iterator[str]:
    for line in lines:
        characters = line.characters
        if has_plain_break := line.has_break and characters[-1] == _PLAIN_BREAK:
            characters = characters[:-1]
        yield to_line({**to_record(characters), "line_break": has_plain_break, **line.extra})


def _read(source: Source) -> None:
    is_open = False
    for offset, row in zip(source.line_starts, source.text.split("\n"), strict=True):
        if not row.strip():
            continue
        try:
            record = json.loads(row)
            characters = _from_record(record)
        except json.JSONDecodeError as error:
            source.add_fault(offset + error.pos, f"This is not JSON ({error.msg})", "Give one object on each line")
            continue
        except RecursionError:
            source.add_fault(offset, "This record nests too deeply", "Remove the fields of your own from it")
            continue
        except ValueError as error:
            source.add_fault(offset, f"This record cannot be read: {error}", "Correct it, or save the text again")
            continue
        if is_open:
            source.add_text("\n", offset - 1)
        start = offset + max(row.find(record["text"]), 0)
        source.characters.extend(characters)
        source.offsets.extend(range(start, start + len(characters)))
        if record.get("line_break"):
            source.add_text("\n", offset + len(row))
        is_open = not record.get("line_break") and not record["text"].endswith("\n")


def require_text_record(record: Any) -> None:
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise ValueError('it is not an object with a "text"')
    if (version := record.get("version", VERSION)) != VERSION:
        raise ValueError(f"it has format version {version}, and this release of ja-kanbun reads version {VERSION}")
    record["text"].encode()


def _from_record(record: Any) -> list[Character]:
    require_text_record(record)
    if record.get("kind") == JAPANESE:
        raise ValueError("it is Japanese text, which `parse` reads, and not kanbun")
    texts = split_characters(record["text"])
    columns = [
        _column(name, record[name], len(texts)) if name in record else repeat(default)
        for name, default in _DEFAULTS.items()
    ]
    return list(map(Character, texts, *columns))


def _column(name: str, values: Any, length: int) -> list[Any]:
    kind = type(_DEFAULTS[name])
    if not isinstance(values, list) or len(values) != length:
        raise ValueError(f'"{name}" is not a list with one value for each of the {length} characters')
    if not set(map(type, values)) <= _JSON_TYPES.get(kind, {kind}):
        raise ValueError(f'"{name}" has a value of the wrong type')
    if kind is str and not LINE_BREAKS.isdisjoint("".join(values)):
        raise ValueError(f'"{name}" has a line break')
    if name == "ruby_span" and not all(0 < span <= length - index for index, span in enumerate(values)):
        raise ValueError('a "ruby_span" reaches outside the line')
    if name == "notes":
        return [tuple(map(_note, notes)) for notes in values]
    if name == "given":
        if not all(isinstance(field, str) and field in _DEFAULTS for names in values for field in names):
            raise ValueError('"given" names something that is not a field')
        return list(map(frozenset, values))
    return values


def _note(value: Any) -> Note:
    if not isinstance(value, list) or list(map(type, value)) != [str, str]:
        raise ValueError("a note is not a pair of a kind and a text")
    return Note(*value)


NOTATION = Notation(_read, _write, is_edition=False)
