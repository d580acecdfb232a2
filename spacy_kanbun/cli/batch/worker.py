"""Reading one part, in whichever process or on whichever machine."""

import json
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..garbage import collect_garbage_rarely
from .annotation import Reading
from .formats import Writer
from .inputs import Record

_EXCERPT = 80


class Task(NamedTuple):
    number: int
    records: list[Record]
    reading: Reading
    writer: type[Writer]


class Result(NamedTuple):
    """A part in its format, and a line of JSON for each record that was set aside."""

    number: int
    data: bytes
    rejected: bytes


@lru_cache(maxsize=1)
def pipeline_for(reading: Reading) -> Language:
    nlp = reading.load()
    collect_garbage_rarely()
    return nlp


def run_task(task: Task) -> Result:
    nlp, writer = pipeline_for(task.reading), task.writer(task.reading)
    faults = {place: record.fault for place, record in enumerate(task.records) if record.fault}
    unread = {place: record for place, record in enumerate(task.records) if not record.fault}

    def set_aside(place: int, error: Exception) -> None:
        faults[place] = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
        del unread[place]

    def docs(places: list[int]) -> Iterator[tuple[Doc, int]]:
        for place in places:
            try:
                yield task.reading.make_doc(nlp, unread[place]), place
            except ValueError as error:
                set_aside(place, error)

    def write(places: list[int]) -> None:
        for doc, place in task.reading.run(nlp, docs(places)):
            writer.add(unread[place], doc)
            del unread[place]

    with warnings.catch_warnings():
        # The pipeline's warning cannot name the record.
        warnings.filterwarnings("ignore", message=".*private-use")
        with suppress(Exception):
            write(list(unread))
        # If that stopped short, one record at a time shows which is at fault.
        for place in list(unread):
            try:
                write([place])
            except MemoryError:
                raise
            except Exception as error:
                set_aside(place, error)
    rejected = "".join(_rejection(task.records[place], faults[place]) for place in sorted(faults))
    return Result(task.number, writer.to_bytes(), rejected.encode(errors="backslashreplace"))


def _rejection(record: Record, reason: str) -> str:
    fields = {"source": record.source, "line": record.line, "reason": reason, "excerpt": record.text[:_EXCERPT]}
    return json.dumps(fields, ensure_ascii=False) + "\n"
