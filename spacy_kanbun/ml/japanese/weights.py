"""The files of one trained network: ONNX graphs and a table of what they know by name."""

from collections.abc import Mapping
from typing import Any, Protocol, Self

import srsly

from ..runtime import Graphs, require_version

FORMAT_VERSION = 1
TABLES = "tables.msgpack"


class Weights(Protocol):
    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self: ...

    def to_files(self) -> dict[str, bytes]: ...


class Trained:
    """A network that is ready to run. No file is a pickle, so loading runs no code."""

    def __init__(self, tables: dict[str, Any], graphs: Graphs) -> None:
        self.tables = tables
        self.graphs = graphs

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        if TABLES not in files:
            raise ValueError(f"These are not trained weights: there is no {TABLES} among them.")
        tables: Any = srsly.msgpack_loads(files[TABLES])
        try:
            require_version(tables["version"], FORMAT_VERSION)
            return cls(tables, Graphs.from_files(files))
        except KeyError as error:
            raise ValueError(f"These weights are not the {cls.__name__}'s: they have no table {error}.") from None

    def to_files(self) -> dict[str, bytes]:
        return self.graphs.to_files() | {TABLES: srsly.msgpack_dumps(self.tables | {"version": FORMAT_VERSION})}
