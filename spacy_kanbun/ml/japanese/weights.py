"""The files of one trained network: ONNX graphs and a table of what they know by name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import srsly

from ..runtime import ONNX, Graphs, require_version

FORMAT_VERSION = 1
TABLES = "tables.msgpack"


def read_files(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in [folder / TABLES, *folder.glob(f"*{ONNX}")]}


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)


class Trained:
    """A network that is ready to run. No file is a pickle, so loading runs no code."""

    def __init__(self, tables: dict[str, Any], graphs: Graphs) -> None:
        self.tables = tables
        self.graphs = graphs

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        tables: Any = srsly.msgpack_loads(files[TABLES])
        require_version(tables["version"], FORMAT_VERSION)
        return cls(tables, Graphs.from_files(files))

    def to_files(self) -> dict[str, bytes]:
        return self.graphs.to_files() | {TABLES: srsly.msgpack_dumps(self.tables | {"version": FORMAT_VERSION})}
