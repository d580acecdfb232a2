"""The formats that a batch writes: how Docs become a part, and how parts become one file."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO, ClassVar

from spacy.tokens import Doc, DocBin

from ...notations.jsonl import VERSION, to_line
from .annotation import Reading
from .inputs import Record

# The key in a Doc's user_data for where it came from.
ORIGIN = "kanbun_origin"


def _origin(record: Record) -> dict[str, Any]:
    return {"source": record.source, "line": record.line, "meta": json.loads(record.meta)}


class Writer:
    """Collects one part. If `add` raises, the part is as it was."""

    suffix: ClassVar[str]
    # How many characters one file can hold, if it must be built in memory.
    max_joined: ClassVar[int | None] = None

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.items: list[Any] = []

    def add(self, record: Record, doc: Doc) -> None:
        raise NotImplementedError

    def to_bytes(self) -> bytes:
        raise NotImplementedError

    def join(self, parts: Sequence[Path], stream: BinaryIO) -> None:
        raise NotImplementedError


class JSONLWriter(Writer):
    suffix = ".jsonl"

    def add(self, record: Record, doc: Doc) -> None:
        self.items.append(to_line(_origin(record) | self.reading.describe(doc)).encode())

    def to_bytes(self) -> bytes:
        return b"".join(self.items)

    def join(self, parts: Sequence[Path], stream: BinaryIO) -> None:
        concatenate(parts, stream)


class ParquetWriter(Writer):
    suffix = ".parquet"

    def __init__(self, reading: Reading) -> None:
        import pyarrow as pa

        super().__init__(reading)
        columns = {"source": str, "line": int, "meta": str, **reading.columns()}
        self.schema = pa.schema(_arrow_type(columns), metadata={"kanbun_version": str(VERSION)})

    def add(self, record: Record, doc: Doc) -> None:
        self.items.append(_origin(record) | {"meta": record.meta} | self.reading.describe(doc))

    def to_bytes(self) -> bytes:
        import pyarrow as pa
        from pyarrow.parquet import write_table

        stream = pa.BufferOutputStream()
        write_table(pa.Table.from_pylist(self.items, self.schema), stream, compression="zstd")
        return stream.getvalue().to_pybytes()

    def join(self, parts: Sequence[Path], stream: BinaryIO) -> None:
        from pyarrow import parquet

        with parquet.ParquetWriter(stream, self.schema, compression="zstd") as writer:
            for path in parts:
                with path.open("rb") as file, parquet.ParquetFile(file) as part:
                    writer.write_table(part.read())


class DocBinWriter(Writer):
    suffix = ".spacy"
    max_joined = 1_000_000

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self.docs = DocBin(store_user_data=True)

    def add(self, record: Record, doc: Doc) -> None:
        doc.user_data[ORIGIN] = _origin(record)
        # A DocBin that fails to take a Doc keeps half of it.
        self.docs.merge(DocBin(store_user_data=True, docs=[doc]))

    def to_bytes(self) -> bytes:
        return self.docs.to_bytes()

    def join(self, parts: Sequence[Path], stream: BinaryIO) -> None:
        for path in parts:
            self.docs.merge(DocBin(store_user_data=True).from_disk(path))
        stream.write(self.to_bytes())


WRITERS: dict[str, type[Writer]] = {"jsonl": JSONLWriter, "parquet": ParquetWriter, "docbin": DocBinWriter}


def concatenate(paths: Sequence[Path], stream: BinaryIO) -> None:
    for path in paths:
        with path.open("rb") as part:
            shutil.copyfileobj(part, stream)


def _arrow_type(kind: Any) -> Any:
    import pyarrow as pa

    if isinstance(kind, list):
        return pa.list_(_arrow_type(kind[0]))
    if isinstance(kind, dict):
        return pa.struct({name: _arrow_type(member) for name, member in kind.items()})
    return {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}[kind]
